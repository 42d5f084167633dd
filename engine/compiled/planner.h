#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/compiled/list_store.h"
#include "engine/compiled/memo.h"
#include "engine/compiled/netlist.h"
#include "engine/compiled/order_proof.h"
#include "engine/compiled/reach.h"
#include "engine/compiled/recall.h"
#include "engine/compiled/tracer.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// A torch with fewer records cannot burn out before they are next counted.
inline constexpr int kNearBurnoutRecords = kBurnoutRecords - 2;

// Gives each adopted driver the lists that its ticks send, in the cheapest form
// that keeps the game's order of bookings.
class Planner {
 public:
  Planner(Netlist& netlist, const Limits& limits)
      : netlist_(netlist), limits_(limits), surveyor_(netlist, limits), memo_(limits.memo_words) {}

  ListStore& store() { return store_; }
  Surveyor& surveyor() { return surveyor_; }

  // Makes no node. Returns whether the driver runs compiled.
  bool Plan(NodeId driver);
  // Adopts a block and what it notifies, as far as they allow, and plans it.
  bool Promote(NodeId driver);

  // Replaces a slot of the code kUntraced.
  void Trace(NodeId driver, const TickRule& rule);
  // The lists of the codes kIndexed and kMemoised. Each is good until the next.
  StoredList Recall(NodeId driver, const TickRule& rule);
  StoredList RecallInOrder(NodeId driver, const TickRule& rule);
  // Recall's usual cases. They give the code kUntraced, and no words, if Recall is needed.
  ListSlot RecallByIndex(const uint32_t* index, const uint8_t* outputs, uint8_t variant) {
    if (--until_sample_ <= 0) return MakeSlot(0, kUntraced);
    return index[RivalIndex::SlotAt(index, outputs, variant)];
  }
  StoredList RecallByFloor(uint32_t place, const TickRule& rule) {
    if (--until_sample_ <= 0) return {};
    const ListSlot slot =
        memo_.Find(FloorPlan::KeyOf(store_.words() + place, netlist_.outputs(), rule, key_.data()));
    return slot == 0 ? StoredList{} : memo_.ListAt(slot);
  }

  // The memo reads a follower's output at its leader.
  void ReadRivalsAtLeaders();
  void ReadRivalsAgain(NodeId former_leader);

  // layout.cc.
  const std::vector<NodeId>& ListenersOf(NodeId driver);
  void Renumber(std::span<const NodeId> numbers);

 private:
  // What a driver keeps if it is traced as it runs.
  struct Context {
    Reach reach;
    Rivals rivals;
    std::vector<uint16_t> samples;  // Of recalls, by variant.
    uint32_t owner = 0;             // Each plan has its own entries in the memo.
    uint32_t floor_plan = 0;        // The places of these two, once it has run.
    uint32_t index = 0;
    int misses = 0;  // Of the memo; negative once they no longer count.
  };

  Context& ContextOf(NodeId driver) { return *contexts_[netlist_.part(driver).context]; }
  bool IsOrderFree() const;
  bool HasFixedOrder() const;
  void ListInAnyOrder(const Reach& reach);
  void ListInTracedOrder();
  void AddLevelFreeLink(const Listener::Input& input);
  void ListTransition(const Reach& reach, const TickRule& rule, const uint8_t* floor);
  void PlanOneList();
  void PlanTracedLists();
  void PlanTracingOnUse();
  void SetBinarySlots(uint32_t slots);
  void SetSlots(uint32_t slots, uint8_t variant_mask);

  // recall.cc.
  void AddFloorPlan(NodeId driver);
  void ReadRivalsAtLeaders(uint32_t index);
  void SeekProof(Context& context, const TickRule& rule);
  void PlanOrderOnDemand(const Reach& reach);

  // layout.cc.
  void MovePlan(const ListStore& old, std::span<const NodeId> numbers, Node& node);

  Netlist& netlist_;
  const Limits& limits_;
  Surveyor surveyor_;
  const Reach& reach_ = surveyor_.reach();
  Tracer tracer_;
  ListStore store_;
  Memo memo_;
  OrderProof proof_;
  int until_sample_ = 0;
  uint32_t last_owner_ = 0;
  std::vector<std::unique_ptr<Context>> contexts_ = std::vector<std::unique_ptr<Context>>(1);
  absl::flat_hash_map<NodeId, std::vector<uint32_t>>
      readers_;  // Contexts, by a leader that they read.

  // Scratch.
  std::vector<Link> fall_;
  Rivals rivals_;
  std::vector<Link> links_;
  std::vector<uint64_t> key_;
  std::vector<CellId> obstacles_;
  std::vector<NodeId> listeners_;
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
