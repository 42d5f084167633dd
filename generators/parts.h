#pragma once

#include <vector>

#include "generators/draft.h"
#include "generators/swarm.h"

namespace redstep {

// A small machine drawn in text, with wildcards for its blocks: a clock, a
// latch, a race, a piston extender.
struct Blueprint;

// Those that the swarm has the pieces for. One that uses a featured piece
// stands several times.
std::vector<const Blueprint*> BlueprintsFor(const Swarm& swarm);

// Builds the part, perhaps mirrored, so that the port drives it. Cells that are
// taken stay as they are. Fails if more than a few are.
bool BuildPart(const Blueprint& blueprint, Port port, Draft& draft);

}  // namespace redstep
