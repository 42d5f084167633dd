#pragma once

#include <cstdint>
#include <vector>

#include "engine/base/cells.h"
#include "engine/faults/fault.h"
#include "model/world/snapshot.h"

namespace redstep::engine::REDSTEP_BUILD {

struct Slot {
  Item item;
  int16_t count = 0;
};

struct BlockEntityFields {
  uint64_t serial = 0;      // Its rank in the list of BENT-2; 0 if it is not there.
  int64_t last_ticked = 0;  // Kept for moving pistons only.
  CellId cell = 0;
  int cooldown = 0;
  MovingBlock moving;
  int previous_progress = 0;
  int16_t filled = 0;  // The sum of ANA-2, in 64ths of a slot.
  bool awake = false;
};

// A container's or a moving piston's. A comparator's output is in its cell's word.
struct BlockEntity : BlockEntityFields {
  std::vector<Slot> slots;  // Its memory serves the next entity too.
};

// The block entities, and the list of BENT-2. Only those that are awake tick:
// an entity sleeps once its tick would do nothing, and whatever could change
// that wakes it. The order among the awake is that of the whole list.
class BlockEntities {
 public:
  void Reset();

  // Pointers are good until the next Create.
  BlockEntity* Find(CellId cell) {
    const uint32_t index = index_.Get(cell);
    return index != 0 ? &pool_[index] : nullptr;
  }
  BlockEntity& At(CellId cell) { return pool_[index_.Get(cell)]; }
  BlockEntity& Create(CellId cell, int slots);
  void Discard(CellId cell);

  // Appends it to the list, awake.
  void Enlist(BlockEntity& entity);
  void Wake(BlockEntity& entity);

  // Phase 6: BeginPhase, then NextAwake until null. Each is asleep as it is
  // handed out, until woken for the next tick.
  bool AnyAwake() const { return !awake_.empty(); }
  void BeginPhase();
  BlockEntity* NextAwake();

  // The whole list, in order.
  std::vector<CellId> TickOrder() const;
  // Whether the list has changed since the last call.
  bool TakeOrderChanged();

 private:
  struct Turn {
    uint64_t serial;
    uint32_t index;
  };
  static bool Later(Turn a, Turn b) { return a.serial > b.serial; }
  Turn TurnOf(const BlockEntity& entity) const {
    return {entity.serial, static_cast<uint32_t>(&entity - pool_.data())};
  }
  void WakeInThisPhase(Turn turn);
  Turn TakeLate();

  CellMap<uint32_t> index_;
  std::vector<BlockEntity> pool_ = std::vector<BlockEntity>(1);  // 0 stands for none.
  uint32_t used_ = 1;
  std::vector<uint32_t> free_;
  uint64_t last_serial_ = 0;
  bool order_changed_ = false;

  std::vector<Turn> awake_;    // For the next phase.
  std::vector<Turn> running_;  // This phase's, sorted.
  size_t next_running_ = 0;
  std::vector<Turn> late_;  // A heap of those woken in this phase before their turn.
  uint64_t now_serving_ = ~uint64_t{0};
};

inline BlockEntity& BlockEntities::Create(CellId cell, int slots) {
  uint32_t index = 0;
  if (free_.empty()) {
    index = used_++;
    if (index == pool_.size()) pool_.emplace_back();
  } else {
    index = free_.back();
    free_.pop_back();
  }
  index_[cell] = index;
  BlockEntity& entity = pool_[index];
  static_cast<BlockEntityFields&>(entity) = {.cell = cell};
  entity.slots.clear();
  if (slots > 0) entity.slots.resize(slots);
  return entity;
}

[[gnu::always_inline]] inline void BlockEntities::Discard(CellId cell) {
  const uint32_t index = index_.Get(cell);
  if (index == 0) return;
  index_[cell] = 0;
  order_changed_ |= pool_[index].serial != 0;
  pool_[index].serial = 0;
  free_.push_back(index);
}

inline void BlockEntities::Enlist(BlockEntity& entity) {
  entity.serial = ++last_serial_;
  entity.awake = true;
  Append(awake_, TurnOf(entity));
  order_changed_ = true;
}

inline void BlockEntities::Wake(BlockEntity& entity) {
  if (entity.awake) return;
  entity.awake = true;
  if (entity.serial > now_serving_) return WakeInThisPhase(TurnOf(entity));
  Append(awake_, TurnOf(entity));
}

inline BlockEntity* BlockEntities::NextAwake() {
  for (;;) {
    const bool any_running = next_running_ < running_.size();
    Turn turn{};
    if (!late_.empty() && (!any_running || Later(running_[next_running_], late_.front()))) {
      turn = TakeLate();
    } else if (any_running) {
      turn = running_[next_running_++];
    } else {
      now_serving_ = ~uint64_t{0};
      return nullptr;
    }
    BlockEntity& entity = pool_[turn.index];
    if (entity.serial != turn.serial) continue;  // Discarded meanwhile.
    now_serving_ = turn.serial;
    entity.awake = false;
    return &entity;
  }
}

}  // namespace redstep::engine::REDSTEP_BUILD
