// Repeaters and comparators: DIODE, REP and CMP.

#include <algorithm>

#include "engine/grid/recorder.h"
#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

// CMP-1.
int RearValue(Grid& grid, CellId cell, const StateInfo& self) {
  const CellId rear = grid.Step(cell, self.facing);
  const StateInfo& rear_info = grid.InfoAt(rear);
  if (rear_info.analog != Analog::kNone) return AnalogValue(grid, rear, rear_info);
  const int signal = RearSignal(grid, cell, self);
  if (signal == 15 || !grid.Conducts(rear)) return signal;

  const CellId far = grid.Step(rear, self.facing);
  const StateInfo& far_info = grid.InfoAt(far);
  int value = -1;
  if (far_info.analog != Analog::kNone &&
      !(Seeded(Fault::kFarOverrideIgnored) && far_info.slots > 0)) {
    value = AnalogValue(grid, far, far_info);
  }
  if (Seeded(Fault::kConstantOverrides) && far_info.family == Family::kRedstoneBlock) value = 15;
  if (const ItemFrame* frame = grid.FrameAt(far);
      frame != nullptr && frame->facing == self.facing) {
    value = std::max(value, frame->rotation.value_or(-1) + 1);
  }
  return value >= 0 ? value : signal;
}

// CMP-2.
int SideValue(Grid& grid, CellId cell, Dir side) {
  const CellId beside = grid.Step(cell, side);
  const CellWord word = grid.WordAt(beside);
  if ((word & kLevelBits) == 0 || (word & kIsWire) != 0) return LevelOf(word);
  if (grid.Info(StateOf(word)).family == Family::kRedstoneBlock) {
    return Seeded(Fault::kSideBlockIgnored) ? 0 : 15;
  }
  return grid.StrongOutput(beside, Opposite(side));
}

// A rule can be handed a comparator that is no longer there (UPD-5).
bool HasComparator(Grid& grid, CellId cell) {
  return grid.InfoAt(cell).family == Family::kComparator;
}

int StoredOutput(Grid& grid, CellId cell) {
  return HasComparator(grid, cell) ? LevelOf(grid.WordAt(cell)) : 0;
}

}  // namespace

// REP-2.
void UpdateRepeater(Grid& grid, CellId cell, const StateInfo& self) {
  if (self.on == (RearSignal(grid, cell, self) > 0) || IsLocked(grid, cell, self) ||
      grid.scheduler().IsAboutToRun(cell, self.block)) {
    return;
  }
  const int priority = FeedsDiode(grid, cell, self) ? -3 : (self.on ? -2 : -1);
  grid.Schedule(cell, self.block, self.delay, priority);
}

// CMP-4.
void UpdateComparator(Grid& grid, CellId cell, const StateInfo& self) {
  if (grid.scheduler().IsAboutToRun(cell, self.block)) return;
  const ComparatorResult result = EvaluateComparator(grid, cell, self);
  if (result.output == StoredOutput(grid, cell) && result.on == self.on) return;
  grid.Schedule(cell, self.block, self.delay, FeedsDiode(grid, cell, self) ? -1 : 0);
}

int RearSignal(Grid& grid, CellId cell, const StateInfo& self) {
  const CellId rear = grid.Step(cell, self.facing);
  return grid.IsWire(rear) ? LevelOf(grid.WordAt(rear)) : grid.Signal(rear, Opposite(self.facing));
}

bool FeedsDiode(Grid& grid, CellId cell, const StateInfo& self) {
  const Dir out = Opposite(self.facing);
  const StateInfo& front =
      grid.InfoAt(grid.Step(cell, Seeded(Fault::kFacingDiodePriority) ? self.facing : out));
  return front.IsDiode() && front.facing != out;
}

bool IsLocked(Grid& grid, CellId cell, const StateInfo& self) {
  const auto locks = [&](Dir side) __attribute__((always_inline)) {
    if (Seeded(Fault::kLockOneWay) && self.facing == Dir::kEast && side == Dir::kNorth) {
      return false;
    }
    const CellWord word = grid.WordAt(grid.Step(cell, side));
    if ((word & kEmitting) == 0 || LevelOf(word) == 0) return false;
    const StateInfo& beside = grid.Info(StateOf(word));
    return beside.IsDiode() && beside.facing == side;
  };
  if (AxisOf(self.facing) == Axis::kX) return locks(Dir::kNorth) || locks(Dir::kSouth);
  return locks(Dir::kWest) || locks(Dir::kEast);
}

ComparatorResult EvaluateComparator(Grid& grid, CellId cell, const StateInfo& self) {
  const int rear = RearValue(grid, cell, self);
  if (rear == 0) return {0, false};
  const int side = std::max(SideValue(grid, cell, Clockwise(self.facing)),
                            SideValue(grid, cell, Anticlockwise(self.facing)));
  const int output = side > rear ? 0 : (self.subtracts ? rear - side : rear);
  return {output, output > 0};
}

void NotifyFront(Grid& grid, CellId cell, const StateInfo& self) {
  const Dir out = Opposite(self.facing);
  Orientation orientation = grid.Orient();
  if (self.IsDiode()) orientation = WithUp(orientation, Dir::kUp);
  orientation = WithFront(orientation, out);
  const CellId front = grid.Step(cell, out);
  grid.Update(front, self.block, orientation);
  grid.Around(front, self.block, orientation, AllBut(self.facing));
}

// DIODE-5.
void UpdateDiode(Grid& grid, CellId cell, const StateInfo& self) {
  if (grid.OutlineAt(grid.Step(cell, Dir::kDown)).Has(Dir::kUp, Face::kRigid)) {
    if (self.family == Family::kRepeater) return UpdateRepeater(grid, cell, self);
    return UpdateComparator(grid, cell, self);
  }
  grid.Remove(cell);
  for (const Dir dir : kAllDirs) grid.Around(grid.Step(cell, dir), self.block);
}

// REP-3.
void TickRepeater(Grid& grid, CellId cell, const StateInfo& self) {
  if (IsLocked(grid, cell, self) && !Seeded(Fault::kLockLate)) return;
  const bool has_input = RearSignal(grid, cell, self) > 0;
  if (self.on && has_input) return;
  grid.recorder().Switch(cell, grid.Info(self.toggled).word,
                         [&] { grid.Set(cell, self.toggled, kQuiet); });
  if (self.on || has_input || Seeded(Fault::kPulseEndUnbooked)) return;
  grid.Schedule(cell, self.block, self.delay,
                Seeded(Fault::kPulseEndPriority) ? grid.running_priority() : -2);
}

// CMP-5.
void TickComparator(Grid& grid, CellId cell, const StateInfo& self) {
  const ComparatorResult result = EvaluateComparator(grid, cell, self);
  const bool changed = result.output != StoredOutput(grid, cell);
  if (self.subtracts && !changed) return;
  const auto rule = [&] {
    if (changed && HasComparator(grid, cell)) grid.StoreOutput(cell, result.output);
    if (result.on != self.on) {
      grid.Set(cell, self.toggled, kQuiet);
    } else if (Seeded(Fault::kStrengthChangeSilent)) {
      return;
    }
    NotifyFront(grid, cell, self);
  };
  if (grid.StateAt(cell) != self.state()) return rule();
  const CellWord word = result.on == self.on ? self.word : grid.Info(self.toggled).word;
  grid.recorder().Switch(cell, WithLevel(word, result.output), rule);
}

}  // namespace redstep::engine::REDSTEP_BUILD
