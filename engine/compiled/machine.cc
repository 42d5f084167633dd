#include "engine/compiled/machine.h"

#include <algorithm>
#include <bit>

#include "engine/compiled/bytes.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {
namespace {

constexpr size_t kLinksInBytes = sizeof(Bytes) / sizeof(Link);

// What a tick adds to each stored link.
Bytes OutputsOf(const TickRule& rule) {
  constexpr auto kOutputs = std::bit_cast<uint64_t>(Link{.from = 0xff, .to = 0xff});
  return Twice(std::bit_cast<uint64_t>(rule) & kOutputs);
}

[[gnu::always_inline]] inline void CopyShortList(const uint32_t* words, Bytes outputs, Link* to) {
#pragma GCC unroll 8
  for (size_t link = 0; link < kShortList; link += kLinksInBytes) {
    StoreBytes(to + link, LoadBytes(words + 2 * link) + outputs);
  }
}

[[gnu::always_inline]] inline void TakeTurn(Node& node, const TickRule& rule, uint32_t turn) {
  node.key_before_tick = node.key;
  node.key = rule.key;
  node.output = rule.output;
  node.turn = turn;
}

Key WithWanted(Key key, uint8_t wanted) { return (key & ~kWantedBits) | wanted; }

}  // namespace

Machine::Machine(Netlist& netlist, Planner& planner, const Limits& limits, int64_t now)
    : netlist_(netlist),
      planner_(planner),
      limits_(limits),
      agenda_(now),
      next_chores_(now + 1),
      links_((limits.batch + 1) * kShortList),
      outages_(8 * limits.batch) {
  MakeRoom();
}

void Machine::MakeRoom() {
  const size_t nodes = netlist_.node_count();
  agenda_.Reserve(nodes);
  const size_t entries = std::min<size_t>(nodes, limits_.run_list) + limits_.batch + Agenda::kBlock;
  if (run_list_.size() < entries) run_list_.resize(entries);
}

inline void Machine::EvaluateShortLists(uint32_t end) {
  Node* const nodes = netlist_.nodes();
  const TickRule* const rules = automaton_.tick_rules();
  const uint32_t* const words = planner_.store().words();
  const NodeId* entry = run_list_.data() + cursor_;
  const NodeId* const last = run_list_.data() + end;
  Link* const links = links_.data();
  Outage* outage = outages_.data() + outage_count_;
  const auto time = static_cast<uint32_t>(now());
  const uint32_t serial = serial_;
  size_t count = link_count_;
  for (; entry != last; ++entry) {
    const NodeId id = *entry;
    Node& node = nodes[id];
    const TickRule& rule = rules[node.key];
    const ListSlot slot = words[node.slots + (rule.variant & node.variant_mask)];
    if (CodeOf(slot) > kShortList) [[unlikely]] {
      break;
    }
    CopyShortList(words + PlaceOf(slot), OutputsOf(rule), links + count);
    TakeTurn(node, rule, serial + static_cast<uint32_t>(count));
    count += CodeOf(slot);
    *outage = {id, time};
    outage += rule.extinguishes;
  }
  cursor_ = static_cast<uint32_t>(entry - run_list_.data());
  link_count_ = static_cast<uint32_t>(count);
  outage_count_ = static_cast<uint32_t>(outage - outages_.data());
}

// Any kind of slot. False if the batch must end before this entry.
inline bool Machine::EvaluateOne(bool is_first) {
  const NodeId id = run_list_[cursor_];
  Node& node = netlist_.node(id);
  const TickRule& rule = automaton_.tick_rules()[node.key];
  ListStore& store = planner_.store();
  ListSlot slot = store[node.slots + (rule.variant & node.variant_mask)];
  if (CodeOf(slot) >= kNearBurnout) [[unlikely]] {
    if (CodeOf(slot) == kUnplanned) {
      planner_.Plan(id);
      return true;
    }
    if (CodeOf(slot) == kRunsOnGrid || !is_first || !ClearOfBurnout(id)) return false;
    slot = store[node.slots + kRiseAndBook];
  }
  const StoredList list = CodeOf(slot) == kMemoised   ? planner_.Recall(PlaceOf(slot), rule)
                          : CodeOf(slot) == kUntraced ? planner_.TraceVariant(id, rule)
                                                      : store.ListAt(slot);
  const size_t room = link_count_ + list.count + (limits_.batch + 1) * kShortList;
  if (links_.size() < room) links_.resize(2 * room);
  uint32_t link = 0;
  do {
    CopyShortList(list.words + 2 * link, OutputsOf(rule), &links_[link_count_ + link]);
    link += kShortList;
  } while (link < list.count);
  TakeTurn(node, rule, serial_ + link_count_);
  link_count_ += list.count;
  outages_[outage_count_] = {id, static_cast<uint32_t>(now())};
  outage_count_ += rule.extinguishes;
  ++cursor_;
  return true;
}

