#include "corpus/formats/cells.h"

#include <iterator>

#include "corpus/formats/errors.h"
#include "corpus/formats/input_limits.h"

namespace redstep {
namespace {

// Both lists are sorted.
template <typename Entry>
void EraseAt(std::vector<Entry>& entries, const std::vector<Cell>& cells) {
  auto cell = cells.begin();
  std::erase_if(entries, [&](const Entry& entry) {
    while (cell != cells.end() && cell->pos < entry.pos) ++cell;
    return cell != cells.end() && cell->pos == entry.pos;
  });
}

template <typename Entry>
void Merge(std::vector<Entry>& entries, std::vector<Entry> more) {
  if (entries.empty()) {
    entries = std::move(more);
    return;
  }
  entries.reserve(entries.size() + more.size());
  const auto middle = entries.insert(entries.end(), std::make_move_iterator(more.begin()),
                                     std::make_move_iterator(more.end()));
  std::inplace_merge(entries.begin(), middle, entries.end(),
                     [](const Entry& a, const Entry& b) { return a.pos < b.pos; });
}

}  // namespace

absl::Status CheckSchematicSize(Pos size) {
  const auto [shortest, longest] = std::ranges::minmax(Coordinates(size));
  if (shortest >= 0 && longest <= kMaxSide && VolumeOf(size) <= kMaxVolume) return absl::OkStatus();
  return BadInput("a box of %d by %d by %d is outside the limits: 0 to %d a side, %d cells in all",
                  size.x, size.y, size.z, kMaxSide, kMaxVolume);
}

void LayOver(Snapshot& world, std::vector<Cell> top, std::vector<CellData> top_data) {
  EraseAt(world.blocks, top);
  EraseAt(world.data, top);
  std::erase_if(top, [](const Cell& cell) { return cell.state == kAir; });
  Merge(world.blocks, std::move(top));
  Merge(world.data, std::move(top_data));
}

}  // namespace redstep
