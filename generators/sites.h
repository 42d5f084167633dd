#pragma once

#include <array>
#include <vector>

#include "model/world/snapshot.h"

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

}  // namespace redstep
