// Each callback, by family. Rules of a line or two stand here.

#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

void UpdateLamp(Grid& grid, CellId cell, const StateInfo& self) {
  if (self.on == grid.IsPowered(cell)) return;
  if (self.on) return grid.Schedule(cell, self.block, 4);
  grid.Set(cell, self.toggled, kQuiet);
}

// HOP-1.
void UpdateHopper(Grid& grid, CellId cell, const StateInfo& self) {
  if (self.on == grid.IsPowered(cell)) grid.Set(cell, self.toggled, kQuiet);
}

// HEAD-2.
void UpdateHead(Grid& grid, CellId cell, const StateInfo& self, NeighbourUpdate update) {
  if (!CanHeadStay(grid, cell, self) || Seeded(Fault::kHeadDropsUpdate)) return;
  const Dir back = Opposite(self.facing);
  grid.Update(grid.Step(cell, back), update.source, WithFront(update.orientation, back));
}

}  // namespace

bool IsSupportedBy(Grid& grid, CellId cell, const StateInfo& self, const StateInfo& base) {
  const CellId base_cell = grid.Step(cell, self.support);
  const auto has = [&](Face face) {
    return grid.OutlineAt(base_cell, base).Has(Opposite(self.support), face);
  };
  switch (self.family) {
    case Family::kWire:
      return CarriesWire(grid, base_cell, base);
    case Family::kRepeater:
    case Family::kComparator:
      return has(Face::kRigid);
    case Family::kTorch:
      return has(Face::kCentre);
    case Family::kWallTorch:
    case Family::kLever:
    case Family::kButton:
      return has(Face::kFull);
    case Family::kPlate:
    case Family::kLightPlate:
    case Family::kHeavyPlate:
      return has(Face::kRigid) || has(Face::kCentre);
    case Family::kDoor:
      return has(Face::kFull) || self.state().Is(Property::kHalf, Word::kUpper);
    case Family::kRail:
    case Family::kPoweredRail:
    case Family::kDetectorRail:
      return has(Face::kRigid) && IsSlopeSupported(grid, cell, self);
    default:
      return true;
  }
}

bool IsSupported(Grid& grid, CellId cell, const StateInfo& self) {
  return IsSupportedBy(grid, cell, self, grid.InfoAt(grid.Step(cell, self.support)));
}

void OnNeighbourUpdate(Grid& grid, CellId cell, const StateInfo& self, NeighbourUpdate update) {
  if (self.guarded && self.state().Is(Trait::kHeedsNeighbourUpdate)) {
    grid.Guard(cell, self.state(), Stimulus::kNeighbourUpdate);
  }
  switch (self.family) {
    case Family::kRepeater:
    case Family::kComparator:
      return UpdateDiode(grid, cell, self);
    case Family::kTorch:
    case Family::kWallTorch:
      return UpdateTorch(grid, cell, self);
    case Family::kLamp:
      return UpdateLamp(grid, cell, self);
    case Family::kDoor:
    case Family::kTrapdoor:
    case Family::kGate:
      return UpdateDoor(grid, cell, self, update.source);
    case Family::kNoteBlock:
      return UpdateNoteBlock(grid, cell, self);
    case Family::kBulb:
      return UpdateBulb(grid, cell, self);
    case Family::kRail:
    case Family::kPoweredRail:
    case Family::kDetectorRail:
      return UpdateRail(grid, cell, self, update);
    case Family::kPiston:
    case Family::kStickyPiston:
      return CheckPiston(grid, cell, self);
    case Family::kPistonHead:
      return UpdateHead(grid, cell, self, update);
    case Family::kHopper:
      return UpdateHopper(grid, cell, self);
    case Family::kDropper:
    case Family::kDispenser:
    case Family::kCrafter:
      return UpdateDispenser(grid, cell, self);
    default:
      return;
  }
}

