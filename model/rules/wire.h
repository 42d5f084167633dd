#pragma once

#include <algorithm>

#include "model/rules/world.h"

namespace redstep::rules {

// WIRE-1.
inline bool IsConnected(BlockState wire, Dir side) {
  return wire.GetWord(SideProperty(side)) != Word::kNone;
}

// WIRE-7.
bool WirePointsAt(const World& world, Pos pos, BlockState wire, Dir towards);

// WIRE-9. `level_of(pos, state)` gives the level of a wire.
template <typename LevelOfWire>
int FromWire(const World& world, Pos pos, LevelOfWire level_of) {
  const bool covered = world.IsConductor(pos + Dir::kUp);
  int highest = 0;
  for (const Dir side : kCompassOrder) {
    const auto take = [&](Pos cell, BlockState state) {
      const int level = state.Is(Family::kWire) ? level_of(cell, state) : 0;
      if (level <= highest) return;
      world.Note(Rule::kWire9, Situation(side, cell.y - pos.y + 1 + 3 * Bits(highest > 0)));
      highest = level;
    };
    const Pos beside = pos + side;
    const BlockState state = world.At(beside);
    take(beside, state);
    if (!state.Is(Trait::kConductor)) {
      take(beside + Dir::kDown, world.At(beside + Dir::kDown));
    } else if (!covered) {
      take(beside + Dir::kUp, world.At(beside + Dir::kUp));
    }
  }
  return std::max(highest - 1, 0);
}

// EXP-1 to EXP-10.
void RunExperimentalController(World& world, Pos pos, Block wire, MaybeOrientation received,
                               bool placement);

}  // namespace redstep::rules
