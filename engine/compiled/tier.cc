#include "engine/compiled/tier.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

namespace redstep::engine::REDSTEP_BUILD::compiled {
namespace {

// Whether a write can change how blocks are connected or what they are.
bool ChangesStructure(const StateInfo& a, const StateInfo& b) {
  return a.block != b.block || a.wiring != b.wiring || a.family == Family::kChest ||
         std::bit_cast<uint32_t>(a.outline) != std::bit_cast<uint32_t>(b.outline);
}

// Whether an edit can change a block, or what a comparator reads, without
// telling all that depend on it.
bool NeedsRelease(const Edit& edit, Family family) {
  switch (KindOf(edit)) {
    case EditKind::kUse:
      return family == Family::kRepeater || family == Family::kComparator;
    case EditKind::kSet:
    case EditKind::kFill:
    case EditKind::kFrame:
      return true;
    default:
      return false;
  }
}

}  // namespace

bool Tier::CanJoin(Grid& grid) {
  if (grid.experimental() || grid.stop() != nullptr) return false;
  std::vector<ScheduledTick> ticks;
  grid.scheduler().ListPending(ticks);
  std::vector<std::pair<CellId, int64_t>> records;
  for (const auto& record : grid.torch_history()) records.emplace_back(record.cell, record.time);
  std::ranges::sort(records);
  const auto is_usual = [&](const ScheduledTick& tick) {
    return tick.due > grid.now() && tick.priority <= 0;
  };
  return std::ranges::all_of(ticks, is_usual) &&
         std::ranges::adjacent_find(records) == records.end();
}

Tier::Tier(Grid& grid, const Limits& limits)
    : grid_(grid), limits_(limits), cells_at_start_(grid.cells().id_limit()) {
  for (const ScheduledTick& tick : grid.scheduler().TakeAll()) {
    if (Seeded(Fault::kPendingTickPruned)) {
      const StateInfo& info = grid.InfoAt(tick.cell);
      if (info.IsDiode() && grid.StateAt(grid.Step(tick.cell, Opposite(info.facing))) == kAir) {
        continue;
      }
    }
    Schedule(tick.cell, tick.block, static_cast<int>(tick.due - now()), tick.priority);
  }
  TorchLedger& torches = netlist_.torches();
  for (const auto& [cell, time] : grid.torch_history()) torches.Record(torches.PageOf(cell), time);
  grid.torch_history().Reset();
  grid.SetSeam(this);
}

void Tier::CompileAll() {
  machine_.FlushUses();
  machine_.Unbundle();
  machine_.ReadLog();
  netlist_.BeginAttempt();
  grid_.cells().ForEachBlock([&](CellId cell, CellWord word) {
    if ((word & (kHearsUpdates | kHearsShapes)) != 0) netlist_.Adopt(cell);
  });
  for (NodeId id = 0; id < netlist_.node_count(); ++id) {
    if (netlist_.part(id).adopted && netlist_.node(id).slots < ListStore::kSilentSlots) {
      planner_.Plan(id);
    }
  }
  machine_.MakeRoom();
  cells_at_start_ = grid_.cells().id_limit();
  grid_has_work_ = grid_.HasWorkToFinishTick();
  machine_.Bundle();
}

void Tier::Renumber() {
  machine_.FlushUses();
  machine_.ReverseLayout();
}

void Tier::HandOver() {
  Show();
  machine_.Unbundle();
  grid_.SetSeam(nullptr);
  netlist_.UnhookAll();
  for (const Agenda::Entry& entry : machine_.agenda().TakeAll()) {
    auto delay = static_cast<int>(entry.due - now());
    if (Seeded(Fault::kHandoverDelay)) delay += delay % 2;
    const Part& part = netlist_.part(entry.node);
    grid_.scheduler().Schedule(part.cell, part.block, delay, entry.priority);
  }
  std::vector<std::pair<int64_t, CellId>> records;
  netlist_.torches().ForEachRecord(
      now(), [&](CellId cell, int age) { records.emplace_back(now() - age, cell); });
  std::ranges::sort(records);
  for (const auto& [time, cell] : records) grid_.torch_history().Add(cell, time);
}

void Tier::RunUntil(int64_t time) {
  machine_.FlushUses();
  while (now() < time && health_ == Health::kGood && grid_.stop() == nullptr) {
    Machine::Pause pause = machine_.RunUntil(grid_has_work_ ? now() + 1 : time);
    if (pause == Machine::Pause::kRunListFull) {
      health_ = Health::kRunListFull;
      break;
    }
    for (; pause == Machine::Pause::kGridEntry; pause = machine_.Resume()) {
      RunGridEntry();
      if (grid_.stop() != nullptr) return;
    }
    if (grid_has_work_) FinishTickOnGrid();
  }
  grid_.scheduler().SetNow(now());
}

void Tier::RunGridEntry() {
  const NodeId id = machine_.TakeGridEntry();
  const ScheduledTick tick = {.cell = netlist_.part(id).cell, .block = netlist_.part(id).block};
  grid_.JoinTick(now());
  Excursion([&] { grid_.RunScheduledTick(tick); });
  if (netlist_.TagAt(tick.cell) == NodeTag(id)) {
    NoteGridRun(id);
  } else {
    netlist_.FreeIfSpent(id);
  }
}

void Tier::FinishTickOnGrid() {
  grid_.JoinTick(now());
  Excursion([&] { grid_.FinishTick(); });
  grid_has_work_ = grid_.HasWorkToFinishTick();
  CheckHealth();
}

// False if there is no planned lever or button there.
bool Tier::UseCompiled(Pos pos) {
  const Tag tag = netlist_.TagAt(grid_.cells().At(pos));
  if (IsWireTag(tag) || netlist_.node(IdOf(tag)).slots < ListStore::kSilentSlots) return false;
  if (netlist_.KindOf(IdOf(tag)) != Kind::kLever) return PressButton(IdOf(tag));
  KnownAt(pos) = {pos, IdOf(tag), netlist_.version()};
  machine_.QueueUse(IdOf(tag));
  return true;
}

// BTN-1. False if it is no button.
bool Tier::PressButton(NodeId id) {
  const Status status = netlist_.StatusOf(id);
  if (status.setting.kind != Kind::kButton) return false;
  if (status.output > 0) return true;
  machine_.QueueUse(id);
  machine_.FlushUses();
  machine_.Book(id, netlist_.InfoAt(netlist_.part(id).cell).delay, 0);
  return true;
}

void Tier::ApplyOnGrid(const Edit& edit) {
  machine_.FlushUses();
  const CellId cell = grid_.cells().At(edit.pos);
  if (NeedsRelease(edit, netlist_.InfoAt(cell).family)) netlist_.ReleaseAround(cell);
  Excursion([&] { grid_.Apply(edit); });
  if (grid_.stop() != nullptr) return;
  const StateInfo& info = netlist_.InfoAt(cell);
  if (KindOf(edit) == EditKind::kUse && info.family == Family::kLever) {
    NoteGridRun(netlist_.MakeNode(cell, info.block));
  }
  CheckHealth();
}

template <typename Work>
void Tier::Excursion(Work&& work) {
  machine_.ReadLog();
  grid_is_running_ = true;
  work();
  grid_is_running_ = false;
  grid_has_work_ = true;
  if (grid_.stop() != nullptr) return;
  // Dropped updates (UPD-6) can leave any block stale.
  if (grid_.TakeRequestsDropped()) netlist_.ReleaseAll();
  TakeBackTouched();
}

void Tier::Touch(CellId cell) {
  if (!std::exchange(grid_is_running_, false)) return;
  const auto hand_over = [&](CellId shown) {
    grid_.cells().Unmark(shown, kHooked);
    touched_.push_back(shown);
  };
  const Tag tag = netlist_.TagAt(cell);
  if (IsWireTag(tag)) {
    for (const WireId wire : netlist_.ShowNet(IdOf(tag))) hand_over(netlist_.wire(wire).cell);
  } else {
    netlist_.ShowNode(IdOf(tag));
    hand_over(cell);
  }
  grid_is_running_ = true;
}

void Tier::BeforeStore(CellId cell, const StateInfo& old_info, const StateInfo& new_info) {
  if (!ChangesStructure(old_info, new_info)) return;
  ++grid_work_;
  grid_is_running_ = false;
  netlist_.ReleaseAround(cell, new_info.family == Family::kChest);
  if (old_info.block != new_info.block) netlist_.Forget(cell);
  grid_is_running_ = true;
}

void Tier::TakeBackTouched() {
  for (const CellId cell : touched_) {
    const Tag tag = netlist_.TagAt(cell);
    if (!IsWireTag(tag) && netlist_.part(IdOf(tag)).mirrored) FollowSource(IdOf(tag));
  }
  for (const CellId cell : touched_) {
    const Tag tag = netlist_.TagAt(cell);
    const bool is_node = !IsWireTag(tag);
    if (is_node && netlist_.IsAdopted(tag) && !netlist_.Reread(IdOf(tag))) {
      netlist_.Release(IdOf(tag));
    }
    if (is_node ? netlist_.part(IdOf(tag)).mirrored : netlist_.IsAdopted(tag)) {
      grid_.cells().Mark(cell, kHooked);
    }
  }
  touched_.clear();
}

// The grid has notified all that the source feeds; this only counts the change.
void Tier::FollowSource(NodeId id) {
  const int to = netlist_.OutputOnGrid(netlist_.part(id).cell);
  const int from = std::exchange(netlist_.outputs()[id], to);
  if (from == to) return;
  for (const Listener& listener : planner_.surveyor().SurveyFed(id).listeners) {
    for (const Listener::Input& input : listener.inputs) {
      if (input.fed())
        netlist_.AddSilently(input.LinkFor(from - input.distance, to - input.distance));
    }
  }
}

// Tries to compile a block that ran on the grid, less and less often, so that
// the parts of a machine that keep moving stay there.
void Tier::NoteGridRun(NodeId id) {
  const uint16_t runs = ++netlist_.part(id).grid_runs;
  const bool promoted = (std::has_single_bit(runs) || runs % 256 == 0) && planner_.Promote(id);
  if (!promoted || runs > 2) ++grid_work_;
  machine_.MakeRoom();
}

void Tier::CheckHealth() {
  const size_t parts = netlist_.node_count() + netlist_.wire_count();
  const size_t words = netlist_.pool_words() + planner_.store().size();
  const size_t new_cells = grid_.cells().id_limit() - cells_at_start_;
  if (words > limits_.garbage_words + limits_.words_a_part * parts ||
      new_cells > std::max<size_t>(cells_at_start_, 1U << 20)) {
    health_ = Health::kCluttered;
  }
  if (grid_work_ < limits_.trial_work) return;
  if (compiled_ticks() - compiled_before_ < grid_work_) health_ = Health::kIdle;
  compiled_before_ = compiled_ticks();
  grid_work_ = 0;
}

void Tier::Schedule(CellId cell, Block block, int delay, int priority) {
  if (IsPending(cell, block)) return;  // SCHED-2.
  const NodeId id = netlist_.MakeNode(cell, block);
  machine_.MakeRoom();
  machine_.Book(id, delay, priority);
}

bool Tier::IsPending(CellId cell, Block block) {
  const NodeId id = netlist_.FindNode(cell, block);
  const int bookings = netlist_.StatusOf(id).bookings;
  return bookings > 1 || (bookings == 1 && !machine_.IsAboutToRun(id));
}

bool Tier::IsAboutToRun(CellId cell, Block block) {
  const NodeId id = netlist_.FindNode(cell, block);
  return netlist_.StatusOf(id).bookings > 0 && machine_.IsAboutToRun(id);
}

void Tier::AddTorchRecord(CellId cell) {
  const Tag tag = netlist_.TagAt(cell);
  const NodeId torch = IsWireTag(tag) ? kNoNode : IdOf(tag);
  machine_.RecordOutage(torch, netlist_.torches().PageOf(cell));
}

int Tier::CountTorchRecords(CellId cell) {
  return netlist_.torches().Count(netlist_.torches().PageOf(cell), now());
}

void Tier::ShowWhatItFeeds(NodeId source) {
  if (!netlist_.part(source).mirrored) return;
  netlist_.ShowNode(source);
  const Reach& reach = planner_.surveyor().SurveyFed(source);
  netlist_.ShowNets(reach.wires);
  for (const Listener& listener : reach.listeners) netlist_.ShowNode(listener.node);
}

void Tier::Show() {
  machine_.FlushUses();
  machine_.ReadLog();
  if (std::vector<NodeId>* const runs = machine_.runs()) {
    std::ranges::sort(*runs);
    runs->erase(std::unique(runs->begin(), runs->end()), runs->end());
    netlist_.BeginShowing();
    for (const NodeId run : *runs) {
      for (const NodeId id : machine_.MembersOf(run)) ShowWhatItFeeds(id);
    }
  } else {
    netlist_.ShowAll();
  }
  machine_.ForgetRuns();
}

void Tier::Describe(Activity& activity) {
  const Cells& cells = grid_.cells();
  machine_.agenda().List(entries_);
  for (const Agenda::Entry& entry : entries_) {
    const auto delay = static_cast<int>(entry.due - now());
    for (const NodeId id : machine_.MembersOf(entry.node)) {
      const Part& part = netlist_.part(id);
      activity.pending.push_back({cells.PosOf(part.cell), part.block, delay, entry.priority});
    }
  }
  netlist_.torches().ForEachRecord(now(), [&](CellId cell, int age) {
    activity.torch_history.push_back({cells.PosOf(cell), age});
  });
  std::ranges::sort(activity.torch_history);
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
