#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/compiled/list_store.h"
#include "engine/compiled/memo.h"
#include "engine/compiled/netlist.h"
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
      : netlist_(netlist), surveyor_(netlist, limits), memo_(limits.memo_words) {}

  ListStore& store() { return store_; }
  Surveyor& surveyor() { return surveyor_; }

  // Makes no node. Returns whether the driver runs compiled.
  bool Plan(NodeId driver);
  // Adopts a block and what it notifies, as far as they allow, and plans it.
  bool Promote(NodeId driver);

  // The lists of the codes kUntraced and kMemoised. Each is good until the next.
  StoredList TraceVariant(NodeId driver, const TickRule& rule);
  StoredList Recall(uint32_t place, const TickRule& rule) {
    const uint32_t* const header = store_.words() + place;
    if (header[kRivalCount] > 2 * kRivalsAtOnce) return memo_.ListAt(RecallByLevels(place, rule));
    const Node* const nodes = netlist_.nodes();
    uint64_t outputs = rule.variant;
    const auto gather = [&](const uint32_t* rivals, int shift) {
#pragma GCC unroll 7
      for (int index = 0; index < kRivalsAtOnce; ++index) {
        outputs += uint64_t{nodes[rivals[index]].output} << (shift + 4 * index);
      }
    };
    gather(header + kFirstRival, 8);
    if (header[kRivalCount] > kRivalsAtOnce) gather(header + kFirstRival + kRivalsAtOnce, 36);
    Memo::Shortcut& shortcut = memo_.ShortcutFor(place, outputs);
    if (Seeded(Fault::kMemoIgnoresRival)) outputs &= 0xff;
    if (shortcut.outputs != outputs || shortcut.owner != place) [[unlikely]] {
      const ListSlot slot = RecallByLevels(place, rule);
      shortcut = {outputs, place, slot};
    }
    return memo_.ListAt(shortcut.slot);
  }

 private:
  // The words of a memoised driver's header. Its rivals are padded with kNoNode.
  enum Header : uint32_t { kContext, kRivalCount, kFirstRival };
  static constexpr int kRivalsAtOnce = 7;

  // What a driver keeps if it is traced as it runs.
  struct Context {
    Reach reach;
    Rivals rivals;
    std::vector<uint8_t> distances;  // The driver's own, padded like a rival's.
  };

  bool IsOrderFree() const;
  bool HasFixedOrder() const;
  void ListInAnyOrder();
  void ListInTracedOrder();
  void AddLevelFreeLink(const Listener::Input& input);
  void ListTransition(const Reach& reach, const TickRule& rule, const uint8_t* floor);
  void PlanOneList();
  void PlanTracedLists();
  void PlanMemoised();
  void SetBinarySlots(uint32_t slots, ListSlot rise, ListSlot fall, ListSlot rise_and_book);
  void SetSlots(uint32_t slots, uint8_t variant_mask);
  uint32_t KeepContext();
  ListSlot RecallByLevels(uint32_t place, const TickRule& rule);

  Netlist& netlist_;
  Surveyor surveyor_;
  const Reach& reach_ = surveyor_.reach();
  Tracer tracer_;
  ListStore store_;
  Memo memo_;
  std::vector<std::unique_ptr<Context>> contexts_ = std::vector<std::unique_ptr<Context>>(1);

  // Scratch.
  Rivals rivals_;
  std::vector<Link> links_;
  std::vector<uint64_t> key_;
  std::vector<CellId> obstacles_;
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
