#include "oracles/mirror.h"

namespace redstep {

Mirror::Mirror(const Snapshot& snapshot)
    : activity_(snapshot.activity), tick_order_(snapshot.tick_order) {
  blocks_.reserve(snapshot.blocks.size());
  for (const Cell& cell : snapshot.blocks) blocks_.emplace(cell.pos, cell.state);
  for (const CellData& cell : snapshot.data) data_.emplace(cell.pos, cell.data);
}

void Mirror::Apply(const Changes& changes) {
  // Empty cells are erased, so that a flying machine leaves no trail.
  for (const Cell& cell : changes.blocks) {
    if (cell.state == kAir) {
      blocks_.erase(cell.pos);
    } else {
      blocks_[cell.pos] = cell.state;
    }
  }
  for (const CellData& cell : changes.data) {
    if (cell.data == BlockData{}) {
      data_.erase(cell.pos);
    } else {
      data_[cell.pos] = cell.data;
    }
  }
  activity_ = changes.activity;
  if (changes.tick_order) tick_order_ = *changes.tick_order;
}

BlockState Mirror::StateAt(Pos pos) const {
  const auto found = blocks_.find(pos);
  return found == blocks_.end() ? kAir : found->second;
}

const BlockData& Mirror::DataAt(Pos pos) const {
  static const BlockData kNone;
  const auto found = data_.find(pos);
  return found == data_.end() ? kNone : found->second;
}

}  // namespace redstep
