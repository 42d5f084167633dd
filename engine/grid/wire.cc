// Wire and the default controller: WIRE and DEF.

#include <algorithm>
#include <bit>

#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

WireShape RawSides(Grid& grid, CellId cell) {
  if (!grid.IsWire(cell)) return grid.wires().FindRawSides(cell);
  return grid.wires().Get(cell, WireNode::kRawSides).raw_sides;
}

// WIRE-10.
[[gnu::always_inline]] inline int TargetPower(const Grid& grid, const StateInfo& self,
                                              const WireNode& node) {
  const int outside = PowerFromOutside(grid, node);
  if (Seeded(Fault::kFirstSourceWins) && outside > 0) return outside;
  if (Seeded(Fault::kLoneDotSkipped) && self.wire.connected == 0) return LevelOf(self.word);
  return std::max(outside, PowerFromWire(grid, node));
}

// The updates of DEF-1. Within a chain nothing runs between them, so the cached
// list of those that are heard stands for all 42.
void NotifyAsWire(Grid& grid, CellId cell, const StateInfo& self, int power) {
  constexpr int kArounds = 7;
  if (!grid.ChainAccepts(kArounds) || !grid.IsWire(cell)) {
    for (const CellId centre : grid.wires().NotifiedCells(cell)) grid.Around(centre, self.block);
    return;
  }
  grid.CountRequests(kArounds);
  for (const CellId listener : grid.wires().Get(cell, WireNode::kAudience).listeners) {
    if (Seeded(Fault::kNotificationDropped) && power == 0 &&
        listener == grid.Step(cell, Dir::kEast, Dir::kEast)) {
      continue;
    }
    grid.NoteUpdate(listener, self.block);
  }
}

// DEF-1, once the power is known to differ.
[[gnu::noinline]] void ChangePower(Grid& grid, CellId cell, const StateInfo& self, int power) {
  if (grid.StateAt(cell) == self.state()) {
    grid.Set(cell, grid.table().Wire(self.wire, power), kQuiet);
  }
  NotifyAsWire(grid, cell, self, power);
}

// For the callbacks, in which the cell may no longer hold the wire.
void RunController(Grid& grid, CellId cell, const StateInfo& self, bool placement) {
  if (grid.experimental()) {
    return RunExperimentalController(grid, cell, Orientation::kNone, placement);
  }
  WireNode links;
  grid.wires().FindLinks(cell, links);
  const int power = TargetPower(grid, self, links);
  if (power != LevelOf(self.word)) ChangePower(grid, cell, self, power);
}

// WIRE-14.
void RunCornerPass(Grid& grid, CellId cell, Block wire) {
  const auto visit = [&](CellId corner) {
    if (!grid.IsWire(corner)) return;
    grid.Around(corner, wire);
    for (const Dir dir : kAllDirs) grid.Around(grid.Step(corner, dir), wire);
  };
  for (const Dir side : kCompassOrder) visit(grid.Step(cell, side));
  for (const Dir side : kCompassOrder) {
    const CellId beside = grid.Step(cell, side);
    visit(grid.Step(beside, grid.Conducts(beside) ? Dir::kUp : Dir::kDown));
  }
}

}  // namespace

WireShape FullShape(WireShape raw, bool was_dot) {
  if (was_dot && raw.connected == 0) return raw;
  constexpr Sides kNorthSouth = AxisSides(Dir::kNorth);
  constexpr Sides kWestEast = AxisSides(Dir::kWest);
  WireShape full = raw;
  if ((raw.connected & kNorthSouth) == 0) full.connected |= kWestEast;
  if ((raw.connected & kWestEast) == 0) full.connected |= kNorthSouth;
  return full;
}

BlockState WireInFullShape(Grid& grid, CellId cell, int power, bool was_dot) {
  return grid.table().Wire(FullShape(RawSides(grid, cell), was_dot), power);
}

// WIRE-11. Updates from wire under the experimental controller never get here.
void UpdateWire(Grid& grid, CellId cell, const StateInfo& self, NeighbourUpdate update) {
  const WireNode& node = grid.wires().Get(cell, WireNode::kLinks);
  if (!node.supported) return grid.Remove(cell);
  if (grid.experimental()) {
    return RunExperimentalController(grid, cell, update.orientation, /*placement=*/false);
  }
  const int power = TargetPower(grid, self, node);
  if (power != LevelOf(self.word)) ChangePower(grid, cell, self, power);
}

BlockState ReshapeWire(Grid& grid, CellId cell, const StateInfo& self, ShapeUpdate update) {
  if (update.from == Dir::kDown) {
    return IsSupportedBy(grid, cell, self, update.neighbour) ? self.state() : kAir;
  }
  const int power = LevelOf(self.word);
  WireShape shape = self.wire;
  if (update.from == Dir::kUp) return WireInFullShape(grid, cell, power, shape.connected == 0);
  const WireShape raw = RawSides(grid, cell);
  const Sides side = SideBit(update.from);
  if (shape.connected == kHorizontalSides || ((raw.connected ^ shape.connected) & side) != 0) {
    return grid.table().Wire(FullShape(raw, /*was_dot=*/false), power);
  }
  shape.climbing = (shape.climbing & ~side) | (raw.climbing & side);
  return grid.table().Wire(shape, power);
}

void OnWirePlaced(Grid& grid, CellId cell, const StateInfo& self) {
  RunController(grid, cell, self, /*placement=*/true);
  grid.Around(grid.Step(cell, Dir::kUp), self.block);
  grid.Around(grid.Step(cell, Dir::kDown), self.block);
  RunCornerPass(grid, cell, self.block);
}

void OnWireRemoved(Grid& grid, CellId cell, const StateInfo& self) {
  for (const Dir dir : kAllDirs) grid.Around(grid.Step(cell, dir), self.block);
  RunController(grid, cell, self, /*placement=*/false);
  RunCornerPass(grid, cell, self.block);
}

// WIRE-6.
void UseWire(Grid& grid, CellId cell, const StateInfo& self) {
  const bool cross = self.wire.connected == kHorizontalSides;
  if (!cross && self.wire.connected != 0) return;
  const BlockState other = WireInFullShape(grid, cell, LevelOf(self.word), /*was_dot=*/cross);
  if (other == self.state()) return;
  grid.Set(cell, other, kNotify);
  const Orientation orientation = WithUp(grid.Orient(), Dir::kUp);
  const Sides turned = self.wire.connected ^ grid.Info(other).wire.connected;
  for (const Dir side : kCompassOrder) {
    const CellId beside = grid.Step(cell, side);
    if (Has(turned, side) && grid.Conducts(beside)) {
      grid.Around(beside, self.block, WithFront(orientation, side), AllBut(Opposite(side)));
    }
  }
}

}  // namespace redstep::engine::REDSTEP_BUILD
