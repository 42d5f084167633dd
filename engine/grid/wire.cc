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
int TargetPower(const Grid& grid, const StateInfo& self, const WireNode& node) {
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

// DEF-1.
void RunDefaultController(Grid& grid, CellId cell, const StateInfo& self) {
  int power = 0;
  if (grid.IsWire(cell)) {
    power = TargetPower(grid, self, grid.wires().Get(cell, WireNode::kLinks));
  } else {
    WireNode gone;
    grid.wires().FindLinks(cell, gone);
    power = TargetPower(grid, self, gone);
  }
  if (power == LevelOf(self.word)) return;
  if (grid.StateAt(cell) == self.state()) {
    grid.Set(cell, grid.table().Wire(self.wire, power), kQuiet);
  }
  NotifyAsWire(grid, cell, self, power);
}

void RunController(Grid& grid, CellId cell, const StateInfo& self, Orientation orientation,
                   bool placement) {
  if (grid.experimental()) return RunExperimentalController(grid, cell, orientation, placement);
  RunDefaultController(grid, cell, self);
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

void UpdateWire(Grid& grid, CellId cell, const StateInfo& self, NeighbourUpdate update) {
  if (grid.experimental() && update.source == self.block) return;
  const CellId below = grid.Step(cell, Dir::kDown);
  if (!CarriesWire(grid, below, grid.InfoAt(below))) return grid.Remove(cell);
  RunController(grid, cell, self, update.orientation, /*placement=*/false);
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
  RunController(grid, cell, self, Orientation::kNone, /*placement=*/true);
  grid.Around(grid.Step(cell, Dir::kUp), self.block);
  grid.Around(grid.Step(cell, Dir::kDown), self.block);
  RunCornerPass(grid, cell, self.block);
}

void OnWireRemoved(Grid& grid, CellId cell, const StateInfo& self) {
  for (const Dir dir : kAllDirs) grid.Around(grid.Step(cell, dir), self.block);
  RunController(grid, cell, self, Orientation::kNone, /*placement=*/false);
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
