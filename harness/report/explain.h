#pragma once

#include <string>

#include "model/world/case.h"
#include "oracles/verdict.h"

namespace redstep {

// What follows Describe on a terminal: a picture of the model's world around
// the finding, and its chain of causes to the block that differs. Only the
// model is run.
std::string Explain(const Case& test_case, const Finding& finding, bool colour);

// Whether standard output is a terminal that wants colour.
bool WantsColour();

}  // namespace redstep
