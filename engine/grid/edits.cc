// The steps of a case: EDIT.

#include <algorithm>
#include <variant>

#include "engine/grid/recorder.h"
#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

// The end of EDIT-1 step 1. Settling can turn a door into one of another kind.
BlockState WithSpelled(BlockState settled, const PartialState& asked) {
  if (settled.block() == asked.state.block()) {
    return CopyProperties(settled, asked.state, asked.spelled);
  }
  for (int index = 0; index < kPropertyCount; ++index) {
    const auto property = static_cast<Property>(index);
    if ((MaskOf(asked.state.block(), property) & asked.spelled) != 0) {
      settled = settled.With(property, asked.state.Get(property));
    }
  }
  return settled;
}

bool LoadSpec(Grid& grid, CellId cell, const BlockSpec& spec) {
  return LoadData(grid, cell, spec.output, spec.items ? &*spec.items : nullptr);
}

// EDIT-2.
BlockState PlacementState(Grid& grid, CellId cell, BlockState state) {
  const BlockState plain = state.block().DefaultState();
  for (const Property property :
       {Property::kPowered, Property::kPower, Property::kLit, Property::kExtended,
        Property::kEnabled, Property::kTriggered, Property::kCrafting}) {
    state = state.With(property, plain.Get(property));
  }
  const auto apply_to_sides = [&](auto shape_rule) {
    for (const Dir side : kHorizontalDirs) {
      state = shape_rule(grid, cell, grid.Info(state), {side, grid.InfoAt(grid.Step(cell, side))});
    }
    return state;
  };
  const auto powered_door = [&](BlockState door) {
    return WithDoorPower(grid, cell, grid.Info(door.With(Property::kOpen, false)));
  };
  switch (state.family()) {
    case Family::kWire:
      return WireInFullShape(grid, cell, 0, /*was_dot=*/false);
    case Family::kRepeater:
      return state.With(Property::kLocked, IsLocked(grid, cell, grid.Info(state)));
    case Family::kTorch:
    case Family::kWallTorch:
      return state.With(Property::kLit, !(Seeded(Fault::kPlacedSettled) &&
                                          TorchHasInput(grid, cell, grid.Info(state))));
    case Family::kLamp:
      return state.With(Property::kLit, grid.IsPowered(cell));
    case Family::kDoor:
      return powered_door(state.With(Property::kHalf, Word::kLower));
    case Family::kTrapdoor:
      return powered_door(state);
    case Family::kGate:
      return powered_door(apply_to_sides(ReshapeGate));
    case Family::kNoteBlock:
      return WithInstrument(grid, cell, state);
    case Family::kFence:
    case Family::kPane:
      return apply_to_sides(ReshapeFence);
    case Family::kWall:
      return apply_to_sides(ReshapeWall);
    case Family::kLeaves:
      return WithLogDistance(grid, cell, state.With(Property::kPersistent, true));
    case Family::kCrafter:
      return state.With(Property::kTriggered, grid.IsPowered(cell));
    default:
      return state;
  }
}

void AfterPlacing(Grid& grid, CellId cell, const StateInfo& self) {
  switch (self.family) {
    case Family::kRepeater:
      if (RearSignal(grid, cell, self) > 0) grid.Schedule(cell, self.block, 1);
      return;
    case Family::kComparator:
      if (EvaluateComparator(grid, cell, self).on) grid.Schedule(cell, self.block, 1);
      return;
    case Family::kDoor:
      grid.Set(grid.Step(cell, Dir::kUp), self.state().With(Property::kHalf, Word::kUpper),
               kNotify);
      return;
    case Family::kPiston:
    case Family::kStickyPiston:
      return CheckPiston(grid, cell, self);
    case Family::kCrafter:
      if (self.on) grid.Schedule(cell, self.block, 4);
      return;
    default:
      return;
  }
}

bool IsFree(Grid& grid, CellId cell) {
  return grid.InfoAt(cell).family == Family::kAir && grid.InWorld(grid.WorldPos(cell).y);
}

}  // namespace

bool LoadData(Grid& grid, CellId cell, std::optional<int> output, const Items* items) {
  const StateInfo& info = grid.InfoAt(cell);
  if (info.slots > 0) return items != nullptr && LoadItems(grid, cell, *items);
  if (info.family != Family::kComparator || !output || *output == LevelOf(grid.WordAt(cell))) {
    return false;
  }
  grid.StoreOutput(cell, *output);
  return true;
}

