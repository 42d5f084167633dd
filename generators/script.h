#pragma once

#include "generators/sites.h"
#include "generators/swarm.h"
#include "model/world/step.h"

namespace redstep {

// Edits, waits and hints for a whole case, from a random subset of their kinds.
Steps WriteScript(Swarm& swarm, const Sites& sites);
// A short script that mostly changes blocks, for a soup.
Steps WriteUpheaval(Swarm& swarm, const Sites& sites);
// Compiles once and works the inputs many times, so that each driver meets many contexts.
Steps WriteWorkout(Swarm& swarm, const Sites& sites);
// One event of such a script, with the wait that follows it.
Steps WriteEvent(Swarm& swarm, const Sites& sites);
// Only what a player does to run a finished build: levers, buttons and plates.
Steps WorkControls(Swarm& swarm, const Sites& sites);

}  // namespace redstep
