#include "oracles/relations.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "model/world/transform.h"

namespace redstep {
namespace {

// Both leave x + 31y + 961z as it is, modulo 2^32, and with it the order of
// every update (DEF-3). Of these and their opposites, one leads away from any
// corner of the world border.
constexpr std::array<Pos, 2> kSameOrderShifts = {{{-961 * 17, 0, 17}, {748, 0, 4'469'268}}};

// Below this many blocks, twice the circuit cannot fill the run list (SCHED-6).
constexpr size_t kMostBlocksToDouble = 16'000;

// Every cell that the case names.
Box Extent(const Case& test_case) {
  Box box = test_case.world.Bounds().value_or(Box{});
  for (const PendingTick& tick : test_case.world.activity.pending) box = box.Including(tick.pos);
  for (const TorchRecord& record : test_case.world.activity.torch_history)
    box = box.Including(record.pos);
  for (const BlockEvent& event : test_case.world.activity.events) box = box.Including(event.pos);
  for (const ItemFrame& frame : test_case.world.frames) box = box.Including(frame.pos);
  for (const Occupants& occupants : test_case.world.occupants) box = box.Including(occupants.pos);
  ForEachStep(test_case.steps, [&](const Step& step) {
    if (const auto* edit = std::get_if<Edit>(&step)) {
      box = box.Including(edit->pos);
      if (const auto* update = std::get_if<UpdateEdit>(&edit->action))
        box = box.Including(update->to.value_or(edit->pos));
    }
    return true;
  });
  return box;
}

std::optional<Pos> SameOrderShift(const Case& test_case, const Box& extent) {
  const auto inside_border = [&](Pos local) {
    const Pos world = test_case.origin + local;
    return std::abs(world.x) < kMaxHorizontal && std::abs(world.z) < kMaxHorizontal;
  };
  for (const Pos forwards : kSameOrderShifts) {
    for (const Pos shift : {forwards, Pos{} - forwards}) {
      if (inside_border(extent.from + shift) && inside_border(extent.to + shift)) return shift;
    }
  }
  return std::nullopt;
}

Steps Unrolled(const Steps& steps) { return StepsAfter(steps, {}); }

std::optional<Snapshot> RunIfSupported(const Case& test_case, Simulator& simulator) {
  if (FindUnsupported(simulator.capabilities(), test_case)) return std::nullopt;
  return RunUnwatched(test_case, simulator);
}

Snapshot RunInSingleTicks(Case test_case, Simulator& simulator) {
  const int stride = simulator.capabilities().ticks_per_step;
  test_case.steps = Unrolled(test_case.steps);
  for (Step& step : test_case.steps) {
    if (const auto* wait = std::get_if<Wait>(&step); wait != nullptr && wait->ticks > stride) {
      step = Repeat{wait->ticks / stride, {Wait{stride}}};
    }
  }
  return RunUnwatched(test_case, simulator);
}

// One, unless a case is both large and long: a snapshot a step would cost steps times blocks.
int64_t StepsPerSnapshot(const Case& test_case) {
  constexpr int64_t kBlocksPerStep = 4'000;
  constexpr int64_t kFewSteps = 100;
  int64_t steps = 0;
  ForEachStep(test_case.steps, [&](const Step&) { return ++steps > 0; });
  return 1 + std::min(std::ssize(test_case.world.blocks) / kBlocksPerStep, steps / kFewSteps);
}

// Lockstep only takes changes; this takes whole snapshots, and changes at any steps between them.
Snapshot RunWatched(const Case& test_case, Simulator& simulator) {
  simulator.Load(test_case, Plan::kUnknown);
  Snapshot latest = simulator.TakeSnapshot();
  Changes changes;
  const int64_t stride = StepsPerSnapshot(test_case);
  int64_t done = 0;
  ForEachStep(test_case.steps, [&](const Step& step) {
    RunSteps(simulator, {step});
    if (++done % stride == 0) {
      latest = simulator.TakeSnapshot();
    } else if (simulator.stop() == nullptr) {
      simulator.TakeChanges(changes);
    }
    return simulator.stop() == nullptr;
  });
  if (done % stride != 0) latest = simulator.TakeSnapshot();
  return latest;
}

std::optional<Snapshot> RunMoved(Case test_case, Simulator& simulator) {
  const std::optional<Pos> shift = SameOrderShift(test_case, Extent(test_case));
  if (!shift) return std::nullopt;
  test_case.origin = test_case.origin + *shift;
  return RunIfSupported(test_case, simulator);
}

// Calls `visit` with each list of a snapshot, and the same list of the others.
template <typename Visit, typename... Snapshots>
void ForEachList(Visit visit, Snapshots&... snapshots) {
  visit(snapshots.blocks...);
  visit(snapshots.data...);
  visit(snapshots.activity.pending...);
  visit(snapshots.activity.torch_history...);
  visit(snapshots.activity.events...);
  visit(snapshots.tick_order...);
  visit(snapshots.frames...);
  visit(snapshots.occupants...);
}

Case WithTwin(Case test_case, Pos shift) {
  test_case.steps = Unrolled(test_case.steps);
  const Case twin = Transformed(test_case, {}, shift);
  Snapshot& world = test_case.world;
  ForEachList(
      [](auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); },
      world, twin.world);
  std::ranges::sort(world.blocks, {}, &Cell::pos);
  std::ranges::sort(world.data, {}, &CellData::pos);
  std::ranges::sort(world.frames, {}, &ItemFrame::pos);
  std::ranges::sort(world.activity.torch_history);
  const Steps own = std::exchange(test_case.steps, {});
  for (size_t i = 0; i < own.size(); ++i) {
    test_case.steps.push_back(own[i]);
    if (std::holds_alternative<Edit>(own[i])) test_case.steps.push_back(twin.steps[i]);
  }
  return test_case;
}

std::optional<Snapshot> RunBesideTwin(const Case& test_case, const Snapshot& usual,
                                      Simulator& simulator) {
  // Circuits that draw random numbers share their source, however far apart.
  const bool draws = test_case.controller == Controller::kExperimental ||
                     !simulator.capabilities().shows.Has(Part::kRandom) ||
                     usual.activity.random_state != test_case.world.activity.random_state;
  if (draws || test_case.world.blocks.size() > kMostBlocksToDouble) return std::nullopt;
  const Box extent = Extent(test_case);
  const std::optional<Pos> shift = SameOrderShift(test_case, extent);
  // No machine flies faster than a block a tick.
  const int64_t reach = Distance(extent.from, extent.to) + TotalTicks(test_case.steps);
  if (!shift || Distance({}, *shift) < 4 * reach) return std::nullopt;

  std::optional<Snapshot> end = RunIfSupported(WithTwin(test_case, *shift), simulator);
  if (!end) return std::nullopt;
  const auto in_twin = [&](Pos pos) {
    return Distance(pos, extent.from + *shift) < Distance(pos, extent.from);
  };
  const auto belongs_to_twin =
      Overloaded{in_twin, [&](const auto& entry) { return in_twin(entry.pos); }};
  ForEachList([&](auto& list) { std::erase_if(list, belongs_to_twin); }, *end);
  return end;
}

std::optional<Snapshot> RunResumed(const Case& test_case, Simulator& simulator) {
  const Capabilities capabilities = simulator.capabilities();
  for (int part = 0; part < kPartCount; ++part) {
    if (!(capabilities.shows & capabilities.loads).Has(static_cast<Part>(part)))
      return std::nullopt;
  }
  if (!capabilities.shown_blocks.HasAll()) return std::nullopt;
  const int64_t half = TotalTicks(test_case.steps) / 2;
  Case first_half = test_case;
  first_half.steps =
      Unrolled(WithTotalTicks(test_case.steps, half - half % capabilities.ticks_per_step));
  const Moment pause = {std::ssize(first_half.steps), TotalTicks(first_half.steps)};
  Snapshot saved = RunUnwatched(first_half, simulator);
  if (simulator.stop() != nullptr) return saved;
  return RunIfSupported(Resumed(test_case, std::move(saved), StepsAfter(test_case.steps, pause)),
                        simulator);
}

}  // namespace

std::string_view Name(Relation relation) {
  constexpr std::array<std::string_view, kRelationCount> kNames = {"single-ticks", "watching",
                                                                   "move", "far-circuit", "resume"};
  return kNames[static_cast<int>(relation)];
}

Snapshot RunUnwatched(const Case& test_case, Simulator& simulator) {
  simulator.Load(test_case, Plan::kWatchEnd);
  RunSteps(simulator, test_case.steps);
  return simulator.stop() == nullptr ? simulator.TakeSnapshot() : Snapshot{};
}

std::optional<Snapshot> RunRelated(Relation relation, const Case& test_case, const Snapshot& usual,
                                   Simulator& simulator) {
  switch (relation) {
    case Relation::kSingleTicks:
      return RunInSingleTicks(test_case, simulator);
    case Relation::kWatching:
      return RunWatched(test_case, simulator);
    case Relation::kMove:
      return RunMoved(test_case, simulator);
    case Relation::kFarCircuit:
      return RunBesideTwin(test_case, usual, simulator);
    case Relation::kResume:
      return RunResumed(test_case, simulator);
  }
  return std::nullopt;
}

}  // namespace redstep
