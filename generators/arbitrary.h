#pragma once

#include <rapidcheck.h>

#include "generators/generator.h"
#include "model/world/case.h"

namespace redstep {

// The generator's cases for RapidCheck. They shrink by losing steps and blocks.
// Aborts if the options leave nothing to build with.
rc::Gen<Case> ArbitraryCase(const GeneratorOptions& options = {});

}  // namespace redstep
