#pragma once

#include <cstdint>

#include "model/world/case.h"

// What the model makes of a start once every block has been updated.

namespace redstep {

// The case with the shapes and the power that its wire would then have. A
// pasted start settles by itself, and comes back unchanged.
Case WithSettledWire(Case test_case);

// How many blocks would change, or schedule a tick.
int64_t StaleCount(const Case& test_case);

}  // namespace redstep
