#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/compiled/limits.h"
#include "engine/compiled/node.h"
#include "engine/compiled/processor.h"
#include "engine/compiled/torch_ledger.h"
#include "engine/grid/grid.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

using WireId = uint32_t;

// A node or a wire; 0 is neither.
using Tag = uint32_t;
constexpr Tag NodeTag(NodeId node) { return node << 1; }
constexpr Tag WireTag(WireId wire) { return wire << 1 | 1; }
constexpr bool IsWireTag(Tag tag) { return (tag & 1) != 0; }
constexpr uint32_t IdOf(Tag tag) { return tag >> 1; }

// What a node relies on: a tag, then two bits for its role.
enum Role : uint32_t {
  kRearInput = kRear,
  kSideInput = kSide,
  kPassingWire,  // It would be an input if it turned.
  kWatcher,      // An observer that faces a lamp or follower; in shape order.
};
constexpr uint32_t MakeTie(Tag tag, Role role) { return tag << 2 | role; }
constexpr Tag TagOfTie(uint32_t tie) { return tie >> 2; }
constexpr Role RoleOfTie(uint32_t tie) { return static_cast<Role>(tie & 3); }

// The rest of a node. There is one for each adopted block, for each source that
// an adopted block or wire reads, and for each scheduled tick.
struct Part {
  CellId cell = kNoCell;
  Block block;
  bool adopted = false;
  bool mirrored = false;  // Its output follows the grid, and the cell is hooked.

  // While adopted:
  uint32_t first_tie = 0;
  uint8_t tie_count = 0;
  uint8_t drivers = 0;  // Of both inputs; 2 stands for more too.
  Scale rear_scale = Scale::kBinary;
  uint8_t constant = 0;  // What a comparator reads from a container or the like.
  uint8_t first_output = 0;
  bool constant_varies = false;
  std::array<uint16_t, 2> levels{};         // One bit for each that a comparator's inputs can have.
  std::array<uint16_t, 2> shared_levels{};  // Those that have more than one source.
  std::array<NodeId, 2> funnels{};

  bool needs_one_order = false;  // A bundle had to split for it.
  uint32_t context = 0;          // The planner's.

  uint16_t grid_runs = 0;
  uint32_t visit = 0;
  uint32_t round = 0;
  uint32_t local = 0;  // Scratch, for the one who set `visit`.
};

struct Wire {
  enum List : uint8_t {
    kFrom,      // The wires that it takes power from (WIRE-9).
    kTo,        // Those that take from it.
    kFeeders,   // The nodes that power it (WIRE-8).
    kNearby,    // The tags in the next list, once each.
    kAudience,  // The tags that a change of power reaches, in order (DEF-5).
  };

  CellId cell = kNoCell;
  uint32_t first = 0;
  std::array<uint8_t, 6> bounds{};
  bool adopted = false;
  bool calm = false;      // Its net was refused, but it would ignore an idle update.
  Sides outputs = 0;      // WIRE-7.
  Sides misshapen = 0;    // From these sides a shape update would change it.
  bool disturbs = false;  // A change of power reaches a block that only the grid can run.
  uint32_t visit = 0;
  uint32_t round = 0;
  uint32_t attempt = 0;  // The last in which its net was refused.
  uint32_t local = 0;    // Scratch, for the one who set `visit`.
};

// Which blocks the compiled tier has adopted from the grid, and how they are
// connected. An adopted block's state is in its Node. Adopted wire has no state:
// it is at its fixed point, so its power follows from its drivers. Wire is
// adopted and released by the net. The cells of both are hooked, so that the
// grid asks for their state before it reads them.
class Netlist {
 public:
  Netlist(Grid& grid, const Limits& limits);

  Grid& grid() { return grid_; }
  const StateInfo& InfoAt(CellId cell) const { return grid_.Info(StateOf(cells_[cell])); }
  const Automaton& automaton() const { return automaton_; }
  TorchLedger& torches() { return torches_; }

