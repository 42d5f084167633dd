#include "engine/compiled/machine.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/compiled/bytes.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {
namespace {

// Copies a stored list in whole blocks, and adds the tick's two outputs to each link.
[[gnu::always_inline]] inline void CopyList(StoredList list, const TickRule& rule, Link* to) {
  constexpr auto kOutputs = std::bit_cast<uint64_t>(Link{.from = 0xff, .to = 0xff});
  const Bytes outputs = Twice(std::bit_cast<uint64_t>(rule) & kOutputs);
  const auto copy_block = [&](size_t first) {
#pragma GCC unroll 8
    for (size_t link = 0; link < kBlockLinks; link += sizeof(Bytes) / sizeof(Link)) {
      StoreBytes(to + first + link, LoadBytes(list.words + 2 * (first + link)) + outputs);
    }
  };
  copy_block(0);
  for (size_t first = kBlockLinks; first < list.count; first += kBlockLinks) copy_block(first);
}

[[gnu::always_inline]] inline void TakeTurn(Node& node, const TickRule& rule, uint32_t turn) {
  node.key_before_tick = node.key;
  node.key = rule.key;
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
      wide_(limits.wide_vectors && HasWideVectors()),
      outages_(8 * limits.batch),
      next_bundling_(limits.bundling_ticks_a_node * limits.layout_nodes) {
  MakeRoom();
  MakeRoomForLinks(0);
}

// Leaves room for a batch of usual lists after this many links.
void Machine::MakeRoomForLinks(size_t count) {
  const size_t room = count + (limits_.batch + 1) * kUsualList;
  if (links_.size() >= room) return;
  links_.resize(room);
  bookings_.resize(room + 2 * Agenda::kBlock);
}

void Machine::MakeRoom() {
  const size_t nodes = netlist_.node_count();
  agenda_.Reserve(nodes);
  const size_t entries = std::min<size_t>(nodes, limits_.run_list) + limits_.batch + Agenda::kBlock;
  if (run_list_.size() < entries) run_list_.resize(entries);
}

// Stops at an entry that needs more.
void Machine::EvaluateUsualLists(uint32_t end) {
  Node* const nodes = netlist_.nodes();
  uint8_t* const outputs = netlist_.outputs();
  const TickRule* const rules = automaton_.tick_rules();
  const uint32_t* const words = planner_.store().words();
  const NodeId* entry = run_list_.data() + cursor_;
  const NodeId* const last = run_list_.data() + end;
  Link* link = links_.data() + link_count_;
  Outage* outage = outages_.data() + outage_count_;
  const Outage time = Outage{static_cast<uint32_t>(now())} << 32;
  uint32_t turn = serial_ + link_count_;
  uint32_t followers = 0;
  for (; entry != last; ++entry) {
    const NodeId id = *entry;
    Node& node = nodes[id];
    const TickRule& rule = rules[node.key];
    const ListSlot slot = words[node.slots + (rule.variant & node.variant_mask)];
    uint32_t count = CodeOf(slot);
    if (count <= kShortList) [[likely]] {
      CopyList({words + PlaceOf(slot), count}, rule, link);
    } else {
      StoredList list;
      if (count == kMemoised) {
        list = planner_.RecallQuickly(words, outputs, PlaceOf(slot), rule.variant);
      } else if (count == kLongList) {
        list = planner_.store().ListAt(slot);
      }
      if (list.words == nullptr || list.count > kUsualList) break;
      CopyList(list, rule, link);
      count = list.count;
    }
    if (Seeded(Fault::kStrengthChangeSilent) && rule.from != 0 && rule.to != 0) {
      for (Link& sent : std::span(link, count)) sent.silent = 1;
    }
    TakeTurn(node, rule, turn);
    turn += count;
    link += count;
    *outage = time | id;
    outage += rule.extinguishes;
    outputs[id] = rule.output;
    followers += FollowersOf(node);
  }
  compiled_ticks_ += followers;
  cursor_ = static_cast<uint32_t>(entry - run_list_.data());
  link_count_ = turn - serial_;
  outage_count_ = static_cast<uint32_t>(outage - outages_.data());
}

// In a large build these let a batch wait for all its memory at once.
inline void Machine::PrefetchLists(uint32_t end) {
  const uint32_t* const words = planner_.store().words();
  for (uint32_t place = cursor_; place < end; ++place) {
    const uint32_t* const slots = words + netlist_.node(run_list_[place]).slots;
    __builtin_prefetch(slots);
    __builtin_prefetch(slots + 16);
  }
}

inline void Machine::PrefetchListeners() {
  const Node* const nodes = netlist_.nodes();
  for (const Link& link : std::span(links_).first(link_count_))
    __builtin_prefetch(nodes + link.node);
}

// Any kind of slot. False if the batch must end before this entry.
bool Machine::EvaluateOne(bool is_first) {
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
  const StoredList list = CodeOf(slot) == kMemoised   ? planner_.Recall(id, PlaceOf(slot), rule)
                          : CodeOf(slot) == kUntraced ? planner_.TraceVariant(id, rule)
                                                      : store.ListAt(slot);
  MakeRoomForLinks(link_count_ + list.count);
  CopyList(list, rule, &links_[link_count_]);
  netlist_.outputs()[id] = rule.output;
  TakeTurn(node, rule, serial_ + link_count_);
  link_count_ += list.count;
  outages_[outage_count_] = Outage{static_cast<uint32_t>(now())} << 32 | id;
  outage_count_ += rule.extinguishes;
  compiled_ticks_ += FollowersOf(node);
  ++cursor_;
  return true;
}

// Stops at a link that needs care, and has then left it undone.
uint32_t Machine::DeliverUsualLinks(uint32_t first) {
  Node* const nodes = netlist_.nodes();
  const uint8_t* const wanted = automaton_.wanted();
  const LinkRule* const rules = automaton_.link_rules();
  Agenda::Booking* const bookings = bookings_.data();
  const Link* const links = links_.data();
  const uint32_t serial = serial_;
  size_t index = first;
  for (const size_t count = link_count_; index < count; ++index) {
    const Link& link = links[index];
    const NodeId id = link.node;
    Node& node = nodes[id];
    if (node.turn > serial + static_cast<uint32_t>(index)) [[unlikely]] {
      break;
    }
    const Histogram change = kWeights[link.to] - kWeights[link.from];
    node.inputs[link.port] += change;
    const LinkRule rule = rules[(node.key & ~kWantedBits) + link.silent * Automaton::kSilentRules +
                                WantedBy(node, wanted)];
    if (rule.needs_care()) [[unlikely]] {
      node.inputs[link.port] -= change;
      break;
    }
    node.key = rule.key();
    bookings[index] = rule.shifted_queue() | id;
  }
  return static_cast<uint32_t>(index);
}

// Returns whether the run list is done.
inline bool Machine::RunBatches() {
  const bool is_large = netlist_.node_count() > limits_.cached_nodes;
  do {
    if (outage_count_ + limits_.batch >= outages_.size()) CountOutages();
    const uint32_t first = cursor_;
    const uint32_t end = std::min(run_size_, first + limits_.batch);
    link_count_ = dealt_ = 0;
    if (is_large) PrefetchLists(end);
    do {
      EvaluateUsualLists(end);
    } while (cursor_ != end && EvaluateOne(cursor_ == first));
    if (cursor_ == first) return false;

    if (is_large) PrefetchListeners();
    for (uint32_t next = 0; (next = DeliverUsualLinks(next)) < link_count_;) {
      next = DeliverWithCare(next);
    }
    if (wide_) {
      agenda_.DealWide(&bookings_[dealt_], link_count_ - dealt_, serial_ + dealt_,
                       netlist_.queues());
    } else {
      agenda_.Deal(&bookings_[dealt_], link_count_ - dealt_, serial_ + dealt_);
    }
    serial_ += link_count_;
  } while (cursor_ != run_size_);
  return true;
}

inline void Machine::EndRunList() {
  if (profiling_) NoteFirstRuns();
  if (listing_runs_) {
    runs_.insert(runs_.end(), run_list_.begin(), run_list_.begin() + run_size_);
    listing_runs_ = runs_.size() <= netlist_.node_count();
  }
  run_size_ = cursor_ = 0;
}

Machine::Pause Machine::RunUntil(int64_t time) {
  while (now() < time) {
    const bool has_chores = now() + 1 >= next_chores_;
    if (has_chores) DoChores();
    if (compiled_ticks_ >= next_bundling_) Bundle();
    const size_t due = agenda_.CountDue(now() + 1);
    if (due * Bundler::kMostMembers > limits_.run_list && IsOverfull(due)) {
      return Pause::kRunListFull;
    }
    agenda_.AdvanceTime();
    if (has_chores) {
      agenda_.AdmitDistant();
      const int period = Seeded(Fault::kBurnoutCountedLate) ? 2 * kChorePeriod : kChorePeriod;
      next_chores_ = std::min(now() + period, agenda_.NextAdmission());
    }
    if (due == 0) continue;
    agenda_.TakeDue(run_list_.data());
    run_size_ = static_cast<uint32_t>(due);
    compiled_ticks_ += static_cast<int64_t>(due);
    if (RunBatches()) {
      EndRunList();
    } else if (!Unbundle() || Resume() != Pause::kNone) {
      return Pause::kGridEntry;
    }
  }
  return Pause::kNone;
}

// SCHED-6 counts followers too.
bool Machine::IsOverfull(size_t due) {
  if (bundler_.formed() && due + bundler_.followers().size() > limits_.run_list) {
    agenda_.ForEachDue(now() + 1, [&](NodeId id) { due += FollowersOf(netlist_.node(id)); });
  }
  return due > limits_.run_list;
}

int64_t Machine::BundlingCost() const {
  return static_cast<int64_t>(limits_.bundling_ticks_a_node * netlist_.node_count());
}

// They are formed afresh now and then, because order proofs make more lists fixed.
void Machine::Bundle() {
  constexpr int64_t kGrowth = 16;
  Unbundle();
  CountOutages();
  bundler_.Form();
  bundled_at_ = compiled_ticks_;
  next_bundling_ = kGrowth * (compiled_ticks_ + BundlingCost()) + 1;
}

bool Machine::Unbundle() {
  constexpr int64_t kMostPatience = 1024;
  const bool formed = bundler_.formed();
  if (formed) {
    const bool paid = compiled_ticks_ - bundled_at_ >= BundlingCost();
    bundling_patience_ = paid ? 1 : std::min(2 * bundling_patience_, kMostPatience);
    CountOutages();
    const auto with_followers = [&](std::span<const NodeId> leaders, std::vector<NodeId>& all) {
      for (const NodeId leader : leaders) {
        for (NodeId id = leader; id != kNoNode; id = bundler_.Next(id)) all.push_back(id);
      }
    };
    if (listing_runs_) with_followers(std::exchange(runs_, {}), runs_);
    std::vector<NodeId> run_list;
    with_followers(std::span(run_list_).first(cursor_), run_list);
    const auto done = static_cast<uint32_t>(run_list.size());
    with_followers(std::span(run_list_).first(run_size_).subspan(cursor_), run_list);
    std::ranges::copy(run_list, run_list_.begin());
    compiled_ticks_ += static_cast<int64_t>(run_list.size() - done - (run_size_ - cursor_));
    run_size_ = static_cast<uint32_t>(run_list.size());
    cursor_ = done;
    placed_at_ = -1;
    bundler_.Dissolve();
  }
  next_bundling_ = compiled_ticks_ + bundling_patience_ * BundlingCost();
  return formed;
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

// Returns the index of the next link.
uint32_t Machine::DeliverWithCare(uint32_t index) {
  const Link link = links_[index];
  bookings_[index] = 0;
  if (link.node == kNoNode) {
    bookings_[index + 1] = 0;
    CheckOrder(index);
    return index + 2;
  }
  Deliver(link, index);
  return index + 1;
}

void Machine::Deliver(Link link, uint32_t index) {
  const NodeId id = netlist_.AddSilently(link);
  if (link.silent == 0) Notify(id, index);
}

// Order on demand. The list before `index` has been delivered in no special
// order, and the link after it names its driver and length. If two listeners
// booked in one queue, their links are taken back and sent in the traced order.
void Machine::CheckOrder(uint32_t index) {
  const Link sender = links_[index + 1];
  const uint32_t first = index - sender.port;
  uint64_t taken = 0;
  uint64_t contested = 0;
  for (uint32_t place = first; place < index; ++place) {
    const uint64_t queue = uint64_t{1} << (bookings_[place] >> kQueueShift);
    contested |= taken & queue;
    taken |= queue;
  }
  contested &= ~uint64_t{1};
  if (contested == 0 || Seeded(Fault::kOrderNeverChecked)) return;

  recalled_.clear();
  for (uint32_t place = first; place < index; ++place) {
    if ((contested >> (bookings_[place] >> kQueueShift) & 1) == 0) continue;
    Link link = links_[place];
    std::swap(link.from, link.to);
    netlist_.AddBookings(netlist_.AddSilently(link), -1);
    bookings_[place] = 0;
    recalled_.push_back(link.node);
  }
  // Rivals that were evaluated ahead of their turn have not changed yet.
  const auto show_later_outputs = [&](Key Node::* key) {
    for (uint32_t place = cursor_ - 1; run_list_[place] != sender.node; --place) {
      const NodeId id = run_list_[place];
      netlist_.outputs()[id] = automaton_.Decode(netlist_.node(id).*key).output;
    }
  };
  const TickRule rule = automaton_.tick_rules()[netlist_.node(sender.node).key_before_tick];
  show_later_outputs(&Node::key_before_tick);
  const StoredList list = planner_.RecallInOrder(sender.node, rule);
  show_later_outputs(&Node::key);
  for (uint32_t place = 0; place < list.count; ++place) {
    Link link = list.At(place);
    if (std::ranges::find(recalled_, link.node) == recalled_.end()) continue;
    link.from += rule.from;
    link.to += rule.to;
    Deliver(link, index);
  }
}

void Machine::Notify(NodeId id, uint32_t index) {
  Node& node = netlist_.node(id);
  const uint8_t wanted = WantedBy(node, automaton_.wanted());
  if (node.turn > serial_ + index) {
    if (KeepsItsCourse(id, wanted)) return;
    UndoFrom(id);
  }
  const Key key = WithWanted(node.key, wanted);
  const LinkRule rule = automaton_.link_rules()[key];
  node.key = rule.key();
  const auto book = [&](uint32_t shifted_queue) {
    if (bookings_[index] > Agenda::kNodeMask) {  // One link can stand for several.
      agenda_.Deal(&bookings_[dealt_], index + 1 - dealt_, serial_ + dealt_);
      dealt_ = index;
    }
    bookings_[index] = shifted_queue | id;
  };
  if (!rule.needs_care()) {
    if (rule.shifted_queue() != 0) book(rule.shifted_queue());
  } else if (rule.key() != key) {
    for (const uint32_t tie : netlist_.TiesOf(id)) {
      if (RoleOfTie(tie) == kWatcher) Notify(IdOf(TagOfTie(tie)), index);
    }
  } else if (IsAboutToRun(id)) {
    netlist_.AddBookings(id, 1);
    book(QueueOf(automaton_.KindOf(key) == Kind::kLamp ? 4 : 2, 0) << kQueueShift);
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
    compiled_ticks_ -= FollowersOf(node);
    node.key = node.key_before_tick;
    netlist_.outputs()[undone] = automaton_.Decode(node.key).output;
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

// Between ticks.
void Machine::DoChores() {
  CountOutages();
  if (serial_ > limits_.serial) RestartSerials();
  if (compiled_ticks_ >= next_layout_) TendLayout();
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

inline void Machine::RecordOutageAt(NodeId torch, TorchLedger::Page page, int64_t time) {
  uint64_t records = netlist_.torches().Record(page, time);
#pragma GCC unroll 8
  for (int record = 1; record < kNearBurnoutRecords; ++record) records &= records - 1;
  if (records == 0) return;
  const Node& node = netlist_.node(torch);
  if (node.variant_mask != 0) planner_.store()[node.slots + kFall] = MakeSlot(0, kNearBurnout);
}

void Machine::RecordOutage(NodeId torch, TorchLedger::Page page) {
  RecordOutageAt(torch, page, now());
}

void Machine::CountOutages() {
  for (const Outage outage : std::span(outages_).first(outage_count_)) {
    const auto torch = static_cast<NodeId>(outage);
    const auto age = static_cast<uint32_t>(now() - static_cast<int64_t>(outage >> 32));
    RecordOutageAt(torch, TorchPage(netlist_.node(torch)), now() - age);
  }
  outage_count_ = 0;
}

// A torch that is about to burn out goes to the grid.
bool Machine::ClearOfBurnout(NodeId torch) {
  CountOutages();
  const int records = netlist_.torches().Count(TorchPage(netlist_.node(torch)), now());
  if (records + 1 >= kBurnoutRecords) {
    if (!bundler_.formed()) netlist_.Release(torch);  // Else it is asked again.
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