inline void Machine::DeliverLinks() {
  Node* const nodes = netlist_.nodes();
  const uint8_t* const wanted = automaton_.wanted();
  const LinkRule* const rules = automaton_.link_rules();
  NodeId** const tails = agenda_.tails();
  const size_t serial_offset = agenda_.serial_offset();
  const int64_t time = now();
  const Link* link = links_.data();
  uint32_t serial = serial_;
  uint32_t end = serial + link_count_;
  for (; serial < end; ++serial, ++link) {
    const NodeId id = link->node;
    Node& node = nodes[id];
    if (node.turn > serial) [[unlikely]] {
      serial = serial_ + DeliverWithCare(serial - serial_);
      link = links_.data() + (serial - serial_);
      end = serial_ + link_count_;
      continue;
    }
    node.inputs[link->port] += kWeights[link->to] - kWeights[link->from];
    const LinkRule& rule = rules[WithWanted(node.key, WantedBy(node, wanted))];
    if (rule.queue == LinkRule::kNeedsCare) [[unlikely]] {
      Notify(id, serial);
      end = serial_ + link_count_;
      continue;
    }
    node.key = rule.key;
    // A link that books nothing writes past the end of a spent queue.
    NodeId*& tail = tails[Agenda::TailIndex(time, rule.queue)];
    NodeId* const entry = tail;
    entry[0] = id;
    entry[serial_offset] = serial;
    tail = entry + rule.books;
  }
  serial_ = end;
}

// Returns whether the run list is done.
[[gnu::always_inline]] inline bool Machine::RunBatches() {
  do {
    if (outage_count_ + limits_.batch >= outages_.size()) CountOutages();
    const uint32_t first = cursor_;
    const uint32_t end = std::min(run_size_, first + limits_.batch);
    link_count_ = 0;
    do {
      EvaluateShortLists(end);
    } while (cursor_ != end && EvaluateOne(cursor_ == first));
    if (cursor_ == first) return false;
    DeliverLinks();
  } while (cursor_ != run_size_);
  return true;
}

inline void Machine::EndRunList() {
  if (listing_runs_) {
    runs_.insert(runs_.end(), run_list_.begin(), run_list_.begin() + run_size_);
    listing_runs_ = runs_.size() <= netlist_.node_count();
  }
  run_size_ = cursor_ = 0;
}

Machine::Pause Machine::RunUntil(int64_t time) {
  while (now() < time) {
    const size_t due = agenda_.CountDue(now() + 1);
    if (due > limits_.run_list) return Pause::kRunListFull;
    if (now() + 1 >= next_chores_) {
      DoChores();
    } else {
      agenda_.AdvanceTime();
    }
    if (due == 0) continue;
    agenda_.TakeDue(run_list_.data());
    run_size_ = static_cast<uint32_t>(due);
    compiled_ticks_ += static_cast<int64_t>(due);
    if (!RunBatches()) return Pause::kGridEntry;
    EndRunList();
  }
  return Pause::kNone;
}

Machine::Pause Machine::Resume() {
  if (cursor_ != run_size_ && !RunBatches()) return Pause::kGridEntry;
  EndRunList();
  return Pause::kNone;
}

NodeId Machine::TakeGridEntry() {
  const NodeId id = run_list_[cursor_++];
  netlist_.AddBookings(id, -1);
  --compiled_ticks_;
  return id;
}

void Machine::RunUses() {
  Resume();
  if (serial_ > limits_.serial) RestartSerials();
}

// Returns the index of the last link that it used up.
uint32_t Machine::DeliverWithCare(uint32_t index) {
  Link link = links_[index];
  if (link.node == kNoNode) {
    netlist_.AddSilently(links_[index + 1]);
    return index + 1;
  }
  netlist_.AddSilently(link);
  const Node& node = netlist_.node(link.node);
  Notify(node.turn == Node::kNeverTicks ? node.slots : link.node, serial_ + index);
  return index;
}

