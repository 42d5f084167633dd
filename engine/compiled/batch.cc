// The machine's loops, compiled for each instruction set. What is rare is in care.cc.

#include <algorithm>
#include <bit>

#include "engine/compiled/instructions.h"
#include "engine/compiled/machine.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {
namespace {

// Only Fault::kStrengthChangeSilent sets it.
constexpr uint32_t kSilenced = 1;
constexpr uint32_t kNotUsual = ~0U;
// In a large build, memory is asked for this many entries or links before it is needed.
constexpr size_t kLookAhead = 12;

// Copies a stored list in whole blocks, and adds the tick's two outputs to each link.
template <typename Instructions>
void CopyList(StoredList list, const TickRule& rule, Link* to) {
  size_t first = 0;
  do {
    Instructions::CopyBlock(list.words + 2 * first, rule.shift, to + first);
    first += kBlockLinks;
  } while (first < list.count);
}

}  // namespace

// A list that is long or memoised. Returns its length, or kNotUsual.
template <typename Instructions>
uint32_t Machine::CopyUsualList(ListSlot slot, const TickRule* rule, Link* to) {
  StoredList list;
  if (CodeOf(slot) == kMemoised) {
    list = planner_.RecallByFloor(PlaceOf(slot), *rule);
  } else if (CodeOf(slot) <= kLongList) {
    list = planner_.store().ListAt(slot);
  }
  if (list.words == nullptr || list.count > kUsualList) return kNotUsual;
  CopyList<Instructions>(list, *rule, to);
  return list.count;
}

// Stops at an entry that needs more.
template <typename Instructions, bool kIsLarge>
void Machine::EvaluateUsualLists(uint32_t end) {
  Node* const nodes = netlist_.nodes();
  uint8_t* const outputs = netlist_.outputs();
  const TickRule* const rules = automaton_.tick_rules();
  const uint32_t* const words = planner_.store().words();
  const NodeId* const entries = run_list_.data();
  Run* const runs = log_.data();
  const Run stamp = RunOf(0, now());
  const size_t run_size = run_size_;
  size_t place = cursor_;
  Link* link = links_.data() + link_count_;
  uint32_t turn = serial_ + link_count_;
  for (; place != end; ++place) {
    if (kIsLarge && place + kLookAhead < run_size) {
      __builtin_prefetch(&nodes[entries[place + 2 * kLookAhead]]);
      const uint32_t* const later = words + nodes[entries[place + kLookAhead]].slots;
      __builtin_prefetch(later);
      __builtin_prefetch(later + 16);
    }
    const size_t id = entries[place];
    Node& node = nodes[id];
    runs[place] = stamp + node.key();
    const TickRule& rule = rules[node.key()];
    ListSlot slot = words[node.slots + (uint32_t{rule.variant} & node.variant_mask)];
    size_t count = CodeOf(slot);
    if (count <= kBlockLinks) [[likely]] {
      Instructions::CopyBlock(words + PlaceOf(slot), rule.shift, link);
    } else {
      if (count == kIndexed)
        slot = planner_.RecallByIndex(words + PlaceOf(slot), outputs, rule.variant);
      count = CodeOf(slot);
      if (count <= kShortList) {
        Instructions::CopyBlock(words + PlaceOf(slot), rule.shift, link);
        Instructions::CopyBlock(words + PlaceOf(slot) + 2 * kBlockLinks, rule.shift,
                                link + kBlockLinks);
      } else {
        count = Instructions::Run(
            [](Machine* machine, auto... list) {
              return machine->CopyUsualList<Instructions>(list...);
            },
            this, slot, &rule, link);
        if (count == kNotUsual) break;
      }
    }
    if (Seeded(Fault::kStrengthChangeSilent) && rule.from() != 0 && rule.to() != 0) {
      for (Link& sent : std::span(link, count)) sent.change |= sent.paired() ? 0 : kSilenced;
    }
    node.state = rule.state;
    node.turn = turn;
    turn += count;
    link += count;
    outputs[id] = rule.output;
  }
  cursor_ = static_cast<uint32_t>(place);
  link_count_ = turn - serial_;
}

// For a bundle that cannot tick as one, or a torch that is about to burn out. Returns
// whether the entry at the cursor may still run compiled.
bool Machine::SetAside(NodeId id) {
  if (!bundler_.Leads(id)) {
    netlist_.Release(id);
    return false;
  }
  for (const NodeId member : bundler_.MembersOf(id)) netlist_.part(member).needs_one_order = true;
  SplitAround(id);
  return true;
}

// Any kind of slot. False if the batch must end before this entry.
bool Machine::EvaluateOne(bool is_first) {
  const NodeId id = run_list_[cursor_];
  Node& node = netlist_.node(id);
  const TickRule& rule = automaton_.tick_rules()[node.key()];
  ListStore& store = planner_.store();
  ListSlot slot = store[node.slots + (rule.variant & node.variant_mask)];
  if (CodeOf(slot) >= kNearBurnout) [[unlikely]] {
    if (CodeOf(slot) == kUnplanned) {
      planner_.Plan(id);
      return true;
    }
    if (CodeOf(slot) == kRunsOnGrid || !is_first) return false;
    if (CodeOf(slot) == kSplitsBundle || !ClearOfBurnout(id)) return SetAside(id);
    slot = store[node.slots + kRiseAndBook];
  }
  if (CodeOf(slot) == kUntraced) {
    planner_.Trace(id, rule);
    return true;
  }
  const StoredList list =
      CodeOf(slot) <= kLongList ? store.ListAt(slot) : planner_.Recall(id, rule);
  MakeRoomForLinks(link_count_ + list.count);
  CopyList<BaseInstructions>(list, rule, &links_[link_count_]);
  netlist_.outputs()[id] = rule.output;
  log_[cursor_++] = RunOf(node.key(), now());
  node.state = rule.state;
  node.turn = serial_ + link_count_;
  link_count_ += list.count;
  return true;
}