  // References to nodes, parts and wires are good until one is made.
  Node* nodes() { return nodes_.data(); }
  size_t node_count() const { return nodes_.size(); }
  size_t wire_count() const { return wires_.size(); }
  // What each source gives, on whichever tier it runs.
  uint8_t* outputs() { return outputs_.data(); }
  bool IsAnalog(NodeId source) const;
  // One bit for each that a source of its kind can give an input this far away.
  uint16_t LevelsGivenBy(NodeId source, int distance) const;
  // One bit for each output that a source can have until it is released.
  uint16_t PossibleOutputs(NodeId id) const;
  Node& node(NodeId id) { return nodes_[id]; }
  Part& part(NodeId id) { return parts_[id]; }
  Wire& wire(WireId id) { return wires_[id]; }
  Status StatusOf(NodeId id) const { return automaton_.Decode(nodes_[id].key()); }
  Kind KindOf(NodeId id) const { return automaton_.KindOf(nodes_[id].key()); }
  std::span<const uint32_t> TiesOf(NodeId id) const {
    return {pool_.data() + parts_[id].first_tie, parts_[id].tie_count};
  }
  std::span<const uint32_t> ListOf(WireId id, Wire::List list) const {
    const Wire& wire = wires_[id];
    const uint32_t* const first = pool_.data() + wire.first;
    return {first + wire.bounds[list], first + wire.bounds[list + 1]};
  }
  size_t pool_words() const { return pool_.size(); }

  // The node that ticks for this one: itself, unless it follows in a bundle.
  NodeId LeaderOf(NodeId id) const { return leaders_[id]; }
  bool Follows(NodeId id) const { return leaders_[id] != id; }
  void SetLeader(NodeId id, NodeId leader) { leaders_[id] = leader; }
  // Gives a follower the state of its leader.
  void CatchUp(NodeId id);
  // Bundles must not outlive the plans under them.
  void CallBeforeDroppingPlan(std::function<void(NodeId)> call) {
    before_dropping_plan_ = std::move(call);
  }

  // It changes when a plan is dropped, and when the nodes are renumbered.
  uint64_t version() const { return version_; }

  Tag TagAt(CellId cell) const { return tags_.Get(cell); }
  bool IsAdopted(Tag tag) const {
    return IsWireTag(tag) ? wires_[IdOf(tag)].adopted : parts_[IdOf(tag)].adopted;
  }
  bool IsCalm(Tag tag) const { return IsWireTag(tag) && wires_[IdOf(tag)].calm; }
  CellId CellOf(Tag tag) const {
    return IsWireTag(tag) ? wires_[IdOf(tag)].cell : parts_[IdOf(tag)].cell;
  }
  // A value that no `visit` holds.
  uint32_t NewVisit();

  // The node that carries the ticks of this position and block (SCHED-2).
  NodeId FindNode(CellId cell, Block block) const;
  NodeId MakeNode(CellId cell, Block block);
  void AddBookings(NodeId id, int change);
  // Frees a node whose block has gone, once it has no tick left.
  void FreeIfSpent(NodeId id);
  // The cell is about to hold another block. All around it has been released.
  void Forget(CellId cell);

  // The cells within two steps, the centre included.
  std::array<CellId, 25> Surrounding(CellId centre);
  // Applies a link to the input alone, and books nothing. Returns the input's node.
  NodeId AddSilently(Link link) {
    Node& target = nodes_[link.node()];
    if (target.turn == Node::kNeverTicks) link = PassThroughFunnel(target, link);
    Add(nodes_[link.node()].inputs, link);
    return link.node();
  }
  // The node whose input a link changes, behind any funnel.
  NodeId InputOf(Link link) const {
    const Node& target = nodes_[link.node()];
    return target.turn == Node::kNeverTicks ? target.slots : link.node();
  }
  // The link that changes a driver's share in this input.
  Link LinkTo(NodeId id, Port port, int from, int to) const;

  // adoption.cc. Never while the grid runs.
  static bool IsAdoptable(Family family);
  // A net that is refused is not tried again until the next attempt begins.
  void BeginAttempt() {
    attempt_ = NewVisit();
    refused_wires_ = 0;
  }
  // The same, once calls enough have paid for the wire that was refused. So a
  // vast unsettled net is not searched again for each block beside it.
  void BeginAttemptIfPaid() {
    constexpr size_t kWiresACall = 32;
    refused_wires_ -= std::min(refused_wires_, kWiresACall);
    if (refused_wires_ == 0) BeginAttempt();
  }
  // Returns whether the block or the net there is adopted now.
  bool Adopt(CellId cell);
  // Whether a block that is no wire or node stays as it is when `neighbour` is
  // written beside it.
  bool IgnoresShapeUpdate(CellId cell, Dir from, const StateInfo& neighbour);
  // Takes the state of an adopted block from the grid. False if it is no longer
  // fit to be compiled.
  bool Reread(NodeId id);
  int OutputOnGrid(CellId cell) const {
    const CellWord word = cells_[cell];
    return (word & kEmitting) != 0 ? LevelOf(word) : 0;
  }

