// The links that the machine's loop cannot deliver by its tables alone.

#include <algorithm>

#include "engine/compiled/machine.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// `index` is that of the link in the batch for which this one stands.
void Machine::DeliverWithCare(Link link, uint32_t index) {
  link.change -= link.change % Link::kTo;
  const NodeId id = netlist_.AddSilently(link);
  if (!link.opens_pair()) Notify(id, index);
}

void Machine::Notify(NodeId id, uint32_t index) {
  Node& node = netlist_.node(id);
  const uint8_t wanted = WantedBy(node, automaton_);
  if (node.turn > serial_ + index) {
    uint32_t place = cursor_ - 1;
    while (run_list_[place] != id) --place;
    if (KeepsItsCourse(place, wanted)) return;
    UndoFrom(place);
  }
  const LinkRule rule = automaton_.link_rules()[node.state.row + wanted];
  node.state = rule.state;
  if (rule.books != 0) {
    agenda_.Append(id * kQueues + rule.queue);
  } else if (rule.care == LinkRule::kChangeIsWatched) {
    for (const uint32_t tie : netlist_.TiesOf(id)) {
      if (RoleOfTie(tie) == kWatcher) Notify(IdOf(TagOfTie(tie)), index);
    }
  } else if (rule.care == LinkRule::kBooksIfAboutToRun && IsAboutToRun(id)) {
    Book(id, netlist_.KindOf(id) == Kind::kLamp ? 4 : 2, 0);
  }
}

// For a node evaluated ahead of its turn: whether its tick sends the same list
// with its new inputs. Lamps and observers can book even while about to run.
bool Machine::KeepsItsCourse(uint32_t place, uint8_t wanted) {
  const NodeId id = run_list_[place];
  Node& node = netlist_.node(id);
  const Kind kind = netlist_.KindOf(id);
  if (kind == Kind::kLamp || kind == Kind::kObserver) return false;
  const Key before = WithWanted(KeyOf(log_[place]), wanted);
  const TickRule& taken = automaton_.tick_rules()[KeyOf(log_[place])];
  const TickRule& due = automaton_.tick_rules()[before];
  const bool same =
      Seeded(Fault::kEarlyTickKept) ? due.output == taken.output : due.variant == taken.variant;
  if (!same) return false;
  log_[place] = RunOf(before, now());
  node.state = due.state;
  if (Seeded(Fault::kEarlyTickKept)) node.SetKey(taken.state.row + wanted);
  return true;
}

void Machine::UndoFrom(uint32_t place) {
  link_count_ = netlist_.node(run_list_[place]).turn - serial_;
  while (cursor_ != place) {
    const NodeId undone = run_list_[--cursor_];
    Node& node = netlist_.node(undone);
    node.SetKey(KeyOf(log_[cursor_]));
    netlist_.outputs()[undone] = automaton_.Decode(node.key()).output;
    node.turn = 0;
  }
}

bool Machine::IsAboutToRun(NodeId id) {
  if (cursor_ == run_size_) return false;
  id = netlist_.LeaderOf(id);
  if (placed_at_ != now() || cursor_ < first_placed_) {
    placed_at_ = now();
    first_placed_ = cursor_;
    places_.resize(netlist_.node_count());
    for (uint32_t place = cursor_; place < run_size_; ++place) places_[run_list_[place]] = place;
  }
  const uint32_t place = id < places_.size() ? places_[id] : 0;
  return place >= cursor_ && place < run_size_ && run_list_[place] == id;
}

// Order on demand. The links after `check` have made the bookings from `first` on,
// and two are in one queue. They are taken back, and sent in the traced order.
void Machine::PutInOrder(uint32_t check, Agenda::Booking* first) {
  uint32_t place = cursor_ - 1;
  while (netlist_.node(run_list_[place]).turn > serial_ + check) --place;
  const NodeId sender = run_list_[place];
  const TickRule rule = automaton_.tick_rules()[KeyOf(log_[place])];

  recalled_.clear();
  for (const Agenda::Booking booking : std::span(first, agenda_.end())) {
    recalled_.push_back(booking / kQueues);
    netlist_.AddBookings(recalled_.back(), -1);
  }
  agenda_.SetEnd(first);
  const auto is_recalled = [&](Link link) {
    return std::ranges::find(recalled_, netlist_.InputOf(link)) != recalled_.end();
  };
  const StoredList unordered =
      planner_.store().ListAt(planner_.store()[netlist_.node(sender).slots]);
  for (uint32_t index = 1; index < unordered.count; ++index) {
    const Link link = unordered.At(index).Shifted(rule.from(), rule.to());
    if (is_recalled(link)) netlist_.AddSilently(link.Reversed());
  }

  // Rivals that were evaluated ahead of their turn have not changed yet.
  const std::span later = std::span(run_list_).first(cursor_).subspan(place + 1);
  uint8_t* const outputs = netlist_.outputs();
  for (uint32_t ahead = place + 1; ahead < cursor_; ++ahead) {
    outputs[run_list_[ahead]] = automaton_.Decode(KeyOf(log_[ahead])).output;
  }
  const StoredList ordered = planner_.RecallInOrder(sender, rule);
  for (const NodeId id : later) outputs[id] = netlist_.StatusOf(id).output;
  for (uint32_t index = 0; index < ordered.count; ++index) {
    const Link link = ordered.At(index).Shifted(rule.from(), rule.to());
    if (is_recalled(link)) DeliverWithCare(link, check);
  }
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
