#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "engine/base/cells.h"
#include "engine/base/orientation.h"
#include "engine/faults/fault.h"

namespace redstep::engine::REDSTEP_BUILD {

class Grid;

// What one wire's rules need of the cells within two steps. Each part is worked
// out when first asked for.
struct alignas(64) WireNode {
  enum Part : uint8_t { kLinks = 1, kRawSides = 2, kAudience = 4, kAllParts = 7 };
  // A wire's place in `near`: level with this one, then below, then above.
  static constexpr int Place(int tier, Dir side) { return 4 * tier + Index(side) - 2; }
  // On a listener: it is handed its state (EXP-9 step 1).
  static constexpr CellId kHanded = 1U << 31;

  uint8_t known = 0;
  WireShape raw_sides;  // WIRE-3.

  // kAudience under the experimental controller: how many requests a write
  // (EXP-8) and an update pass (EXP-9) make, and whether any block hears them.
  uint8_t shape_requests = 0;
  bool shapes_heard = false;
  uint8_t update_requests = 0;
  bool updates_heard = false;

  // The wire's entry in the table of the run that is computing (EXP-1).
  bool in_table = false;
  bool in_off_queue = false;
  bool in_on_queue = false;
  Orientation orientation = Orientation::kNone;

  // kLinks. The masks have one bit for each place of `near`.
  bool fed : 1 = false;
  bool supported : 1 = false;
  uint16_t takes_from = 0;  // WIRE-9.
  uint16_t offers_to = 0;   // EXP-6.
  std::array<CellId, 12> near{};

  // Most wires need no more than the cache line that ends here.
  // kLinks: the sources that reach it while they are on (WIRE-8).
  absl::InlinedVector<CellId, 4> feeders;
  // kAudience: the targets of the neighbour updates that heed them, in order. Under
  // the experimental controller that is the order of `listed_for`.
  absl::InlinedVector<CellId, 6> listeners;
  Orientation listed_for = Orientation::kNone;
};

// Puts kNearWire on the cells within two steps.
void MarkSurroundings(Grid& grid, CellId cell);

// Cached wire links. Exact because every part depends only on the `wiring` of
// the cells within two steps, and a write that changes one calls Invalidate.
class WireLinks {
 public:
  explicit WireLinks(Grid& grid) : grid_(grid) {}
  void Reset();

  // `cell` holds wire. The reference is good until the next call.
  WireNode& Get(CellId cell, WireNode::Part part) {
    WireNode& node = nodes_[index_.Get(cell)];
    return (node.known & part) != 0 ? node : WorkOut(cell, part);
  }
  // A search along wire would otherwise wait for each node in turn.
  void PrefetchOffers(const WireNode& node) const {
    for (uint32_t places = node.offers_to; places != 0; places &= places - 1) {
      __builtin_prefetch(&nodes_[index_.Get(node.near[std::countr_zero(places)])]);
    }
  }
  // For a cell that has the kNearWire mark.
  void Invalidate(CellId cell, int far_parts);
  // The parts that a write changes for a wire two steps away.
  static int FarParts(const StateInfo& before, const StateInfo& after) {
    const CellWord changed = before.word ^ after.word;
    if ((changed & kIsWire) != 0) return WireNode::kAllParts;
    const bool feeds = before.strong != after.strong;
    return (feeds ? WireNode::kLinks : 0) |
           ((changed & kHearsUpdates) != 0 ? WireNode::kAudience : 0);
  }
  // The wire at `cell` is gone.
  void Release(CellId cell);

  // Uncached, so they also serve a cell that holds no wire.
  void FindLinks(CellId cell, WireNode& node);
  WireShape FindRawSides(CellId cell);
  // The seven cells of DEF-2, in order.
  std::array<CellId, 7> NotifiedCells(CellId cell);
  // The listeners under the experimental controller.
  void ListListeners(CellId cell, WireNode& node, Orientation orientation);

 private:
  WireNode& WorkOut(CellId cell, WireNode::Part part);
  void FindFeeders(CellId cell, WireNode& node);
  void FindListeners(CellId cell, WireNode& node);
  void CountShapeRequests(CellId cell, WireNode& node);

  Grid& grid_;
  CellMap<uint32_t> index_;
  std::vector<WireNode> nodes_ = std::vector<WireNode>(1);  // 0 knows nothing.
  uint32_t used_ = 1;
  std::vector<uint32_t> free_;
};

}  // namespace redstep::engine::REDSTEP_BUILD
