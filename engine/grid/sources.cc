// Torches, levers, buttons, plates and observers: TORCH, LEVER, BTN, PLATE and OBS.

#include <algorithm>

#include "engine/grid/recorder.h"
#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

constexpr int kRecordsToBurnOut = 8;
constexpr int kBurnoutDelay = 160;

// PLATE-1.
int PlateLevel(const StateInfo& plate, const Occupants& occupants) {
  const int64_t all = int64_t{occupants.living} + occupants.items;
  if (plate.family == Family::kPlate) {
    return (plate.state().Is(Trait::kStone) ? occupants.living : all) > 0 ? 15 : 0;
  }
  return static_cast<int>(
      std::min<int64_t>(15, plate.family == Family::kLightPlate ? all : (all + 9) / 10));
}

}  // namespace

bool TorchHasInput(Grid& grid, CellId cell, const StateInfo& self) {
  return grid.Signal(grid.Step(cell, self.support), Opposite(self.support)) > 0;
}

// TORCH-2.
void NotifyAsTorch(Grid& grid, CellId cell, const StateInfo& self) {
  Orientation orientation = WithUp(grid.Orient(), Dir::kUp);
  if (self.family == Family::kWallTorch) orientation = WithFront(orientation, self.support);
  for (const Dir dir : kAllDirs) {
    grid.Around(grid.Step(cell, dir), self.block, WithFront(orientation, dir));
  }
}

// TORCH-3.
void UpdateTorch(Grid& grid, CellId cell, const StateInfo& self) {
  if (self.on == TorchHasInput(grid, cell, self) &&
      !grid.scheduler().IsAboutToRun(cell, self.block)) {
    grid.Schedule(cell, self.block, 2);
  }
}

// TORCH-4.
void TickTorch(Grid& grid, CellId cell, const StateInfo& self) {
  if (self.on != TorchHasInput(grid, cell, self)) return;
  const auto burnt_out = [&] {
    const int toggles_per_record = Seeded(Fault::kBurnoutMiscounted) ? 2 : 1;
    return grid.CountTorchRecords(cell) * toggles_per_record >= kRecordsToBurnOut;
  };
  if (!self.on && burnt_out()) return;
  grid.recorder().Switch(cell, grid.Info(self.toggled).word,
                         [&] { grid.Set(cell, self.toggled, kNotify); });
  if (!self.on) return;
  grid.AddTorchRecord(cell);
  if (burnt_out()) grid.Schedule(cell, grid.InfoAt(cell).block, kBurnoutDelay);
}

// LEVER-2.
void NotifyAsSwitch(Grid& grid, CellId cell, const StateInfo& self) {
  const Dir up = IsHorizontal(self.support) ? Dir::kUp : self.facing;
  const Orientation orientation = WithFront(WithUp(grid.Orient(), up), self.support);
  grid.Around(cell, self.block, orientation);
  grid.Around(grid.Step(cell, self.support), self.block, orientation);
}

void FlipSwitch(Grid& grid, CellId cell, const StateInfo& self) {
  grid.Set(cell, self.toggled, kNotify);
  NotifyAsSwitch(grid, cell, self);
}

void NotifyAsPlate(Grid& grid, CellId cell, const StateInfo& self) {
  grid.Around(cell, self.block);
  grid.Around(grid.Step(cell, Dir::kDown), self.block);
}

// PLATE-2.
void CheckPlate(Grid& grid, CellId cell, const StateInfo& self) {
  const int level = PlateLevel(self, grid.OccupantsAt(cell));
  if (level != LevelOf(self.word)) {
    const bool weighted = self.family != Family::kPlate;
    grid.Set(cell, weighted ? self.state().With(Property::kPower, level) : self.toggled, kQuiet);
    NotifyAsPlate(grid, cell, self);
  }
  if (level > 0) grid.Schedule(cell, self.block, self.delay);
}

// PLATE-3.
void TouchPlate(Grid& grid, CellId cell) {
  const StateInfo& info = grid.InfoAt(cell);
  const bool is_plate = info.family >= Family::kPlate && info.family <= Family::kHeavyPlate;
  if (is_plate && LevelOf(info.word) == 0) CheckPlate(grid, cell, info);
}

// OBS-2.
void TickObserver(Grid& grid, CellId cell, const StateInfo& self) {
  grid.Set(cell, self.toggled, kQuiet);
  if (!self.on) grid.Schedule(cell, self.block, 2);
  NotifyFront(grid, cell, self);
}

}  // namespace redstep::engine::REDSTEP_BUILD
