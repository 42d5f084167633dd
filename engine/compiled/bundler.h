#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/compiled/agenda.h"
#include "engine/compiled/netlist.h"
#include "engine/compiled/planner.h"
#include "engine/compiled/twins.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// Bundles. One of a group of twins, the leader, ticks for all and sends their lists
// joined. The followers get no links and have no entries, and catch up when they are
// shown. A bundle counts as one driver, so its members' listeners can be twins in turn.
//
// Bundles are laid over the plans, and are split before one that they rely on is dropped.
class Bundler {
 public:
  Bundler(Netlist& netlist, Planner& planner) : netlist_(netlist), planner_(planner) {}

  // Between ticks. For this and Separate, the torch ledger must be up to date.
  void Form(Agenda& agenda);

  bool formed() const { return !bundles_.empty(); }
  size_t follower_count() const { return follower_count_; }
  // The nodes for which this one's next tick stands, in order: `id` itself, unless it leads.
  std::span<const NodeId> MembersOf(const NodeId& id) const {
    return MembersOf(id, netlist_.outputs()[id] == 0 ? kUp : kDown);
  }
  bool Leads(NodeId id) const { return id < ranks_.size() && ranks_[id].bundle != kAlone; }

  // To split bundles: choose them, give each member the entries of its leader, then Separate.
  void ChooseAll();
  // Those that rely on this node's plan. False if there are none.
  bool Choose(NodeId id);
  bool IsChosen(NodeId id) const { return Leads(id) && bundles_[ranks_[id].bundle].chosen; }
  // Appends the members to `separated`.
  void Separate(std::vector<NodeId>& separated);

 private:
  static constexpr uint32_t kAlone = ~0U;
  static constexpr uint32_t kNotCovered = ~0U;

  struct Bundle {
    NodeId driver;
    uint32_t
        first;  // In `members_`: the order for kUp, with the leader first, then that for kDown.
    uint8_t size;
    bool chosen = false;
  };
  struct Rank {
    uint32_t bundle = kAlone;  // That it leads.
    uint32_t plan = 0;         // Its own slots, if they are fixed.
    uint32_t cover = kNotCovered;
    uint8_t plan_mask = 0;
    bool has_fixed_driver = false;
    bool visited = false;
  };

  std::span<const NodeId> MembersOf(const NodeId& id, Edge edge) const;
  StoredList OwnList(NodeId id, Edge edge);
  void Classify(NodeId id);
  void JoinLists(NodeId leader);
  void Descend(NodeId root);
  void ChooseIfLeader(NodeId id);
  bool IsCovered(NodeId id) const;
  void Cover(NodeId driver);
  void Uncover(NodeId driver);

  Netlist& netlist_;
  Planner& planner_;
  TwinFinder twins_{netlist_};

  std::vector<Rank> ranks_;  // By node.
  std::vector<Bundle> bundles_;
  std::vector<NodeId> members_;
  size_t follower_count_ = 0;
  uint32_t store_before_ = 0;  // Its size without the covers, and with them.
  uint32_t store_after_ = 0;

  // Scratch.
  EdgeLists lists_;
  std::vector<NodeId> waiting_;
  std::vector<NodeId> chosen_;
  NodeId above_chosen_ = kNoNode;  // The driver whose lists must name them again.
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
