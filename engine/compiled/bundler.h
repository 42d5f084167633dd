#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/compiled/agenda.h"
#include "engine/compiled/netlist.h"
#include "engine/compiled/planner.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// Bundles. Twins are like blocks in one state, each with one driver, and those
// drivers are one node or one bundle. If every list of the driver books a twin
// straight after another in their queue, they always tick in a row and alike.
// So the first, the leader, ticks for all and sends their lists joined, and the
// followers get no links and have no entries.
//
// Only the machine understands that. Bundles are laid over the plans, and are
// dissolved before anything else looks at a node or at the agenda.
class Bundler {
 public:
  static constexpr uint32_t kMostMembers = 64;

  Bundler(Netlist& netlist, Planner& planner, Agenda& agenda)
      : netlist_(netlist), planner_(planner), agenda_(agenda) {}

  // Between ticks. For both, the torch ledger must be up to date.
  void Form();
  void Dissolve();

  bool formed() const { return !followers_.empty(); }
  const std::vector<NodeId>& followers() const { return followers_; }
  // While formed: the next member of this node's bundle, if any.
  NodeId Next(NodeId id) const { return twins_[id].next; }

 private:
  struct Twin {
    NodeId next = kNoNode;
    uint32_t entry = 0;  // Its index in `entries_`, if it is booked.
    uint8_t lists = 0;   // How many of its driver's it is in; kSpoilt if twice in one.
    bool fixed = false;  // Its lists are known, and the same every time.
    bool eligible = false;
    bool has_parent = false;  // Its one driver is `fixed`.
    bool visited = false;
    bool rewritten = false;
  };
  struct CoveredPlan {
    NodeId node;
    uint32_t slots;
  };
  static constexpr uint8_t kSpoilt = 0xff;

  Kind KindOf(NodeId id) { return netlist_.automaton().KindOf(netlist_.node(id).key); }
  std::span<const uint8_t> VariantsOf(NodeId id);
  void Classify(NodeId id);
  size_t JoinLists(NodeId leader);
  void Descend(NodeId root);
  void BundleListeners(NodeId driver);
  uint64_t QueuesOfLink(Link link);
  bool AreTwins(NodeId driver, Link first, Link second);
  void CoverPlan(NodeId driver);

  Netlist& netlist_;
  Planner& planner_;
  Agenda& agenda_;

  std::vector<Twin> twins_;      // By node.
  std::vector<NodeId> leaders_;  // By node; itself unless it follows.
  std::vector<NodeId> followers_;
  std::vector<CoveredPlan> covered_;
  uint32_t store_before_ = 0;
  uint32_t store_after_ = 0;

  // Scratch.
  std::vector<Agenda::Entry> entries_;
  std::array<std::vector<Link>, 3> lists_;  // By index in VariantsOf.
  std::vector<NodeId> waiting_;
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
