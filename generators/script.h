#pragma once

#include <array>
#include <vector>

#include "generators/swarm.h"
#include "model/world/snapshot.h"
#include "model/world/step.h"

namespace redstep {

// What in a world is worth aiming a step at. The world must outlive it.
struct Sites {
  explicit Sites(const Snapshot& snapshot);

  const Snapshot& world;
  std::vector<Cell> switches;  // Levers and buttons.
  std::vector<Cell> plates;
  std::vector<Cell> containers;
  std::vector<Cell> adjustable;   // The other blocks with a use rule.
  std::vector<Cell> live;         // All that have rules.
  std::vector<ItemFrame> frames;  // Those that are there, or that a comparator would read.
  std::array<std::vector<int>, kFamilyCount> live_by_family;  // Indices into `live`.
  std::vector<Family> families;                               // Those of `live`.
  std::vector<int> delays;                                    // After which something is due.
};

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