BlockState OnShapeUpdate(Grid& grid, CellId cell, const StateInfo& self, ShapeUpdate update) {
  const BlockState same = self.state();
  if (self.guarded && same.Is(Trait::kHeedsShapeUpdate)) {
    grid.Guard(cell, same, Stimulus::kShapeUpdate, update.from);
  }
  switch (self.family) {
    case Family::kWire:
      return ReshapeWire(grid, cell, self, update);
    case Family::kRepeater:
    case Family::kComparator:
      if (update.from == Dir::kDown && !IsSupportedBy(grid, cell, self, update.neighbour)) {
        return kAir;
      }
      if (self.family == Family::kComparator || AxisOf(update.from) == AxisOf(self.facing)) {
        return same;
      }
      return IsLocked(grid, cell, self) == self.locked ? same
                                                       : same.With(Property::kLocked, !self.locked);
    case Family::kTorch:
    case Family::kWallTorch:
    case Family::kLever:
    case Family::kButton:
    case Family::kPlate:
    case Family::kLightPlate:
    case Family::kHeavyPlate:
      return update.from == self.support && !IsSupported(grid, cell, self) ? kAir : same;
    case Family::kObserver:
      if (update.from == self.facing && !self.on && !grid.scheduler().IsPending(cell, self.block)) {
        grid.Schedule(cell, self.block, 2);
      }
      return same;
    case Family::kDoor:
      return ReshapeDoor(grid, cell, self, update);
    case Family::kGate:
      return ReshapeGate(grid, cell, self, update);
    case Family::kNoteBlock:
      return IsHorizontal(update.from) ? same : WithInstrument(grid, cell, same);
    case Family::kFence:
    case Family::kPane:
      return ReshapeFence(grid, cell, self, update);
    case Family::kWall:
      return ReshapeWall(grid, cell, self, update);
    case Family::kLeaves:
      ReshapeLeaves(grid, cell, self, update);
      return same;
    case Family::kPistonHead:
      return update.from == Opposite(self.facing) && !CanHeadStay(grid, cell, self) ? kAir : same;
    case Family::kChest:
      return ReshapeChest(self, update);
    default:
      return same;
  }
}

void OnPlaced(Grid& grid, CellId cell, const StateInfo& self, bool new_block, bool moved) {
  if (self.guarded && self.state().Is(Trait::kHeedsPlacement)) {
    grid.Guard(cell, self.state(), Stimulus::kPlacement);
  }
  if (self.IsDiode()) return NotifyFront(grid, cell, self);
  if (self.family == Family::kTorch || self.family == Family::kWallTorch) {
    return NotifyAsTorch(grid, cell, self);
  }
  if (!new_block) return;
  switch (self.family) {
    case Family::kWire:
      return OnWirePlaced(grid, cell, self);
    case Family::kObserver:
      if (self.on && !grid.scheduler().IsPending(cell, self.block)) {  // OBS-4.
        grid.Set(cell, self.toggled, kNoShapes);
        NotifyFront(grid, cell, self);
      }
      return;
    case Family::kTarget:
      if (LevelOf(self.word) > 0 && !grid.scheduler().IsPending(cell, self.block)) {  // TGT-2.
        grid.Set(cell, self.state().With(Property::kPower, 0), kNoShapes);
      }
      return;
    case Family::kBulb:
      return UpdateBulb(grid, cell, self);
    case Family::kRail:
    case Family::kPoweredRail:
    case Family::kDetectorRail:
      return OnRailPlaced(grid, cell, self, moved);
    case Family::kPiston:
    case Family::kStickyPiston:
      return CheckPiston(grid, cell, self);
    case Family::kHopper:
      return UpdateHopper(grid, cell, self);
    default:
      return;
  }
}

