#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "model/rules/trace.h"
#include "model/world/snapshot.h"

namespace redstep::rules {

// Rules do little but read cells, and Abseil's own hash would be most of a read.
struct PosHash {
  size_t operator()(Pos pos) const {
    const uint64_t sum = static_cast<uint64_t>(pos.x) * 0x9E3779B97F4A7C15ULL +
                         static_cast<uint64_t>(pos.y) * 0xC2B2AE3D27D4EB4FULL +
                         static_cast<uint64_t>(pos.z) * 0x165667B19E3779F9ULL;
    return sum ^ (sum >> 32);
  }
};

struct Slot {
  Item item;
  int count = 0;

  bool empty() const { return count == 0; }
  bool full() const { return !empty() && count >= item.stack_limit(); }
};

// Each kind of block uses only its own fields.
struct BlockEntity {
  int output = 0;  // CMP-1.
  std::vector<Slot> slots;
  int cooldown = -1;                  // HOP-2.
  std::optional<MovingBlock> moving;  // LAND-1.
  int previous_progress = 0;
  int64_t last_ticked = 0;

  int64_t serial = 0;  // Rises in order of creation.
  CauseId last_change = kNoCause;

  Items items() const;
};

// Stores block states and block entities, and applies no rule to them.
class Cells {
 public:
  BlockState At(Pos pos) const;
  void Store(Pos pos, BlockState state);
  void Reserve(size_t blocks) { states_.reserve(blocks); }

  // Null if there is none. It stays where it is until it is discarded.
  BlockEntity* EntityAt(Pos pos);
  const BlockEntity* EntityAt(Pos pos) const;
  // For the state at `pos`, in place of any that it has.
  BlockEntity& MakeEntity(Pos pos);
  void DiscardEntity(Pos pos);
  // Whoever changes what DataAt shows must say so.
  void EntityChanged(Pos pos);
  BlockData DataAt(Pos pos) const;

  // The list of BENT-2, by serial.
  const std::map<int64_t, Pos>& tickers() const { return tickers_; }

  // These fill in the blocks, their data and the tick order.
  void TakeSnapshot(Snapshot& snapshot);
  void TakeChanges(Changes& changes);

 private:
  std::vector<Pos> TickOrder() const;
  void StartLog();

  absl::flat_hash_map<Pos, BlockState, PosHash> states_;
  std::unordered_map<Pos, BlockEntity, PosHash> entities_;
  std::map<int64_t, Pos> tickers_;
  int64_t next_serial_ = 0;

  bool logging_ = false;
  std::set<Pos> changed_states_;
  std::set<Pos> changed_entities_;
  bool tickers_changed_ = false;
};

// Whether the rules keep anything in this state's block entity.
inline bool HoldsData(BlockState state) {
  return state.Is(Family::kComparator) || state.Is(Family::kMovingPiston) ||
         state.facts().slots > 0;
}

// BENT-2.
inline bool IsTicker(BlockState state) {
  return state.Is(Family::kHopper) || state.Is(Family::kCrafter) || state.Is(Family::kMovingPiston);
}

}  // namespace redstep::rules
