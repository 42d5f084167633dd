#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/compiled/agenda.h"
#include "engine/compiled/netlist.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// Which way a tick changes the output.
enum Edge : uint8_t { kUp, kDown };
inline constexpr std::array<Edge, 2> kEdges = {kUp, kDown};
using EdgeLists = std::array<std::vector<Link>, 2>;

// Finds the twins among a driver's listeners: like blocks in one state, with no other
// driver, that both of its lists book in a row in their queue. So they always tick in
// a row and alike. The two lists may book them in different orders.
class TwinFinder {
 public:
  static constexpr uint32_t kMostTwins = 64;

  // The same nodes, in the order in which they tick for each edge of their own.
  using Group = std::array<std::vector<NodeId>, 2>;

  explicit TwinFinder(Netlist& netlist) : netlist_(netlist) {}

  // Between ticks. No node is on offer.
  void Begin(const Agenda& agenda);
  // For a node whose own lists are fixed.
  void Offer(NodeId id);
  bool IsOnOffer(NodeId id) const { return candidates_[id].on_offer; }
  void Withdraw(NodeId id) { candidates_[id].on_offer = false; }

  // Withdraws the listeners that are on offer, and calls `take` for each group of them, or lone
  // one.
  template <typename Take>
  void Partition(NodeId driver, const EdgeLists& lists, Take&& take) {
    Chain(driver, lists);
    for (const Link link : lists[kUp]) {
      if (IsOnOffer(link.node())) take(GroupFrom(link.node()));
    }
  }

 private:
  struct Candidate {
    std::array<NodeId, 2> next{};  // The twin that each list books straight after it.
    uint32_t rank = 0;             // Counts up along the falling list's chains, with gaps between.
    uint32_t entry = 0;            // Its index in `entries_`, if it is booked.
    std::array<uint8_t, 2> links{};
    bool on_offer = false;
  };

  void Chain(NodeId driver, const EdgeLists& lists);
  bool CanPair(Link link) const;
  bool AreTwins(NodeId driver, Edge edge, Link first, Link second);
  bool NeedsOneOrder(NodeId id);
  const Group& GroupFrom(NodeId first);

  Netlist& netlist_;
  int64_t now_ = 0;
  std::vector<Candidate> candidates_;  // By node.
  std::vector<Agenda::Entry> entries_;
  std::vector<uint64_t> queues_;  // By link.
  Group group_;
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
