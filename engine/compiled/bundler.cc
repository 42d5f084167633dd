#include "engine/compiled/bundler.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace redstep::engine::REDSTEP_BUILD::compiled {

void Bundler::Form() {
  const auto nodes = static_cast<NodeId>(netlist_.node_count());
  twins_.assign(nodes, {});
  leaders_.resize(nodes);
  std::iota(leaders_.begin(), leaders_.end(), kNoNode);
  for (NodeId id = 0; id < nodes; ++id) Classify(id);
  agenda_.List(entries_);
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    Twin& twin = twins_[entries_[index].node];
    twin.entry = index;
    twin.eligible &= entries_[index].due - agenda_.now() <= Agenda::kLongestQueued;
  }

  // Drivers before their listeners, so that twins' listeners can be twins. Rings are left for last.
  for (NodeId id = 0; id < nodes; ++id) {
    if (!twins_[id].eligible || !twins_[id].has_parent) Descend(id);
  }
  for (NodeId id = 0; id < nodes; ++id) Descend(id);
  if (!formed()) return;

  store_before_ = planner_.store().size();
  for (NodeId id = 0; id < nodes; ++id) {
    if (twins_[id].rewritten) CoverPlan(id);
  }
  store_after_ = planner_.store().size();
  for (const Agenda::Entry& entry : agenda_.TakeAll()) {
    if (leaders_[entry.node] == entry.node) agenda_.Book(entry);
  }
  planner_.ReadRivalsAt(leaders_);
}

void Bundler::Dissolve() {
  for (const Agenda::Entry& entry : agenda_.TakeAll()) {
    for (NodeId id = entry.node; id != kNoNode; id = Next(id)) {
      agenda_.Book({entry.due, entry.priority, entry.serial, id});
    }
  }
  for (const NodeId id : followers_) {
    const NodeId leader = std::exchange(leaders_[id], id);
    Node& from = netlist_.node(leader);
    Node& to = netlist_.node(id);
    to.key = from.key;
    to.inputs[kRear] = from.inputs[kRear];
    netlist_.outputs()[id] = netlist_.outputs()[leader];
    SetFollowers(from, 0);
    if (KindOf(id) == Kind::kTorch) netlist_.torches().Copy(TorchPage(from), TorchPage(to));
  }
  ListStore& store = planner_.store();
  for (const auto [id, slots] : covered_) {
    const uint32_t cover = std::exchange(netlist_.node(id).slots, slots);
    if (KindOf(id) != Kind::kTorch || CodeOf(store[cover + kFall]) != kNearBurnout) continue;
    for (NodeId member = id; member != kNoNode; member = Next(member)) {
      store[netlist_.node(member).slots + kFall] = store[cover + kFall];
    }
  }
  if (store.size() == store_after_) store.Truncate(store_before_);
  planner_.ReadRivalsAt(leaders_);
  followers_.clear();
  covered_.clear();
}

// The slots that hold the lists of a driver that is not analog or has only one.
std::span<const uint8_t> Bundler::VariantsOf(NodeId id) {
  static constexpr std::array<uint8_t, 4> kVariants = {kUnchanged, kFall, kRise, kRiseAndBook};
  const std::span<const uint8_t> all = kVariants;
  if (netlist_.node(id).variant_mask == 0) return all.first(1);
  if (KindOf(id) == Kind::kTorch) return all.last(2);  // See kNearBurnout.
  return all.subspan(1, KindOf(id) == Kind::kRepeater ? 3 : 2);
}

void Bundler::Classify(NodeId id) {
  if (!netlist_.part(id).adopted) return;
  const Node& node = netlist_.node(id);
  // A plan made later would read its rivals at the followers.
  if (node.slots == ListStore::kUnplannedSlots) planner_.Plan(id);
  if (node.variant_mask > kRiseAndBook) return;
  ListStore& store = planner_.store();
  StoredList list;
  for (const uint8_t variant : VariantsOf(id)) {
    if (CodeOf(store[node.slots + variant]) > kLongList) return;
    list = store.ListAt(store[node.slots + variant]);
  }
  const bool orders_on_demand = list.count >= 2 && list.At(list.count - 2).node == kNoNode;
  if (orders_on_demand) return;
  for (uint32_t index = 0; index < list.count; ++index) {
    const NodeId listener = list.At(index).node;
    twins_[listener].has_parent |= listener != id;
  }
  const Kind kind = KindOf(id);
  twins_[id].fixed = true;
  twins_[id].eligible = netlist_.part(id).drivers == 1 &&
                        (kind == Kind::kRepeater || kind == Kind::kTorch || IsComparator(kind));
}

// Fills lists_ with what a bundle or lone node sends, but for REP-3's bookings. Returns how many.
size_t Bundler::JoinLists(NodeId leader) {
  ListStore& store = planner_.store();
  const std::span<const uint8_t> variants = VariantsOf(leader);
  const bool is_repeater = KindOf(leader) == Kind::kRepeater;
  for (size_t which = 0; which < variants.size(); ++which) {
    lists_[which].clear();
    for (NodeId id = leader; id != kNoNode; id = Next(id)) {
      const StoredList list = store.ListAt(store[netlist_.node(id).slots + variants[which]]);
      for (uint32_t index = 0; index < list.count; ++index) {
        const Link link = list.At(index);
        if (!is_repeater || link != BookingOf(id)) lists_[which].push_back(link);
      }
    }
  }
  return variants.size();
}

