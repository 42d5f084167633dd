#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/world/block.h"
#include "model/world/geometry.h"

// The state of a world between ticks. Positions are local (relative to the
// case's origin) and times are relative to now, so a snapshot is also a start.

namespace redstep {

struct Cell {
  Pos pos;
  BlockState state;
  friend bool operator==(const Cell&, const Cell&) = default;
};

struct ItemStack {
  int slot = 0;
  Item item;
  int count = 1;
  friend bool operator==(const ItemStack&, const ItemStack&) = default;
};
// Sorted by slot, without the empty slots.
using Items = std::vector<ItemStack>;

// LAND-1. Between ticks it has always just ticked, so its previous progress is
// one half less than its progress.
struct MovingBlock {
  BlockState carried;
  Dir facing = Dir::kDown;
  bool extending = false;
  bool source = false;
  int progress = 0;  // In halves: 0, 1 or 2.
  friend bool operator==(const MovingBlock&, const MovingBlock&) = default;
};

// The faces of the moving piston that has this block entity (LAND-5).
Outline OutlineOf(const MovingBlock& moving);

// What a block entity holds.
struct BlockData {
  int output = 0;
  Items items;
  int cooldown = 0;  // A hopper's. Never below 0: the game's -1 acts as 0 does.
  std::optional<MovingBlock> moving;
  friend bool operator==(const BlockData&, const BlockData&) = default;
};

struct CellData {
  Pos pos;
  BlockData data;
  friend bool operator==(const CellData&, const CellData&) = default;
};

struct PendingTick {
  Pos pos;
  Block block;
  int delay = 1;  // 1 runs in the next tick; less is overdue (SCHED-6).
  int priority = 0;
  friend bool operator==(const PendingTick&, const PendingTick&) = default;
};

// TORCH-4: the torch here went out `age` ticks ago.
struct TorchRecord {
  Pos pos;
  int age = 0;
  friend auto operator<=>(const TorchRecord&, const TorchRecord&) = default;
};
// Older records can never count again.
inline constexpr int kOldestTorchRecord = 59;

struct BlockEvent {
  Pos pos;
  Block block;
  int type = 0;
  int data = 0;
  friend bool operator==(const BlockEvent&, const BlockEvent&) = default;
};

struct ItemFrame {
  Pos pos;
  Dir facing = Dir::kNorth;
  std::optional<int> rotation;  // None: an empty frame.
  friend bool operator==(const ItemFrame&, const ItemFrame&) = default;
};

struct Occupants {
  Pos pos;
  int living = 0;
  int items = 0;
  friend bool operator==(const Occupants&, const Occupants&) = default;
};

// The parts of a world that are as large as its recent activity.
struct Activity {
  // From a simulator: by delay, then priority, then the order of scheduling.
  // In a case: any order that is the order of scheduling among equals.
  std::vector<PendingTick> pending;
  std::vector<TorchRecord> torch_history;  // Sorted; up to kOldestTorchRecord.
  std::vector<BlockEvent> events;          // In queue order.
  uint64_t random_state = 0;               // The 48 bits of RAND-1.
  friend bool operator==(const Activity&, const Activity&) = default;
};

// RAND-1's seeding. It is its own inverse on 48 bits.
constexpr uint64_t RandomStateOfSeed(uint64_t seed) {
  return (seed ^ 0x5DEECE66DULL) & ((uint64_t{1} << 48) - 1);
}

struct Snapshot {
  std::vector<Cell> blocks;  // Sorted by position, without kAir.
  // Sorted by position. From a simulator: only data that differs from
  // BlockData{}. In a case: the blocks that are written as objects.
  std::vector<CellData> data;
  Activity activity = {.random_state = RandomStateOfSeed(0)};
  // From a simulator: the whole list of BENT-2. In a case: its start (BENT-3).
  std::vector<Pos> tick_order;
  std::vector<ItemFrame> frames;     // Sorted by position.
  std::vector<Occupants> occupants;  // In the order of PLATE-3.

  BlockState StateAt(Pos pos) const;
  // Null if `data` has no entry there.
  const BlockData* DataAt(Pos pos) const;
  // The least box around the blocks; none if there are none.
  std::optional<Box> Bounds() const;

  friend bool operator==(const Snapshot&, const Snapshot&) = default;
};

// What a simulator changed since the last look. The two lists are sorted by
// position, name a cell at most once, and may name cells that did not change.
struct Changes {
  std::vector<Cell> blocks;                    // kAir for a block that is gone.
  std::vector<CellData> data;                  // BlockData{} for data that is gone.
  Activity activity;                           // Always whole.
  std::optional<std::vector<Pos>> tick_order;  // Whole; may be left out if unchanged.
};

}  // namespace redstep