// EDIT-1.
void SetBlock(Grid& grid, CellId cell, const BlockSpec& spec) {
  if (!grid.InWorld(grid.WorldPos(cell).y)) return;
  const BlockState settled = grid.Settle(cell, spec.block.state);
  const BlockState state = settled == kAir ? spec.block.state : WithSpelled(settled, spec.block);
  const StateInfo& old_info = grid.InfoAt(cell);
  const bool written = grid.Set(cell, state, kQuiet);
  if (LoadSpec(grid, cell, spec)) {
    grid.AnalogNotice(cell);
  } else if (!written) {
    return;
  }
  if (grid.InfoAt(cell).block != old_info.block) OnRemoved(grid, cell, old_info, /*moved=*/false);
  const StateInfo& info = grid.InfoAt(cell);
  grid.Around(cell, info.block);
  if (info.analog != Analog::kNone) grid.AnalogNotice(cell);
}

// EDIT-2.
void PlaceBlock(Grid& grid, CellId cell, const BlockSpec& spec) {
  if (!IsFree(grid, cell)) return;
  const StateInfo& placed = grid.Info(PlacementState(grid, cell, spec.block.state));
  if (!IsSupported(grid, cell, placed)) return;
  if (placed.family == Family::kDoor && !IsFree(grid, grid.Step(cell, Dir::kUp))) return;
  grid.Set(cell, placed.state(),
           Seeded(Fault::kObserverMissesPlacement) ? kNotify | kNoShapes : kNotify);
  if (grid.InfoAt(cell).block != placed.block) return;
  if (placed.has_entity) {
    LoadSpec(grid, cell, spec);
    grid.AnalogNotice(cell);
  }
  AfterPlacing(grid, cell, grid.InfoAt(cell));
}

// EDIT-3.
void BreakBlock(Grid& grid, CellId cell) {
  const StateInfo& self = grid.InfoAt(cell);
  if (self.family == Family::kAir) return;
  if (self.state().Is(Property::kWaterlogged))
    return grid.Halt(cell, self.block, "would leave water behind");
  const CellId behind = grid.Step(cell, Opposite(self.facing));
  if (self.family == Family::kPistonHead && IsHeadAttached(grid, cell, self)) grid.Remove(behind);
  if (self.family == Family::kDoor && self.state().Is(Property::kHalf, Word::kUpper)) {
    const CellId below = grid.Step(cell, Dir::kDown);
    const BlockState lower = grid.StateAt(below);
    if (lower.block() == self.block && lower.Is(Property::kHalf, Word::kLower)) grid.Remove(below);
  }
  grid.Remove(cell);
  if (self.family == Family::kMovingPiston && grid.InfoAt(behind).IsPiston() &&
      grid.InfoAt(behind).on) {
    grid.Remove(behind);
  }
}

void Grid::Apply(const Edit& edit) {
  editing_ = true;
  const CellId cell = cells_.At(edit.pos);
  std::visit(
      Overloaded{
          [&](const UseEdit&) { OnUse(*this, cell, InfoAt(cell)); },
          [&](const SetEdit& set) {
            // It can change a level without telling the wire that takes it.
            if ((cells_[cell] & kNearWire) != 0) recorder_->Forget();
            SetBlock(*this, cell, set.spec);
          },
          [&](const PlaceEdit& place) { PlaceBlock(*this, cell, place.spec); },
          [&](const BreakEdit&) { BreakBlock(*this, cell); },
          [&](const UpdateEdit& update) { UpdateBox({edit.pos, update.to.value_or(edit.pos)}); },
          [&](const StandEdit& stand) {
            SetOccupants(edit.pos, stand.living, stand.items);
            if (occupants_.contains(cell)) TouchPlate(*this, cell);
          },
          [&](const FillEdit& fill) {
            if (InfoAt(cell).slots == 0) return;
            LoadItems(*this, cell, fill.items);
            if (!Seeded(Fault::kContainerStale)) AnalogNotice(cell);
          },
          [&](const FrameEdit& frame) {
            SetFrame(edit.pos, frame);
            AnalogNotice(cell);
          },
      },
      edit.action);
  editing_ = false;
  if (cells_.WantsSweep()) Sweep();
}

void Grid::UpdateBox(Box box) {
  for (int x = box.from.x; x <= box.to.x; ++x) {
    for (int y = box.from.y; y <= box.to.y; ++y) {
      for (int z = box.from.z; z <= box.to.z; ++z) {
        if (const std::optional<CellId> cell = cells_.Find({x, y, z})) {
          Update(*cell, InfoAt(*cell).block, Orientation::kNone);
        }
      }
    }
  }
}

void Grid::SetFrame(Pos pos, const FrameEdit& edit) {
  if (edit.facing) {
    frames_[pos] = {pos, *edit.facing, edit.rotation};
  } else {
    frames_.erase(pos);
  }
}

void Grid::SetOccupants(Pos pos, int living, int items) {
  const CellId cell = cells_.At(pos);
  if (living == 0 && items == 0) {
    if (occupants_.erase(cell) > 0) std::erase(occupied_, cell);
  } else if (occupants_.insert_or_assign(cell, Occupants{pos, living, items}).second) {
    occupied_.push_back(cell);
  }
}

}  // namespace redstep::engine::REDSTEP_BUILD