void Bundler::Descend(NodeId root) {
  if (!twins_[root].fixed || std::exchange(twins_[root].visited, true)) return;
  waiting_.assign(1, root);
  while (!waiting_.empty()) {
    const NodeId driver = waiting_.back();
    waiting_.pop_back();
    BundleListeners(driver);
  }
}

void Bundler::BundleListeners(NodeId driver) {
  const size_t count = JoinLists(driver);
  const auto is_free = [&](Link link) {
    return twins_[link.node].eligible && !twins_[link.node].visited && link.port == kRear;
  };
  // A listener's `next` is the twin that comes after it in its queue in every list so far.
  for (size_t which = 0; which < count; ++which) {
    const std::vector<Link>& list = lists_[which];
    for (auto link = list.begin(); link != list.end(); ++link) {
      if (!is_free(*link)) continue;
      Twin& twin = twins_[link->node];
      twin.lists = twin.lists == which ? twin.lists + 1 : kSpoilt;
      const uint64_t queues = QueuesOfLink(*link);
      const auto after = std::find_if(link + 1, list.end(), [&](Link other) {
        if (Seeded(Fault::kBundleSkipsStranger)) {
          return is_free(other) && AreTwins(driver, *link, other);
        }
        return (QueuesOfLink(other) & queues) != 0;
      });
      const bool pairs = after != list.end() && (which == 0 || twin.next == after->node) &&
                         is_free(*after) && AreTwins(driver, *link, *after);
      twin.next = pairs ? after->node : kNoNode;
    }
  }
  for (const Link link : lists_[0]) {
    if (!is_free(link)) continue;
    Twin& twin = twins_[link.node];
    twin.visited = true;
    const NodeId leader = leaders_[link.node];
    if (leader == link.node) waiting_.push_back(leader);
    const uint32_t followers = FollowersOf(netlist_.node(leader));
    if (twin.lists != count || twins_[twin.next].lists != count || followers + 1 == kMostMembers) {
      twin.next = kNoNode;
    }
    if (twin.next == kNoNode) continue;
    leaders_[twin.next] = leader;
    followers_.push_back(twin.next);
    SetFollowers(netlist_.node(leader), followers + 1);
    twins_[leader].rewritten = twins_[driver].rewritten = true;
  }
}

uint64_t Bundler::QueuesOfLink(Link link) {
  const Node& node = netlist_.node(link.node);
  const bool is_funnel = node.turn == Node::kNeverTicks;
  return QueuesOf(netlist_.StatusOf(is_funnel ? node.slots : link.node).setting);
}

bool Bundler::AreTwins(NodeId driver, Link first, Link second) {
  const Node& a = netlist_.node(first.node);
  const Node& b = netlist_.node(second.node);
  if (a.key != b.key || a.inputs[kRear] != b.inputs[kRear]) return false;
  // The loss on the way matters only to or from a comparator.
  const Status status = netlist_.StatusOf(first.node);
  const bool analog = IsComparator(KindOf(driver)) || IsComparator(status.setting.kind);
  if (analog && (first.from != second.from || first.to != second.to)) return false;
  if (status.setting.kind == Kind::kTorch &&
      !netlist_.torches().AreAlike(TorchPage(a), TorchPage(b), agenda_.now())) {
    return false;
  }
  if (status.bookings == 0) return true;
  const uint32_t entry = twins_[first.node].entry;
  return status.bookings == 1 && twins_[second.node].entry == entry + 1 &&
         entries_[entry].due == entries_[entry + 1].due &&
         entries_[entry].priority == entries_[entry + 1].priority;
}

// Gives a leader, or a driver of followers, new slots and lists.
void Bundler::CoverPlan(NodeId driver) {
  const size_t count = JoinLists(driver);
  const std::span<const uint8_t> variants = VariantsOf(driver);
  const Kind kind = KindOf(driver);
  ListStore& store = planner_.store();
  Node& node = netlist_.node(driver);
  const uint32_t slots = store.Allocate(node.variant_mask + 1);
  store[slots] = MakeSlot(slots, 0);
  for (size_t which = count; which-- > 0;) {
    std::vector<Link>& list = lists_[which];
    std::erase_if(list, [&](Link link) { return leaders_[link.node] != link.node; });
    const bool books = kind == Kind::kRepeater && variants[which] == kRiseAndBook;
    ListSlot slot = 0;
    if (books) {
      list.push_back(BookingOf(driver));
      slot = store.AddList(list);
    } else if (which + 1 == count) {
      slot = store.AddList(list);
    } else {
      // Equal lists are stored once.
      const std::vector<Link>& later = lists_[which + 1];
      slot = store[slots + variants[which + 1]];
      if (!later.empty() && std::ranges::equal(list, std::span(later).first(later.size() - 1))) {
        slot = store.WithoutLast(slot, later);
      } else if (list != later) {
        slot = store.AddList(list);
      }
    }
    store[slots + variants[which]] = slot;
  }
  if (kind == Kind::kTorch) {
    const ListSlot fall = store[node.slots + kFall];
    store[slots + kFall] = CodeOf(fall) == kNearBurnout ? fall : store[slots + kRiseAndBook];
  }
  covered_.push_back({driver, std::exchange(node.slots, slots)});
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
