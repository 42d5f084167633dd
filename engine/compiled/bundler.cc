#include "engine/compiled/bundler.h"

#include <algorithm>
#include <utility>

namespace redstep::engine::REDSTEP_BUILD::compiled {

void Bundler::Form(Agenda& agenda) {
  const auto nodes = static_cast<NodeId>(netlist_.node_count());
  ranks_.assign(nodes, {});
  twins_.Begin(agenda);
  for (NodeId id = 0; id < nodes; ++id) Classify(id);
  // Drivers before their listeners, so that twins' listeners can be twins. Rings are left for last.
  for (NodeId id = 0; id < nodes; ++id) {
    if (!twins_.IsOnOffer(id) || !ranks_[id].has_fixed_driver) Descend(id);
  }
  for (NodeId id = 0; id < nodes; ++id) {
    if (twins_.IsOnOffer(id)) Descend(id);
  }
  if (!formed()) return;

  std::vector<bool> is_covered(nodes);
  for (const Bundle& bundle : bundles_) {
    is_covered[bundle.driver] = is_covered[members_[bundle.first]] = true;
  }
  store_before_ = planner_.store().size();
  for (NodeId id = 0; id < nodes; ++id) {
    if (is_covered[id]) Cover(id);
  }
  store_after_ = planner_.store().size();
  for (const Agenda::Entry& entry : agenda.TakeAll()) {
    if (!netlist_.Follows(entry.node)) agenda.Book(entry);
  }
  planner_.ReadRivalsAtLeaders();
}

std::span<const NodeId> Bundler::MembersOf(const NodeId& id, Edge edge) const {
  if (!Leads(id)) return {&id, 1};
  const Bundle& bundle = bundles_[ranks_[id].bundle];
  return {&members_[bundle.first + size_t{edge} * bundle.size], bundle.size};
}

// No words if it is not the same every time.
StoredList Bundler::OwnList(NodeId id, Edge edge) {
  const Rank& rank = ranks_[id];
  const Variant fall = netlist_.KindOf(id) == Kind::kTorch ? kRiseAndBook : kFall;  // kNearBurnout.
  const ListSlot slot =
      planner_.store()[rank.plan + ((edge == kUp ? kRise : fall) & rank.plan_mask)];
  return CodeOf(slot) <= kLongList ? planner_.store().ListAt(slot) : StoredList{};
}

void Bundler::Classify(NodeId id) {
  if (!netlist_.part(id).adopted) return;
  if (netlist_.node(id).slots == ListStore::kUnplannedSlots) planner_.Plan(id);
  const Node& node = netlist_.node(id);
  if (node.variant_mask > kRiseAndBook) return;
  ranks_[id].plan = node.slots;
  ranks_[id].plan_mask = node.variant_mask;
  const StoredList list = OwnList(id, kUp);
  const bool orders_on_demand = list.count > 0 && list.At(0).node() == kNoNode;
  if (list.words == nullptr || OwnList(id, kDown).words == nullptr || orders_on_demand) {
    ranks_[id].plan = 0;
    return;
  }
  for (uint32_t index = 0; index < list.count; ++index) {
    const NodeId listener = list.At(index).node();
    ranks_[listener].has_fixed_driver |= listener != id;
  }
  twins_.Offer(id);
}

// Fills lists_ with what a bundle or lone node sends.
void Bundler::JoinLists(NodeId leader) {
  for (const Edge edge : kEdges) {
    lists_[edge].clear();
    for (const NodeId id : MembersOf(leader, edge)) {
      const StoredList list = OwnList(id, edge);
      for (uint32_t index = 0; index < list.count; ++index) lists_[edge].push_back(list.At(index));
    }
  }
}

void Bundler::Descend(NodeId root) {
  if (ranks_[root].plan == 0 || ranks_[root].visited) return;
  twins_.Withdraw(root);
  waiting_.assign(1, root);
  while (!waiting_.empty()) {
    const NodeId driver = waiting_.back();
    waiting_.pop_back();
    ranks_[driver].visited = true;
    JoinLists(driver);
    twins_.Partition(driver, lists_, [&](const TwinFinder::Group& group) {
      const NodeId leader = group[kUp][0];
      waiting_.push_back(leader);
      if (group[kUp].size() == 1) return;
      ranks_[leader].bundle = static_cast<uint32_t>(bundles_.size());
      bundles_.push_back({driver, static_cast<uint32_t>(members_.size()),
                          static_cast<uint8_t>(group[kUp].size())});
      for (const Edge edge : kEdges) members_.append_range(group[edge]);
      for (const NodeId id : group[kUp]) {
        netlist_.SetLeader(id, leader);
        ranks_[id].visited = true;
      }
      follower_count_ += group[kUp].size() - 1;
    });
  }
}

bool Bundler::IsCovered(NodeId id) const {
  return formed() && id < ranks_.size() && ranks_[id].cover == netlist_.node(id).slots;
}

// Gives a leader, or a driver of followers, new slots and lists.
void Bundler::Cover(NodeId driver) {
  JoinLists(driver);
  for (std::vector<Link>& list : lists_) {
    std::erase_if(list, [&](Link link) { return netlist_.Follows(link.node()); });
  }
  const Kind kind = netlist_.KindOf(driver);
  ListStore& store = planner_.store();
  Node& node = netlist_.node(driver);
  const bool is_one_list = lists_[kUp] == lists_[kDown];
  if (ranks_[driver].plan_mask == 0) {
    // Comparators in two orders give 0 or one other level, so the new output tells the edge.
    node.variant_mask = is_one_list ? 0 : 0xf;
    node.slots = ranks_[driver].cover = store.Allocate(node.variant_mask + 1);
    const ListSlot fall = store.AddList(lists_[kDown]);
    const ListSlot rise = is_one_list ? fall : store.AddList(lists_[kUp]);
    std::fill_n(&store[node.slots], node.variant_mask + 1, rise);
    store[node.slots] = fall;
    return;
  }
  const bool is_near_burnout = CodeOf(store[node.slots + kFall]) == kNearBurnout;
  node.slots = ranks_[driver].cover = store.AddBinaryPlan(driver, kind, lists_[kUp], lists_[kDown]);
  if (is_near_burnout) store[node.slots + kFall] = MakeSlot(0, kNearBurnout);
  // After a short pulse, repeaters fall in the order in which they rose (REP-3).
  if (kind == Kind::kRepeater && !Seeded(Fault::kBundleIgnoresShortPulse) &&
      !std::ranges::equal(MembersOf(driver, kUp), MembersOf(driver, kDown))) {
    store[node.slots + kRiseAndBook] = MakeSlot(0, kSplitsBundle);
  }
}

void Bundler::Uncover(NodeId driver) {
  if (!IsCovered(driver)) return;
  ListStore& store = planner_.store();
  Node& node = netlist_.node(driver);
  if (netlist_.KindOf(driver) == Kind::kTorch &&
      CodeOf(store[node.slots + kFall]) == kNearBurnout) {
    for (const NodeId id : MembersOf(driver))
      store[ranks_[id].plan + kFall] = MakeSlot(0, kNearBurnout);
  }
  node.slots = ranks_[driver].plan;
  node.variant_mask = ranks_[driver].plan_mask;
  ranks_[driver].cover = kNotCovered;
}

void Bundler::ChooseAll() {
  for (const Bundle& bundle : bundles_) ChooseIfLeader(members_[bundle.first]);
}

bool Bundler::Choose(NodeId id) {
  id = netlist_.LeaderOf(id);
  if (!IsCovered(id)) return false;
  const auto choose_listeners = [&](NodeId driver) {
    JoinLists(driver);
    for (const Link link : lists_[kUp]) ChooseIfLeader(link.node());
  };
  above_chosen_ = Leads(id) ? bundles_[ranks_[id].bundle].driver : id;
  if (Leads(id)) {
    ChooseIfLeader(id);
  } else {
    choose_listeners(id);
  }
  for (size_t next = 0; next < chosen_.size(); ++next) choose_listeners(chosen_[next]);
  return !chosen_.empty();
}

void Bundler::ChooseIfLeader(NodeId id) {
  if (Leads(id) && !std::exchange(bundles_[ranks_[id].bundle].chosen, true)) chosen_.push_back(id);
}

void Bundler::Separate(std::vector<NodeId>& separated) {
  for (const NodeId leader : chosen_) Uncover(leader);
  for (const NodeId leader : chosen_) {
    const std::span<const NodeId> members = MembersOf(leader);
    for (const NodeId id : members) {
      netlist_.CatchUp(id);
      netlist_.SetLeader(id, id);
    }
    separated.append_range(members);
    follower_count_ -= members.size() - 1;
    ranks_[leader].bundle = kAlone;
  }
  for (const NodeId leader : chosen_) planner_.ReadRivalsAgain(leader);
  chosen_.clear();

  ListStore& store = planner_.store();
  const bool covers_come_last = store.size() == store_after_;
  if (follower_count_ > 0) {
    Cover(above_chosen_);
    if (covers_come_last) store_after_ = store.size();
    return;
  }
  for (const Bundle& bundle : bundles_) Uncover(bundle.driver);
  if (covers_come_last) store.Truncate(store_before_);
  bundles_.clear();
  members_.clear();
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