void OnRemoved(Grid& grid, CellId cell, const StateInfo& self, bool moved) {
  if (self.slots > 0) return grid.AnalogNotice(cell);  // ANA-4.
  if (self.family == Family::kObserver) {              // OBS-5.
    if (self.on && grid.scheduler().IsPending(cell, self.block)) NotifyFront(grid, cell, self);
    return;
  }
  if (self.family == Family::kPistonHead) {  // HEAD-3.
    if (IsHeadAttached(grid, cell, self)) grid.Remove(grid.Step(cell, Opposite(self.facing)));
    return;
  }
  if (moved) return;
  switch (self.family) {
    case Family::kWire:
      return OnWireRemoved(grid, cell, self);
    case Family::kRepeater:
    case Family::kComparator:
      return NotifyFront(grid, cell, self);
    case Family::kTorch:
    case Family::kWallTorch:
      return NotifyAsTorch(grid, cell, self);
    case Family::kLever:
    case Family::kButton:
      if (self.on) NotifyAsSwitch(grid, cell, self);
      return;
    case Family::kPlate:
    case Family::kLightPlate:
    case Family::kHeavyPlate:
      if (LevelOf(self.word) > 0) NotifyAsPlate(grid, cell, self);
      return;
    case Family::kRail:
    case Family::kPoweredRail:
    case Family::kDetectorRail:
      return OnRailRemoved(grid, cell, self);
    default:
      return;
  }
}

void OnTick(Grid& grid, CellId cell, const StateInfo& self) {
  switch (self.family) {
    case Family::kRepeater:
      return TickRepeater(grid, cell, self);
    case Family::kComparator:
      return TickComparator(grid, cell, self);
    case Family::kTorch:
    case Family::kWallTorch:
      return TickTorch(grid, cell, self);
    case Family::kLamp:
      if (self.on && !grid.IsPowered(cell)) grid.Set(cell, self.toggled, kQuiet);
      return;
    case Family::kButton:
      if (self.on) FlipSwitch(grid, cell, self);
      return;
    case Family::kPlate:
    case Family::kLightPlate:
    case Family::kHeavyPlate:
      if (LevelOf(self.word) > 0) CheckPlate(grid, cell, self);
      return;
    case Family::kObserver:
      return TickObserver(grid, cell, self);
    case Family::kTarget:
      grid.Set(cell, self.state().With(Property::kPower, 0), kNotify);
      return;
    case Family::kLeaves:
      grid.Set(cell, WithLogDistance(grid, cell, self.state()), kNotify);
      return;
    case Family::kDropper:
    case Family::kDispenser:
      return TickDispenser(grid, cell, self);
    case Family::kCrafter:
      return TickCrafter(grid, cell, self);
    default:
      return;
  }
}

void OnUse(Grid& grid, CellId cell, const StateInfo& self) {
  const BlockState state = self.state();
  switch (self.family) {
    case Family::kWire:
      return UseWire(grid, cell, self);
    case Family::kRepeater:
      grid.Set(cell, state.With(Property::kDelay, self.delay / 2 % 4 + 1), kNotify);
      return;
    case Family::kComparator: {
      const BlockState other =
          state.With(Property::kMode, self.subtracts ? Word::kCompare : Word::kSubtract);
      grid.Set(cell, other, kQuiet);
      return TickComparator(grid, cell, grid.Info(other));
    }
    case Family::kLever:
      return FlipSwitch(grid, cell, self);
    case Family::kButton:
      if (self.on) return;
      FlipSwitch(grid, cell, self);
      return grid.Schedule(cell, self.block, self.delay);
    case Family::kDoor:
    case Family::kTrapdoor:
    case Family::kGate:
      if (state.Is(Trait::kIron)) return;
      grid.Set(cell, state.With(Property::kOpen, !state.Is(Property::kOpen)), kQuiet);
      return;
    case Family::kNoteBlock:
      grid.Set(cell, state.With(Property::kNote, (state.Get(Property::kNote) + 1) % 25), kNotify);
      return PlayNote(grid, cell, self);
    default:
      return;
  }
}

}  // namespace redstep::engine::REDSTEP_BUILD
