#include "model/rules/cells.h"

#include <algorithm>
#include <utility>

namespace redstep::rules {

Items BlockEntity::items() const {
  Items items;
  for (int index = 0; index < std::ssize(slots); ++index) {
    if (!slots[index].empty()) items.push_back({index, slots[index].item, slots[index].count});
  }
  return items;
}

BlockState Cells::At(Pos pos) const {
  const auto found = states_.find(pos);
  return found == states_.end() ? kAir : found->second;
}

void Cells::Store(Pos pos, BlockState state) {
  if (state == kAir) {
    states_.erase(pos);
  } else {
    states_[pos] = state;
  }
  if (logging_) changed_states_.insert(pos);
}

const BlockEntity* Cells::EntityAt(Pos pos) const {
  const auto found = entities_.find(pos);
  return found == entities_.end() ? nullptr : &found->second;
}

BlockEntity* Cells::EntityAt(Pos pos) {
  return const_cast<BlockEntity*>(std::as_const(*this).EntityAt(pos));
}

BlockEntity& Cells::MakeEntity(Pos pos) {
  DiscardEntity(pos);
  const BlockState state = At(pos);
  BlockEntity& entity = entities_[pos];
  entity.slots.resize(state.facts().slots);
  entity.serial = next_serial_++;
  if (IsTicker(state)) {
    tickers_[entity.serial] = pos;
    tickers_changed_ = true;
  }
  EntityChanged(pos);
  return entity;
}

void Cells::DiscardEntity(Pos pos) {
  const auto found = entities_.find(pos);
  if (found == entities_.end()) return;
  if (tickers_.erase(found->second.serial) > 0) tickers_changed_ = true;
  entities_.erase(found);
  EntityChanged(pos);
}

void Cells::EntityChanged(Pos pos) {
  if (logging_) changed_entities_.insert(pos);
}

BlockData Cells::DataAt(Pos pos) const {
  const BlockEntity* entity = EntityAt(pos);
  if (entity == nullptr) return {};
  return {entity->output, entity->items(), std::max(entity->cooldown, 0), entity->moving};
}

void Cells::TakeSnapshot(Snapshot& snapshot) {
  snapshot.blocks.reserve(states_.size());
  for (const auto& [pos, state] : states_) snapshot.blocks.push_back({pos, state});
  std::ranges::sort(snapshot.blocks, {}, &Cell::pos);
  for (const Cell& cell : snapshot.blocks) {
    if (!HoldsData(cell.state)) continue;
    BlockData data = DataAt(cell.pos);
    if (data != BlockData{}) snapshot.data.push_back({cell.pos, std::move(data)});
  }
  snapshot.tick_order = TickOrder();
  StartLog();
}

void Cells::TakeChanges(Changes& changes) {
  changes.blocks.clear();
  for (const Pos pos : changed_states_) changes.blocks.push_back({pos, At(pos)});
  changes.data.clear();
  for (const Pos pos : changed_entities_) changes.data.push_back({pos, DataAt(pos)});
  changes.tick_order.reset();
  if (tickers_changed_) changes.tick_order = TickOrder();
  StartLog();
}

std::vector<Pos> Cells::TickOrder() const {
  std::vector<Pos> order;
  for (const auto& [serial, pos] : tickers_) order.push_back(pos);
  return order;
}

void Cells::StartLog() {
  logging_ = true;
  changed_states_.clear();
  changed_entities_.clear();
  tickers_changed_ = false;
}

}  // namespace redstep::rules