// Stops at a link that needs care, and has then left it undone.
template <typename Instructions, bool kIsLarge>
uint32_t Machine::DeliverUsualLinks(uint32_t first, uint32_t end) {
  char* const nodes = reinterpret_cast<char*>(netlist_.nodes());
  const auto target_of = [nodes](const Link& link) {
    return reinterpret_cast<Node*>(nodes + link.target);
  };
  const uint8_t* const wanted = automaton_.wanted();
  const LinkRule* const rules = automaton_.link_rules();
  Agenda::Booking* booked = agenda_.end();
  // Once all have been evaluated, the test of `turn` finds those that are about to run.
  const LinkRule::Care least_care =
      cursor_ == run_size_ ? LinkRule::kChangeIsWatched : LinkRule::kBooksIfAboutToRun;
  Link* link = links_.data() + first;
  uint32_t serial = serial_ + first;
  for (const Link* const last = links_.data() + end; link < last; ++link, ++serial) {
    if (kIsLarge) __builtin_prefetch(nodes + link[kLookAhead].target);
    if (target_of(*link)->turn > serial) [[unlikely]] {
      if (target_of(*link)->turn != Node::kNeverTicks || link->node() == kNoNode) break;
      Instructions::Run([](Node* funnel, Link* in) { *in = PassThroughFunnel(*funnel, *in); },
                        target_of(*link), link);
      if (target_of(*link)->turn > serial) break;
    }
    Node& node = *target_of(*link);
    if (Seeded(Fault::kStrengthChangeSilent) && (link->change & kSilenced) != 0) {
      Add(node.inputs, {link->target, link->change - kSilenced});
      continue;
    }
    const uint32_t target = link->target;
    Inputs inputs = node.inputs;
    Add(inputs, *link);
    const size_t key = size_t{node.state.row} + wanted[size_t{ZerosOf(inputs)} + node.reading];
    if (rules[key].care >= least_care) [[unlikely]] {
      break;
    }
    node.inputs = inputs;
    node.state = rules[key].state;
    *booked = target * (kQueues / Link::kNodeBytes) + rules[key].queue;
    booked += rules[key].books;
  }
  agenda_.SetEnd(booked);
  return serial - serial_;
}

// An undo can bring `end` nearer.
template <typename Instructions, bool kIsLarge>
void Machine::DeliverLinks(uint32_t first, const uint32_t& end) {
  for (uint32_t next = first;
       (next = DeliverUsualLinks<Instructions, kIsLarge>(next, end)) < end;) {
    if (links_[next].node() == kNoNode) {
      next = Instructions::Run([this, next] { return DeliverAndCheckOrder<Instructions>(next); });
    } else {
      DeliverWithCare(links_[next], next);
      ++next;
    }
  }
}

// Order on demand. Returns the index after the links that were checked.
template <typename Instructions>
uint32_t Machine::DeliverAndCheckOrder(uint32_t check) {
  const uint32_t end = check + 1 + LinksToCheck(links_[check]);
  Agenda::Booking* const first = agenda_.end();
  DeliverLinks<Instructions, false>(check + 1, end);
  uint64_t taken = 0;
  uint64_t contested = 0;
  for (const Agenda::Booking booking : std::span(first, agenda_.end())) {
    const uint64_t queue = uint64_t{1} << (booking % kQueues);
    contested |= taken & queue;
    taken |= queue;
  }
  if (contested != 0 && !Seeded(Fault::kOrderNeverChecked)) PutInOrder(check, first);
  return end;
}

// Returns whether the run list is done.
template <typename Instructions, bool kIsLarge>
bool Machine::RunBatches() {
  agenda_.ExpectLinks();
  do {
    const uint32_t first = cursor_;
    const uint32_t end = std::min(run_size_, first + limits_.batch);
    link_count_ = 0;
    do {
      EvaluateUsualLists<Instructions, kIsLarge>(end);
    } while (cursor_ != end && EvaluateOne(cursor_ == first));
    if (cursor_ == first) return false;

    DeliverLinks<Instructions, kIsLarge>(0, link_count_);
    serial_ += link_count_;
  } while (cursor_ != run_size_);
  return true;
}

template <typename Instructions, bool kIsLarge>
Machine::Pause Machine::RunTicks(int64_t time) {
  while (true) {
    if (cursor_ != run_size_ && !RunBatches<Instructions, kIsLarge>()) return Pause::kGridEntry;
    if (now() >= time) return Pause::kNone;
    const int64_t next = agenda_.NextStop(time);
    if (next >= next_chores_ || cursor_ >= limits_.log) DoChores(next);
    if (agenda_.size() * TwinFinder::kMostTwins > limits_.run_list && WouldOverfill(next)) {
      // The grid runs only the tick that is too full.
      agenda_.AdvanceTo<BaseInstructions>(next - 1, &run_list_[cursor_]);
      return Pause::kRunListFull;
    }
    const uint32_t due = agenda_.AdvanceTo<Instructions>(next, &run_list_[cursor_]);
    run_size_ += due;
    compiled_ticks_ += due;
  }
}

Machine::Pause Machine::RunUntil(int64_t time) {
  return WithInstructions(instructions_, [&]<typename Instructions>(Instructions) {
    return is_large_
               ? Instructions::Run([this, time] { return RunTicks<Instructions, true>(time); })
               : Instructions::Run([this, time] { return RunTicks<Instructions, false>(time); });
  });
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