  // layout.cc. `order` lists the old numbers, and `numbers` gives the new by the old.
  void Renumber(std::span<const NodeId> order, std::span<const NodeId> numbers);

  // release.cc. To show is to write the true state into the grid.
  void ShowNode(NodeId id);
  // Returns the net's wires, good until the next call.
  const std::vector<WireId>& ShowNet(WireId start);
  // Shows the nets of these wires, each once until the next BeginShowing.
  void BeginShowing() { round_ = NewVisit(); }
  void ShowNets(std::span<const WireId> wires);
  void ShowAll();
  void UnhookAll();
  void ReleaseAll();
  // Hands back to the grid all that a change of this cell could affect.
  void ReleaseAround(CellId cell, bool becomes_chest = false);
  void Release(NodeId id);

 private:
  struct Driver {
    NodeId node;
    int distance;
  };
  struct Override {
    int value;
    bool through_block;
  };

  NodeId NewNode();
  void FreeNode(NodeId id);
  WireId MakeWire(CellId cell);
  Tag MakeTag(CellId cell);
  NodeId Mirror(CellId cell);
  static uint64_t StrayKey(CellId cell, Block block) { return uint64_t{cell} << 16 | block.id; }

  bool TouchesMovingPiston(CellId cell);
  bool AdoptNet(WireId start);
  bool DescribeWire(WireId id);
  void DescribeAudience(WireId id);
  bool IsSettled(WireId id) const;
  bool AdoptNode(NodeId id);
  std::optional<Setting> FindSetting(CellId cell, const StateInfo& self);
  bool CanFollow(CellId cell, const StateInfo& self);
  std::optional<Override> FindOverride(CellId cell, const StateInfo& self);
  bool FindTies(CellId cell, const StateInfo& self, Setting& setting);
  void TieToSignal(CellId cell, Dir towards);
  void TieToEmitter(CellId cell, Dir towards, Sides sides);
  void TieToWire(CellId cell, Role role, std::optional<Dir> towards = {});
  void TieToSide(CellId cell, Dir towards, const StateInfo& self);
  void FindDrivers(NodeId id, Port port);
  bool CountDrivers(NodeId id, Port port);
  void FreeFunnels(NodeId id);

  void FloodNet(WireId start);
  void Raise(WireId id, uint32_t level);
  void DropPlan(NodeId id, uint32_t slots);
  void ReleaseNode(NodeId id);
  void ReleaseNet(WireId start);
  void ReleaseSurrounding(CellId cell);
  bool IsScreenedFrom(CellId lamp, CellId cell);
  void DropPlansThatReach(CellId cell, bool through_writes);

  Grid& grid_;
  Cells& cells_;
  const Limits& limits_;
  const Automaton& automaton_ = Automaton::Get();

  std::vector<Node, HugePageAllocator<Node>> nodes_;
  std::vector<uint8_t> outputs_;
  std::vector<NodeId> leaders_;
  std::vector<Part> parts_;
  std::vector<Wire> wires_;
  std::vector<NodeId> free_nodes_;
  std::vector<WireId> free_wires_;
  std::vector<uint32_t> pool_;  // Ties, and the lists of wires.
  CellMap<Tag> tags_;
  std::unordered_map<uint64_t, NodeId> strays_;  // Nodes of blocks that are not there.
  TorchLedger torches_;
  std::function<void(NodeId)> before_dropping_plan_;

  uint64_t version_ = 1;
  uint32_t last_visit_ = 0;
  uint32_t attempt_ = 0;
  size_t refused_wires_ = 0;
  uint32_t round_ = 0;

  // Scratch.
  std::vector<WireId> net_;
  std::vector<WireId> frontier_;
  std::vector<uint32_t> ties_;
  bool ties_adopted_ = true;
  std::vector<Driver> drivers_;
  WireNode links_;
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
