#include "engine/grid/block_entities.h"

#include <algorithm>
#include <utility>

namespace redstep::engine::REDSTEP_BUILD {

void BlockEntities::Reset() {
  index_.Clear();
  used_ = 1;
  free_.clear();
  last_serial_ = 0;
  awake_.clear();
}

BlockEntity& BlockEntities::Create(CellId cell, int slots) {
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
  entity = {.cell = cell, .slots = std::move(entity.slots)};
  entity.slots.assign(slots, {});
  return entity;
}

void BlockEntities::Discard(CellId cell) {
  const uint32_t index = index_.Get(cell);
  if (index == 0) return;
  index_[cell] = 0;
  order_changed_ |= pool_[index].serial != 0;
  pool_[index].serial = 0;
  free_.push_back(index);
}

void BlockEntities::Enlist(BlockEntity& entity) {
  entity.serial = ++last_serial_;
  entity.awake = true;
  awake_.push_back({entity.serial, static_cast<uint32_t>(&entity - pool_.data())});
  order_changed_ = true;
}

void BlockEntities::Wake(BlockEntity& entity) {
  if (entity.awake) return;
  entity.awake = true;
  const Turn turn = {entity.serial, static_cast<uint32_t>(&entity - pool_.data())};
  if (entity.serial <= now_serving_) return awake_.push_back(turn);
  late_.push_back(turn);
  std::ranges::push_heap(late_, Later);
}

void BlockEntities::BeginPhase() {
  running_.swap(awake_);
  awake_.clear();
  next_running_ = 0;
  if (!std::ranges::is_sorted(running_, {}, &Turn::serial)) {
    std::ranges::sort(running_, {}, &Turn::serial);
  }
}

BlockEntity* BlockEntities::NextAwake() {
  for (;;) {
    const bool any_running = next_running_ < running_.size();
    Turn turn{};
    if (!late_.empty() && (!any_running || Later(running_[next_running_], late_.front()))) {
      turn = late_.front();
      std::ranges::pop_heap(late_, Later);
      late_.pop_back();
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

std::vector<CellId> BlockEntities::TickOrder() const {
  std::vector<Turn> turns;
  for (uint32_t index = 1; index < used_; ++index) {
    if (pool_[index].serial != 0) turns.push_back({pool_[index].serial, index});
  }
  std::ranges::sort(turns, {}, &Turn::serial);
  std::vector<CellId> cells;
  cells.reserve(turns.size());
  for (const Turn turn : turns) cells.push_back(pool_[turn.index].cell);
  return cells;
}

bool BlockEntities::TakeOrderChanged() { return std::exchange(order_changed_, false); }

}  // namespace redstep::engine::REDSTEP_BUILD
