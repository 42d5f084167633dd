#include "oracles/invariants.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"

namespace redstep {
namespace {

// With more changes than this, a chain may have been cut short (UPD-6).
constexpr size_t kMostChangesToSettle = 1000;

// A mirror with some changes laid over it.
struct Overlay {
  const Mirror& mirror;
  const Changes& changes;

  BlockState StateAt(Pos pos) const {
    const auto found = std::ranges::lower_bound(changes.blocks, pos, {}, &Cell::pos);
    return found != changes.blocks.end() && found->pos == pos ? found->state : mirror.StateAt(pos);
  }
  int OutputAt(Pos pos) const {
    const auto found = std::ranges::lower_bound(changes.data, pos, {}, &CellData::pos);
    return (found != changes.data.end() && found->pos == pos ? found->data : mirror.DataAt(pos))
        .output;
  }
};

// The fixed point is stated here afresh: the model's own code could not show a
// fault of the model.

// POW-2, without wire.
struct Emission {
  int level = 0;
  std::optional<Dir> strong;
  bool strong_side_only = false;
  std::optional<Dir> silent;
};

Emission EmissionOf(const Overlay& world, Pos pos, BlockState state) {
  if (!state.Is(Trait::kSignalSource)) return {};
  const int on = state.Is(Property::kPowered) || state.Is(Property::kLit) ? 15 : 0;
  const Dir back = Opposite(state.facing());
  switch (state.family()) {
    case Family::kRedstoneBlock:
      return {15};
    case Family::kTarget:
      return {state.Get(Property::kPower)};
    case Family::kLever:
    case Family::kButton:
      if (state.Is(Property::kFace, Word::kWall)) return {on, back};
      return {on, state.Is(Property::kFace, Word::kFloor) ? Dir::kDown : Dir::kUp};
    case Family::kPlate:
    case Family::kLightPlate:
    case Family::kHeavyPlate:
      return {std::max(on, state.Get(Property::kPower)), Dir::kDown};
    case Family::kTorch:
    case Family::kWallTorch:
      return {on, Dir::kUp, false, state.Is(Family::kTorch) ? Dir::kDown : back};
    case Family::kComparator:
      return {std::min(on, world.OutputAt(pos)), back, true};
    case Family::kRepeater:
    case Family::kObserver:
      return {on, back, true};
    default:
      return {};
  }
}

// WIRE-10.
int FixedPoint(const Overlay& world, Pos wire) {
  const bool covered = world.StateAt(wire + Dir::kUp).Is(Trait::kConductor);
  int level = 0;
  const auto take_from_wire = [&](BlockState state) {
    if (state.Is(Family::kWire)) level = std::max(level, state.Get(Property::kPower) - 1);
  };
  for (const Dir dir : kAllDirs) {
    const Pos next = wire + dir;
    const BlockState state = world.StateAt(next);
    const Emission direct = EmissionOf(world, next, state);
    if (direct.strong_side_only ? direct.strong == Opposite(dir) : direct.silent != Opposite(dir)) {
      level = std::max(level, direct.level);
    }
    const bool conducts = state.Is(Trait::kConductor);
    for (const Dir onward : kAllDirs) {
      if (!conducts || onward == Opposite(dir)) continue;
      const Emission through = EmissionOf(world, next + onward, world.StateAt(next + onward));
      if (through.strong == Opposite(onward)) level = std::max(level, through.level);
    }
    if (!IsHorizontal(dir)) continue;
    take_from_wire(state);
    if (!conducts || !covered)
      take_from_wire(world.StateAt(next + (conducts ? Dir::kUp : Dir::kDown)));
  }
  return level;
}

bool MovesBlocks(const Mirror& before, const Changes& changes) {
  const auto replaced = [&](const Cell& cell) {
    return cell.state.block() != before.StateAt(cell.pos).block();
  };
  const auto moving = [](const CellData& cell) { return cell.data.moving.has_value(); };
  return std::ranges::any_of(changes.data, moving) || std::ranges::any_of(changes.blocks, replaced);
}

// The wires whose fixed point these changes can have moved: nothing reaches
// further than two steps.
std::vector<Pos> WiresInReach(const Mirror& before, const Changes& changes) {
  std::vector<Pos> wires;
  const auto add_around = [&](Pos centre, bool is_wire) {
    for (int y = -2; y <= 2; ++y) {
      for (int x = std::abs(y) - 2; x <= 2 - std::abs(y); ++x) {
        const int reach = 2 - std::abs(y) - std::abs(x);
        for (int z = -reach; z <= reach; ++z) {
          const int sideways = std::abs(x) + std::abs(z);
          if (is_wire && sideways != 1 && (sideways != 0 || y != 0)) continue;
          const Pos pos = centre + Pos{x, y, z};
          if (before.StateAt(pos).Is(Family::kWire)) wires.push_back(pos);
        }
      }
    }
  };
  for (const Cell& cell : changes.blocks) {
    if (cell.state.Is(Trait::kSignalSource)) add_around(cell.pos, cell.state.Is(Family::kWire));
  }
  for (const CellData& cell : changes.data) {
    if (cell.data.output != before.DataAt(cell.pos).output) add_around(cell.pos, false);
  }
  std::ranges::sort(wires);
  wires.erase(std::ranges::unique(wires).begin(), wires.end());
  return wires;
}

std::optional<Difference> CheckWireSettles(const Mirror& mirror, const Changes& changes) {
  if (changes.blocks.size() > kMostChangesToSettle || MovesBlocks(mirror, changes))
    return std::nullopt;
  const Changes none;
  const Overlay before = {mirror, none};
  const Overlay after = {mirror, changes};
  for (const Pos wire : WiresInReach(mirror, changes)) {
    const BlockState state = after.StateAt(wire);
    const int level = FixedPoint(after, wire);
    if (state.Get(Property::kPower) == level) continue;
    if (before.StateAt(wire).Get(Property::kPower) != FixedPoint(before, wire)) continue;
    return Difference{Part::kBlocks,
                      wire,
                      state.block(),
                      "fixed-point",
                      "power " + std::to_string(level),
                      "power " + std::to_string(state.Get(Property::kPower))};
  }
  return std::nullopt;
}

std::optional<Difference> CheckOnePendingTick(const std::vector<PendingTick>& pending) {
  absl::InlinedVector<std::pair<Pos, Block>, 32> keys;
  for (const PendingTick& tick : pending) keys.emplace_back(tick.pos, tick.block);
  std::ranges::sort(keys);
  const auto* twice = std::ranges::adjacent_find(keys);
  if (twice == keys.end()) return std::nullopt;
  return Difference{Part::kPending, twice->first,       twice->second,
                    "duplicate",    "one pending tick", "several"};
}

}  // namespace

std::optional<Difference> CheckInvariants(const View& view, const Mirror& before,
                                          const Changes& changes, bool by_rules_alone) {
  if (view.parts.Has(Part::kPending)) {
    if (auto broken = CheckOnePendingTick(changes.activity.pending)) return broken;
  }
  const bool sees_power =
      view.parts.Has(Part::kBlocks) && view.parts.Has(Part::kOutputs) && view.blocks.HasAll();
  return by_rules_alone && sees_power ? CheckWireSettles(before, changes) : std::nullopt;
}

}  // namespace redstep
