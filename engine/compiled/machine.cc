#include "engine/compiled/machine.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/compiled/instructions.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

Machine::Machine(Netlist& netlist, Planner& planner, const Limits& limits, int64_t now)
    : netlist_(netlist),
      planner_(planner),
      limits_(limits),
      agenda_(now),
      next_chores_(now + 1),
      instructions_(std::min(limits.widest, WidestInstructionSet())),
      next_bundling_(limits.bundling_ticks_a_node * limits.layout_nodes) {
  netlist.CallBeforeDroppingPlan([this](NodeId id) { SplitAround(id); });
  MakeRoom();
  MakeRoomForLinks(0);
}

// Leaves room for a batch of usual lists after this many links.
void Machine::MakeRoomForLinks(size_t count) {
  const size_t room = count + (limits_.batch + 1) * kUsualList + kShortList;
  if (links_.size() < room) links_.resize(room);
}

void Machine::MakeRoom() {
  const size_t nodes = netlist_.node_count();
  agenda_.Reserve(nodes);
  is_large_ = nodes > limits_.cached_nodes;
  constexpr size_t kOverreach = 64;  // Of sifting, looking ahead and matching.
  const size_t entries =
      std::min<size_t>(nodes, limits_.run_list) + limits_.log + 2 * limits_.batch + kOverreach;
  if (run_list_.size() >= entries) return;
  run_list_.resize(entries);
  log_.resize(entries);
}

void Machine::LimitRuns() {
  listing_runs_ &= runs_.size() <= netlist_.node_count();
  if (!listing_runs_) runs_.clear();
}

NodeId Machine::TakeGridEntry() {
  const NodeId id = run_list_[cursor_];
  log_[cursor_++] = RunOf(0, now());
  netlist_.AddBookings(id, -1);
  --compiled_ticks_;
  return id;
}

void Machine::RunUses() {
  Resume();
  if (cursor_ >= limits_.log) ClearLog();
}

void Machine::Book(NodeId id, int delay, int priority) {
  netlist_.AddBookings(id, 1);
  agenda_.Book({now() + delay, priority, id});
}

// Between ticks, before the one at `next`.
void Machine::DoChores(int64_t next) {
  static_assert(kChorePeriod + 2 < Agenda::kLongestListed);
  next_chores_ = next + (Seeded(Fault::kBurnoutCountedLate) ? 3 * kChorePeriod / 2 : kChorePeriod);
  agenda_.RenewParked();
  ClearLog();
  if (compiled_ticks_ >= next_layout_) TendLayout();
  if (compiled_ticks_ >= next_bundling_) Bundle();
}

void Machine::RestartSerials() {
  serial_ = 0;
  for (Node& node : std::span(netlist_.nodes(), netlist_.node_count())) {
    if (node.turn != Node::kNeverTicks) node.turn = 0;
  }
}

inline void Machine::RecordOutageAt(NodeId torch, TorchLedger::Page page, int64_t time) {
  if (std::popcount(netlist_.torches().Record(page, time)) < kNearBurnoutRecords) [[likely]]
    return;
  const Node& node = netlist_.node(torch);
  if (node.variant_mask != 0) planner_.store()[node.slots + kFall] = MakeSlot(0, kNearBurnout);
}

void Machine::RecordOutage(NodeId torch, TorchLedger::Page page) {
  RecordOutageAt(torch, page, now());
}

template <typename Instructions>
void Machine::RecordOutages() {
  constexpr uint32_t kAtOnce = 32;
  for (uint32_t first = log_read_; first < cursor_; first += kAtOnce) {
    uint64_t matches = Instructions::MatchKeys(&log_[first], automaton_.extinguishing_key());
    matches &= (uint64_t{1} << std::min(cursor_ - first, kAtOnce)) - 1;
    for (; matches != 0; matches &= matches - 1) {
      const uint32_t place = first + std::countr_zero(matches);
      const NodeId torch = run_list_[place];
      RecordOutageAt(torch, TorchPage(netlist_.node(torch)), TimeOf(log_[place]));
    }
  }
}

void Machine::ReadLog() {
  WithInstructions(instructions_, [this]<typename Instructions>(Instructions) {
    Instructions::Run([this] { RecordOutages<Instructions>(); });
  });
  const std::span runs = std::span(run_list_).first(cursor_).subspan(log_read_);
  log_read_ = cursor_;
  if (profiling_) NoteFirstRuns(runs);
  if (!listing_runs_) return;
  runs_.append_range(runs);
  LimitRuns();
}

// Between ticks.
void Machine::ClearLog() {
  ReadLog();
  log_read_ = cursor_ = run_size_ = 0;
  placed_at_ = -1;
  if (serial_ > limits_.serial) RestartSerials();
}

bool Machine::ClearOfBurnout(NodeId torch) {
  ReadLog();
  const int records = netlist_.torches().Count(TorchPage(netlist_.node(torch)), now());
  if (records + 1 >= kBurnoutRecords) return false;
  ListStore& store = planner_.store();
  const uint32_t slots = netlist_.node(torch).slots;
  if (records < kNearBurnoutRecords) store[slots + kFall] = store[slots + kRiseAndBook];
  return true;
}

void Machine::ForgetRuns() {
  runs_.clear();
  listing_runs_ = true;
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
