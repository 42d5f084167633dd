#include <algorithm>
#include <cstdint>  // Debian 12's Abseil forgets it.
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "generators/shrink/passes.h"
#include "generators/shrink/surgery.h"
#include "generators/support.h"
#include "model/world/block_text.h"

// A fault may spoil an engine's hidden state long before it shows. Then no
// restart near the failure has it, and no small part of the build runs on by
// itself for long enough. So levers take the place of the rest of the build.

namespace redstep {
namespace {

bool IsDiode(BlockState state) {
  return state.Is(Family::kRepeater) || state.Is(Family::kComparator);
}
bool IsTorch(BlockState state) { return state.Is(Family::kTorch) || state.Is(Family::kWallTorch); }

Dir InputSide(BlockState driver) {
  if (IsDiode(driver)) return driver.facing();
  return driver.Is(Family::kTorch) ? Dir::kDown : Opposite(driver.facing());
}

// Whether its input must have been on, for it to be in this state.
bool ShowsInput(BlockState driver) {
  return IsDiode(driver) ? driver.Is(Property::kPowered) : !driver.Is(Property::kLit);
}

// What can feed a cell, found by geometry alone, one rank of diodes and torches at a time.
class Cone {
 public:
  Cone(const Snapshot& world, Pos tip) : world_(world), cells_{tip}, drivers_{tip} {}

  const std::set<Pos>& cells() const { return cells_; }
  // Those whose inputs are not yet in the cone.
  const std::set<Pos>& drivers() const { return drivers_; }

  void Widen() {
    for (const Pos pos : std::exchange(drivers_, {})) {
      const BlockState state = world_.StateAt(pos);
      if (state.Is(Family::kWire)) wires_.push_back(pos);
      for (const Dir side : kAllDirs) {
        const bool is_flank =
            IsHorizontal(side) && IsDiode(state) && AxisOf(side) != AxisOf(state.facing());
        if (is_flank) {
          AddSource(pos, side, /*heeds_wire=*/true);
        } else if ((!IsDiode(state) && !IsTorch(state)) || side == InputSide(state)) {
          AddInput(pos, side, /*heeds_wire=*/true);
        }
      }
    }
    while (!wires_.empty()) {
      const Pos wire = wires_.back();
      wires_.pop_back();
      for (const Dir side : kAllDirs) AddInput(wire, side, /*heeds_wire=*/false);
      for (const Dir side : kHorizontalDirs) {
        AddWire(wire + side);
        if (!world_.StateAt(wire + Dir::kUp).Is(Trait::kConductor)) AddWire(wire + side + Dir::kUp);
        if (!world_.StateAt(wire + side).Is(Trait::kConductor)) AddWire(wire + side + Dir::kDown);
      }
    }
  }

 private:
  void AddWire(Pos pos) {
    if (world_.StateAt(pos).Is(Family::kWire) && cells_.insert(pos).second) wires_.push_back(pos);
  }

  void AddSource(Pos reader, Dir side, bool heeds_wire) {
    const Pos pos = reader + side;
    const BlockState state = world_.StateAt(pos);
    if (state.Is(Family::kWire)) {
      if (heeds_wire) AddWire(pos);
    } else if (IsTorch(state) || (IsDiode(state) && state.facing() == side)) {
      if (cells_.insert(pos).second) drivers_.insert(pos);
    } else if (!IsDiode(state) &&
               (state.Is(Trait::kSignalSource) || state.facts().analog != Analog::kNone)) {
      cells_.insert(pos);
    }
  }

  // POW-4: also what powers a conductor there.
  void AddInput(Pos reader, Dir side, bool heeds_wire) {
    AddSource(reader, side, heeds_wire);
    const Pos block = reader + side;
    if (!world_.StateAt(block).Is(Trait::kConductor)) return;
    cells_.insert(block);
    for (const Dir face : kAllDirs) {
      if (face == Dir::kDown || !IsTorch(world_.StateAt(block + face)))
        AddSource(block, face, heeds_wire);
    }
  }

