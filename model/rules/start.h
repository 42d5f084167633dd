#pragma once

#include "model/rules/world.h"
#include "model/world/case.h"

namespace redstep::rules {

// Brings a case's blocks into an empty world ("Start" in docs/case-format.md).
void StartCase(World& world, const Case& test_case);

}  // namespace redstep::rules
