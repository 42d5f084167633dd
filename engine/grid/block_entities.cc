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

void BlockEntities::WakeInThisPhase(Turn turn) {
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

BlockEntities::Turn BlockEntities::TakeLate() {
  std::ranges::pop_heap(late_, Later);
  const Turn turn = late_.back();
  late_.pop_back();
  return turn;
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
