#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/compiled/list_store.h"
#include "engine/compiled/memo.h"
#include "engine/compiled/netlist.h"
#include "engine/compiled/order_proof.h"
#include "engine/compiled/reach.h"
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

  // The lists of the codes kUntraced and kMemoised. Each is good until the next.
  StoredList TraceVariant(NodeId driver, const TickRule& rule);
  StoredList Recall(NodeId driver, uint32_t place, const TickRule& rule);
  StoredList RecallInOrder(NodeId driver, const TickRule& rule);
  // Recall's usual case. No words if it does not apply.
  [[gnu::always_inline]] StoredList RecallQuickly(const uint32_t* words, const uint8_t* outputs,
                                                  uint32_t place, uint8_t variant) {
    const uint32_t owner = words[place + kOwner];
    const uint64_t key = GatherRivals(words + place, outputs, variant);
    const Memo::Shortcut& shortcut = memo_.ShortcutFor(owner, key);
    if (--until_sample_ <= 0 || shortcut.outputs != key || shortcut.owner != owner) return {};
    return memo_.ListAt(shortcut.slot);
  }

  // Has the memo read each rival's output at the node that this names for it.
  void ReadRivalsAt(std::span<const NodeId> leaders);

  // layout.cc.
  const std::vector<NodeId>& ListenersOf(NodeId driver);
  void Renumber(std::span<const NodeId> numbers);

 private:
  // The words of a memoised driver's header. Its rivals are padded with kNoNode.
  enum Header : uint32_t { kContext, kOwner, kRivalCount, kFirstRival };
  static constexpr uint32_t kRivalsAtOnce = 7;
  static constexpr uint64_t kTooManyRivals = ~uint64_t{0};
  static constexpr int kSlowRecallCost = 2;  // In quick ones.

  static constexpr uint32_t PaddedRivals(uint32_t count) {
    return (count + kRivalsAtOnce - 1) / kRivalsAtOnce * kRivalsAtOnce;
  }

  // The variant and the rivals' outputs in one word: four bits each of a few
  // rivals, or one each of many that give 0 or 15.
  [[gnu::always_inline]] static uint64_t GatherRivals(const uint32_t* header,
                                                      const uint8_t* outputs, uint8_t variant) {
    const uint32_t count = header[kRivalCount];
    const uint32_t* const rivals = header + kFirstRival;
    uint64_t key = 0;
    if (count > 2 * kRivalsAtOnce) {
      uint64_t analog = 0;
      for (uint32_t index = 0; index < count; ++index) {
        const uint64_t output = outputs[rivals[index]];
        key = 2 * key + (output & 1);
        analog |= (output + 1) & 14;
      }
      return analog != 0 || count > 55 ? kTooManyRivals : key << 8 | variant;
    }
    const auto gather = [&](uint32_t first) {
#pragma GCC unroll 7
      for (uint32_t index = first; index < first + kRivalsAtOnce; ++index) {
        key += uint64_t{outputs[rivals[index]]} << 4 * index;
      }
    };
    gather(0);
    if (count > kRivalsAtOnce) gather(kRivalsAtOnce);
    if (Seeded(Fault::kMemoIgnoresRival)) key &= ~uint64_t{15};
    return key << 8 | variant;
  }

  // What a driver keeps if it is traced as it runs.
  struct Context {
    Reach reach;
    Rivals rivals;
    std::vector<uint8_t> distances;  // The driver's own, padded like a rival's.
    std::vector<uint16_t> samples;   // Of recalls, by variant.
    std::vector<NodeId> sources;     // Where each rival's output is read.
    uint32_t owner = 0;
    int misses = 0;  // Of the memo; negative once they no longer count.
  };

  bool IsOrderFree() const;
  bool HasFixedOrder() const;
  void ListInAnyOrder(const Reach& reach);
  void ListInTracedOrder();
  void AddLevelFreeLink(const Listener::Input& input);
  void ListTransition(const Reach& reach, const TickRule& rule, const uint8_t* floor);
  void PlanOneList();
  void PlanTracedLists();
  void PlanMemoised();
  void SetBinarySlots(uint32_t slots, ListSlot rise, ListSlot fall, ListSlot rise_and_book);
  void SetSlots(uint32_t slots, uint8_t variant_mask);
  uint32_t KeepContext();
  void MovePlan(const ListStore& old, std::span<const NodeId> numbers, Node& node);
  uint32_t MoveHeader(const uint32_t* header, std::span<const NodeId> numbers);
  void SeekProof(NodeId driver, uint32_t place, const TickRule& rule);
  void PlanOrderOnDemand(const Reach& reach);
  ListSlot RecallByLevels(Context& context, const TickRule& rule);

  Netlist& netlist_;
  const Limits& limits_;
  Surveyor surveyor_;
  const Reach& reach_ = surveyor_.reach();
  Tracer tracer_;
  ListStore store_;
  Memo memo_;
  OrderProof proof_;
  int until_sample_ = 0;
  uint32_t last_owner_ = 0;  // Each memoised plan has its own entries.
  std::vector<std::unique_ptr<Context>> contexts_ = std::vector<std::unique_ptr<Context>>(1);

  // Scratch.
  Rivals rivals_;
  std::vector<Link> links_;
  std::vector<uint64_t> key_;
  std::vector<uint32_t> active_;
  std::vector<CellId> obstacles_;
  std::vector<NodeId> listeners_;
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
