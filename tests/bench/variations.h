#pragma once

#include "absl/status/statusor.h"
#include "model/world/case.h"
#include "model/world/simulator.h"

// Workloads made out of other cases.

namespace redstep {

// The first switch that the case uses, used this many times, with the longest pause that the case
// has between two uses.
absl::StatusOr<Case> Cycled(Case machine, int times);

// So many copies in a row to the east, all worked alike. It keeps only waits and edits.
Case Tiled(const Case& original, int copies);

// With an observer, a sticky piston and its load on the lamp that changes most often in the first
// ticks, of those that have room beside them.
absl::StatusOr<Case> WithPistonOnBusiestLamp(Case circuit, int ticks, Simulator& simulator);

}  // namespace redstep