  const Snapshot& world_;
  std::set<Pos> cells_;
  std::set<Pos> drivers_;
  std::vector<Pos> wires_;  // Not yet followed.
};

// Puts a lever where it feeds the driver, unless the cone needs every such place.
std::optional<Pos> PutLever(Snapshot& world, const Cone& cone, Pos driver) {
  const BlockState state = world.StateAt(driver);
  const Pos input = driver + InputSide(state);
  const auto put = [&](Pos pos, BlockState lever) {
    world =
        WithOnlyCells({.world = std::move(world)}, [&](Pos other) { return other != pos; }).world;
    PutBlock(world, pos, lever.With(Property::kPowered, ShowsInput(state)));
    return pos;
  };
  if (IsDiode(state)) {
    if (cone.cells().contains(input)) return std::nullopt;
    if (!cone.cells().contains(input + Dir::kDown))
      PutBlock(world, input + Dir::kDown, State("glass"));
    PutBlock(world, driver, state.With(Property::kLocked, false));
    return put(input, State("lever[face=floor]"));
  }
  for (const Dir side : kHorizontalDirs) {
    const Pos pos = input + side;
    if (!cone.cells().contains(pos)) return put(pos, State("lever[face=wall]").WithFacing(side));
  }
  return std::nullopt;
}

Steps Timed(const std::multimap<int64_t, Step>& steps_by_tick, int64_t ticks) {
  Steps steps;
  int64_t now = 0;
  for (const auto& [tick, step] : steps_by_tick) {
    if (tick > now) steps.emplace_back(Wait{tick - std::exchange(now, tick)});
    steps.push_back(step);
  }
  steps.emplace_back(Wait{ticks - now});
  return steps;
}

Case WithStandIns(const Case& saved, const Cone& cone, const std::vector<Sighting>& sightings) {
  const auto in_cone = [&](Pos pos) { return cone.cells().contains(pos); };
  // The blocks beside wire give it its shape.
  absl::flat_hash_set<Pos> kept(cone.cells().begin(), cone.cells().end());
  for (const Pos pos : cone.cells()) {
    if (!saved.world.StateAt(pos).Is(Family::kWire)) continue;
    for (const Dir side : kAllDirs) kept.insert(pos + side);
  }
  Case cut = WithOnlyCellsAndSupports(saved, [&](Pos pos) { return kept.contains(pos); });
  std::multimap<int64_t, Step> steps_by_tick;
  int64_t ticks = 0;
  for (const Step& step : WithOnlyStepsAt(saved.steps, in_cone)) {
    const auto* wait = std::get_if<Wait>(&step);
    wait != nullptr ? void(ticks += wait->ticks) : void(steps_by_tick.emplace(ticks, step));
  }
  for (const Pos driver : cone.drivers()) {
    BlockState state = cut.world.StateAt(driver);
    if (!IsDiode(state) && !IsTorch(state)) continue;  // An earlier lever took its place.
    const std::optional<Pos> lever = PutLever(cut.world, cone, driver);
    if (!lever) continue;
    std::erase_if(cut.world.activity.pending,
                  [&](const PendingTick& tick) { return tick.pos == driver; });
    const int delay = 2 * std::max(state.Get(Property::kDelay), 1);
    for (const auto& [ticks_left, cell] : sightings) {
      if (cell.pos != driver || ticks_left >= ticks || ShowsInput(cell.state) == ShowsInput(state))
        continue;
      state = cell.state;
      steps_by_tick.emplace(std::max<int64_t>(ticks - ticks_left - delay, 0),
                            Edit{*lever, UseEdit{}});
    }
  }
  cut.steps = Timed(steps_by_tick, ticks);
  // A lever may have taken the place of a support.
  return WithOnlyCells(cut, [&](Pos pos) {
    const BlockState state = cut.world.StateAt(pos);
    return std::ranges::all_of(SupportSides(state), [&](Dir side) {
      return Supports(cut.world.StateAt(pos + side), state, side);
    });
  });
}

}  // namespace

bool TryStandIns(Search& search, const History& history) {
  constexpr int kMostRanks = 4;
  constexpr size_t kMostCells = 5000;
  const std::optional<Pos> tip = search.failure().pos;
  if (!tip) return false;
  for (const Case& saved : history.saved) {
    Cone cone(saved.world, *tip);
    for (int rank = 0; rank < kMostRanks && !search.stopped(); ++rank) {
      cone.Widen();
      if (cone.cells().size() > kMostCells) break;
      const Case candidate = WithStandIns(saved, cone, history.sightings);
      if (search.TrySettled(candidate) || search.TrySettled(CompiledAtOnce(candidate))) return true;
    }
  }
  return false;
}

}  // namespace redstep
