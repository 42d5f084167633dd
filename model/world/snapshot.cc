#include "model/world/snapshot.h"

#include <algorithm>

namespace redstep {

BlockState Snapshot::StateAt(Pos pos) const {
  const auto found = std::ranges::lower_bound(blocks, pos, {}, &Cell::pos);
  return found != blocks.end() && found->pos == pos ? found->state : kAir;
}

const BlockData* Snapshot::DataAt(Pos pos) const {
  const auto found = std::ranges::lower_bound(data, pos, {}, &CellData::pos);
  return found != data.end() && found->pos == pos ? &found->data : nullptr;
}

std::optional<Box> Snapshot::Bounds() const {
  if (blocks.empty()) return std::nullopt;
  Box box = {blocks.front().pos, blocks.front().pos};
  for (const Cell& cell : blocks) box = box.Including(cell.pos);
  return box;
}

}  // namespace redstep