void Machine::Notify(NodeId id, uint32_t serial) {
  Node& node = netlist_.node(id);
  const uint8_t wanted = WantedBy(node, automaton_.wanted());
  if (node.turn > serial) {
    if (KeepsItsCourse(id, wanted)) return;
    UndoFrom(id);
  }
  const Key key = WithWanted(node.key, wanted);
  const LinkRule rule = automaton_.link_rules()[key];
  node.key = rule.key;
  const auto book = [&](int queue) {
    agenda_.Book({now() + queue / 4, queue % 4 - 3, serial, id});
  };
  if (rule.queue != LinkRule::kNeedsCare) {
    if (rule.books != 0) book(rule.queue);
  } else if (rule.key != key) {
    for (const uint32_t tie : netlist_.TiesOf(id)) {
      if (RoleOfTie(tie) == kWatcher) Notify(IdOf(TagOfTie(tie)), serial);
    }
  } else if (IsAboutToRun(id)) {
    netlist_.AddBookings(id, 1);
    book(QueueOf(automaton_.KindOf(key) == Kind::kLamp ? 4 : 2, 0));
  }
}

// For a node evaluated ahead of its turn: whether its tick sends the same list
// with its new inputs. Lamps and observers can book even while about to run.
bool Machine::KeepsItsCourse(NodeId id, uint8_t wanted) {
  Node& node = netlist_.node(id);
  const Kind kind = automaton_.KindOf(node.key);
  if (kind == Kind::kLamp || kind == Kind::kObserver) return false;
  const Key before = WithWanted(node.key_before_tick, wanted);
  const TickRule& taken = automaton_.tick_rules()[node.key_before_tick];
  const TickRule& due = automaton_.tick_rules()[before];
  const bool same =
      Seeded(Fault::kEarlyTickKept) ? due.output == taken.output : due.variant == taken.variant;
  if (!same) return false;
  node.key_before_tick = before;
  node.key = Seeded(Fault::kEarlyTickKept) ? WithWanted(taken.key, wanted) : due.key;
  return true;
}

void Machine::UndoFrom(NodeId id) {
  link_count_ = netlist_.node(id).turn - serial_;
  NodeId undone = kNoNode;
  while (undone != id) {
    undone = run_list_[--cursor_];
    Node& node = netlist_.node(undone);
    outage_count_ -= automaton_.tick_rules()[node.key_before_tick].extinguishes;
    node.key = node.key_before_tick;
    node.output = automaton_.Decode(node.key).output;
    node.turn = 0;
  }
}

bool Machine::IsAboutToRun(NodeId id) {
  if (cursor_ == run_size_) return false;
  if (placed_at_ != now()) {
    placed_at_ = now();
    places_.resize(netlist_.node_count());
    for (uint32_t place = 0; place < run_size_; ++place) places_[run_list_[place]] = place;
  }
  const uint32_t place = id < places_.size() ? places_[id] : 0;
  return place >= cursor_ && place < run_size_ && run_list_[place] == id;
}

void Machine::Book(NodeId id, int delay, int priority) {
  netlist_.AddBookings(id, 1);
  agenda_.Book({now() + delay, priority, serial_++, id});
  next_chores_ = std::min(next_chores_, agenda_.NextAdmission());
}

// Begins a tick.
void Machine::DoChores() {
  CountOutages();
  if (serial_ > limits_.serial) RestartSerials();
  agenda_.AdvanceTime();
  agenda_.AdmitDistant();
  const int period = Seeded(Fault::kBurnoutCountedLate) ? 2 * kChorePeriod : kChorePeriod;
  next_chores_ = std::min(now() + period, agenda_.NextAdmission());
}

void Machine::RestartSerials() {
  serial_ = 0;
  for (Agenda::Entry entry : agenda_.TakeAll()) {
    entry.serial = serial_++;
    agenda_.Book(entry);
  }
  for (Node& node : std::span(netlist_.nodes(), netlist_.node_count())) {
    if (node.turn != Node::kNeverTicks) node.turn = 0;
  }
}

void Machine::CountOutages() {
  for (const Outage& outage : std::span(outages_).first(outage_count_)) {
    const uint32_t age = static_cast<uint32_t>(now()) - outage.time;
    RecordOutage(outage.torch, netlist_.part(outage.torch).torch_page, now() - age);
  }
  outage_count_ = 0;
}

void Machine::RecordOutage(NodeId torch, TorchLedger::Page page, int64_t time) {
  TorchLedger& torches = netlist_.torches();
  torches.Record(page, time);
  if (torches.Count(page, time) < kNearBurnoutRecords) return;
  const Node& node = netlist_.node(torch);
  if (node.variant_mask != 0) planner_.store()[node.slots + kFall] = MakeSlot(0, kNearBurnout);
}

// A torch that is about to burn out goes to the grid.
bool Machine::ClearOfBurnout(NodeId torch) {
  CountOutages();
  const int records = netlist_.torches().Count(netlist_.part(torch).torch_page, now());
  if (records + 1 >= kBurnoutRecords) {
    netlist_.Release(torch);
    return false;
  }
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
