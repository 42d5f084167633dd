#include "model/rules/power.h"

#include <algorithm>

#include "model/rules/support.h"
#include "model/rules/wire.h"

namespace redstep::rules {
namespace {

// The last two columns of POW-2.
bool EmitsStrongly(const World& world, Pos pos, BlockState state, Dir towards) {
  switch (state.family()) {
    case Family::kLever:
    case Family::kButton:
    case Family::kPlate:
    case Family::kLightPlate:
    case Family::kHeavyPlate:
      return towards == SupportSide(state);
    case Family::kTorch:
    case Family::kWallTorch:
      return towards == Dir::kUp;
    case Family::kRepeater:
    case Family::kComparator:
    case Family::kObserver:
      return towards == Opposite(state.facing());
    case Family::kWire:
      return WirePointsAt(world, pos, state, towards);
    default:
      return false;
  }
}

bool EmitsWeakly(const World& world, Pos pos, BlockState state, Dir towards) {
  switch (state.family()) {
    case Family::kTorch:
    case Family::kWallTorch:
      return towards != SupportSide(state);
    case Family::kRepeater:
    case Family::kComparator:
    case Family::kObserver:
    case Family::kWire:
      return EmitsStrongly(world, pos, state, towards);
    default:
      return true;
  }
}

int CountedLevel(const World& world, Pos pos, BlockState state, Wires wires) {
  if (!state.Is(Trait::kSignalSource)) return 0;
  return wires == Wires::kIgnored && state.Is(Family::kWire) ? 0 : LevelOf(world, pos, state);
}

}  // namespace

int LevelOf(const World& world, Pos pos, BlockState state) {
  switch (state.family()) {
    case Family::kRedstoneBlock:
      return 15;
    case Family::kLever:
    case Family::kButton:
    case Family::kPlate:
    case Family::kRepeater:
    case Family::kObserver:
      return state.Is(Property::kPowered) ? 15 : 0;
    case Family::kTorch:
    case Family::kWallTorch:
      return state.Is(Property::kLit) ? 15 : 0;
    case Family::kComparator: {
      const BlockEntity* entity = world.cells.EntityAt(pos);
      return state.Is(Property::kPowered) && entity != nullptr ? entity->output : 0;
    }
    case Family::kLightPlate:
    case Family::kHeavyPlate:
    case Family::kTarget:
    case Family::kWire:
      return state.Get(Property::kPower);
    default:
      return 0;
  }
}

int Strong(const World& world, Pos pos, Dir towards, Wires wires) {
  const BlockState state = world.At(pos);
  const int level = CountedLevel(world, pos, state, wires);
  return level > 0 && EmitsStrongly(world, pos, state, towards) ? level : 0;
}

// POW-4.
int Signal(const World& world, Pos pos, Dir towards, Wires wires) {
  const BlockState state = world.At(pos);
  const int level = CountedLevel(world, pos, state, wires);
  int signal = level > 0 && EmitsWeakly(world, pos, state, towards) ? level : 0;
  if (!state.Is(Trait::kConductor)) return signal;
  for (const Dir side : kIndexOrder) {
    const int strong = Strong(world, pos + side, Opposite(side), wires);
    if (strong <= signal) continue;
    world.Note(Rule::kPow4, Situation(side, Index(towards) + 6 * Bits(strong < 15, signal > 0)));
    signal = strong;
  }
  return signal;
}

// POW-5.
int Input(const World& world, Pos pos, Wires wires) {
  int input = 0;
  for (const Dir side : kIndexOrder) {
    input = std::max(input, Signal(world, pos + side, Opposite(side), wires));
  }
  return input;
}

}  // namespace redstep::rules
