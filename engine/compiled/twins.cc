#include "engine/compiled/twins.h"

#include <algorithm>
#include <utility>

namespace redstep::engine::REDSTEP_BUILD::compiled {

void TwinFinder::Begin(const Agenda& agenda) {
  now_ = agenda.now();
  candidates_.assign(netlist_.node_count(), {});
  agenda.List(entries_);
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    candidates_[entries_[index].node].entry = index;
  }
}

void TwinFinder::Offer(NodeId id) {
  const Part& part = netlist_.part(id);
  const Kind kind = netlist_.KindOf(id);
  // A comparator that reads through a block has a second input, which the grid can change.
  candidates_[id].on_offer =
      part.drivers == 1 && part.rear_scale != Scale::kFullOnly &&
      (kind == Kind::kRepeater || kind == Kind::kTorch || IsComparator(kind));
}

bool TwinFinder::CanPair(Link link) const {
  const Candidate& candidate = candidates_[link.node()];
  return candidate.on_offer && link.port() == kRear &&
         candidate.links == std::array<uint8_t, 2>{1, 1};
}

void TwinFinder::Chain(NodeId driver, const EdgeLists& lists) {
  if (lists[kUp].size() < 2) return;
  for (const Edge edge : kEdges) {
    for (const Link link : lists[edge]) {
      Candidate& candidate = candidates_[link.node()];
      if (candidate.on_offer && candidate.links[edge] < 2) ++candidate.links[edge];
    }
  }
  for (const Edge edge : kEdges) {
    const std::vector<Link>& list = lists[edge];
    queues_.clear();
    for (const Link link : list) {
      queues_.push_back(QueuesOf(netlist_.StatusOf(netlist_.InputOf(link)).setting));
    }
    for (size_t index = 0; index < list.size(); ++index) {
      if (!CanPair(list[index])) continue;
      for (size_t after = index + 1; after < list.size(); ++after) {
        if ((queues_[after] & queues_[index]) == 0) continue;
        const bool pairs = CanPair(list[after]) && AreTwins(driver, edge, list[index], list[after]);
        if (pairs) candidates_[list[index].node()].next[edge] = list[after].node();
        if (pairs || !Seeded(Fault::kBundleSkipsStranger)) break;
      }
    }
  }
  uint32_t rank = 0;
  for (const Link link : lists[kDown]) {
    if (!CanPair(link) || candidates_[link.node()].rank != 0) continue;
    rank += kMostTwins;
    for (NodeId id = link.node(); id != kNoNode; id = candidates_[id].next[kDown]) {
      candidates_[id].rank = ++rank;
    }
  }
}

// `edge` is the driver's.
bool TwinFinder::AreTwins(NodeId driver, Edge edge, Link first, Link second) {
  const Node& a = netlist_.node(first.node());
  const Node& b = netlist_.node(second.node());
  if (a.key() != b.key() || a.inputs[kRear] != b.inputs[kRear]) return false;
  // The loss on the way matters only to or from a comparator.
  const Status status = netlist_.StatusOf(first.node());
  const bool analog = IsComparator(netlist_.KindOf(driver)) || IsComparator(status.setting.kind);
  if (analog && first.change != second.change) return false;
  const bool is_torch = status.setting.kind == Kind::kTorch;
  if (is_torch && !netlist_.torches().AreAlike(TorchPage(a), TorchPage(b), now_)) return false;

  // Ticks that are booked already must stand as this list would have booked them.
  const Edge booking_edge = (status.output == 0) != is_torch ? kUp : kDown;
  if (status.bookings == 0 || edge != booking_edge) return true;
  const uint32_t entry = candidates_[first.node()].entry;
  return status.bookings == 1 && candidates_[second.node()].entry == entry + 1 &&
         entries_[entry].due == entries_[entry + 1].due &&
         entries_[entry].priority == entries_[entry + 1].priority;
}

// Whether the edge of its tick may fail to tell which list booked it.
bool TwinFinder::NeedsOneOrder(NodeId id) {
  const Status status = netlist_.StatusOf(id);
  if (!IsComparator(status.setting.kind)) return netlist_.part(id).needs_one_order;
  return status.bookings > 0 && status.output > 0;
}

// The longest stretch of the rising list's chain that the falling list also books in a row.
const TwinFinder::Group& TwinFinder::GroupFrom(NodeId first) {
  std::vector<NodeId>& rising = group_[kUp];
  rising.assign(1, first);
  size_t size = 1;
  uint32_t lowest = candidates_[first].rank;
  uint32_t highest = lowest;
  bool is_one_order = true;
  bool needs_one_order = NeedsOneOrder(first);
  for (NodeId id = candidates_[first].next[kUp]; id != kNoNode && rising.size() < kMostTwins;
       id = candidates_[id].next[kUp]) {
    const uint32_t rank = candidates_[id].rank;
    is_one_order &= rank == highest + 1;
    needs_one_order |= NeedsOneOrder(id);
    lowest = std::min(lowest, rank);
    highest = std::max(highest, rank);
    if (highest - lowest >= kMostTwins || (needs_one_order && !is_one_order)) break;
    rising.push_back(id);
    if (highest - lowest + 1 == rising.size()) size = rising.size();
  }
  rising.resize(size);
  for (const NodeId id : rising) Withdraw(id);
  group_[kDown] = rising;
  if (size == 1 || Seeded(Fault::kBundleKeepsOneOrder)) return group_;
  std::ranges::sort(group_[kDown], {}, [&](NodeId id) { return candidates_[id].rank; });
  if (netlist_.KindOf(first) == Kind::kTorch) std::swap(group_[kUp], group_[kDown]);
  return group_;
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
