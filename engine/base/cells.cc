#include "engine/base/cells.h"

#include <algorithm>
#include <new>
#include <span>

namespace redstep::engine {
namespace {

constexpr int kLayerSize = 256;
constexpr size_t kMostBricks = size_t{1} << 19;
constexpr size_t kSpareBricks = 24;

template <typename Visit>
void ForEachLayer(size_t brick, uint32_t layers, Visit visit) {
  for (; layers != 0; layers &= layers - 1) {
    visit((brick << Cells::kBrickShift) + std::countr_zero(layers) * kLayerSize);
  }
}

CellId WithinBrick(Pos offset) { return offset.y << 8 | offset.x << 4 | offset.z; }

}  // namespace

size_t Cells::CornerHash::operator()(Pos pos) const noexcept {
  return static_cast<size_t>(pos.x) * 0x9e3779b97f4a7c15 +
         static_cast<size_t>(pos.z) * 0xc2b2ae3d27d4eb4f + static_cast<size_t>(pos.y);
}

void Cells::Reset(Pos corner) {
  for (size_t brick = 0; brick < bricks_.size(); ++brick) {
    ForEachLayer(brick, bricks_[brick].layers,
                 [&](size_t first) { std::fill_n(&words_[first], kLayerSize, 0); });
  }
  bricks_.clear();
  free_bricks_.clear();
  by_corner_ = decltype(by_corner_)();
  lattice_ = corner;
  last_brick_ = kNoCell;
  sweep_at_ = kSpareBricks;
}

Pos Cells::CornerOf(Pos pos) const {
  const Pos offset = pos - lattice_;
  return pos - Pos{offset.x & 15, offset.y & 15, offset.z & 15};
}

CellId Cells::At(Pos pos) {
  const Pos corner = CornerOf(pos);
  if (last_brick_ == kNoCell || bricks_[last_brick_ >> kBrickShift].corner != corner) {
    last_brick_ = BrickAt(corner);
  }
  return last_brick_ | WithinBrick(pos - corner);
}

std::optional<CellId> Cells::Find(Pos pos) const {
  const Pos corner = CornerOf(pos);
  const auto found = by_corner_.find(corner);
  if (found == by_corner_.end()) return std::nullopt;
  return found->second | WithinBrick(pos - corner);
}

CellId Cells::BrickAt(Pos corner) {
  const auto [entry, added] = by_corner_.try_emplace(corner);
  if (!added) return entry->second;
  if (free_bricks_.empty()) {
    if (bricks_.size() == capacity_) Grow();
    free_bricks_.push_back(static_cast<uint32_t>(bricks_.size()));
    bricks_.emplace_back();
  }
  const uint32_t brick = free_bricks_.back();
  free_bricks_.pop_back();
  bricks_[brick] = {.corner = corner};
  bricks_[brick].links.fill(kNoCell);
  return entry->second = brick << kBrickShift;
}

// calloc leaves pages that nothing writes out of memory.
void Cells::Grow() {
  const size_t capacity = std::max<size_t>(32, 4 * capacity_);
  if (capacity > kMostBricks) throw std::bad_alloc();
  decltype(words_) grown(
      static_cast<CellWord*>(std::calloc(capacity << kBrickShift, sizeof(CellWord))));
  if (grown == nullptr) throw std::bad_alloc();
  for (size_t brick = 0; brick < bricks_.size(); ++brick) {
    ForEachLayer(brick, bricks_[brick].layers,
                 [&](size_t first) { std::copy_n(&words_[first], kLayerSize, &grown[first]); });
  }
  words_ = std::move(grown);
  capacity_ = capacity;
}

std::array<CellId, 6> Cells::NeighboursAtBorder(CellId cell) {
  return {Step(cell, Dir::kDown),  Step(cell, Dir::kUp),   Step(cell, Dir::kNorth),
          Step(cell, Dir::kSouth), Step(cell, Dir::kWest), Step(cell, Dir::kEast)};
}

CellId Cells::Link(uint32_t brick, Dir dir) {
  const Pos unit = Offset(dir);
  const CellId next = BrickAt(bricks_[brick].corner + Pos{16 * unit.x, 16 * unit.y, 16 * unit.z});
  bricks_[brick].links[Index(dir)] = next;
  bricks_[next >> kBrickShift].links[Index(Opposite(dir))] = brick << kBrickShift;
  return next;
}

void Cells::ListBlocks(std::vector<CellId>& sorted) const {
  std::vector<uint32_t> order;
  for (uint32_t brick = 0; brick < bricks_.size(); ++brick) {
    if (bricks_[brick].layers != 0) order.push_back(brick);
  }
  std::ranges::sort(order, {}, [&](uint32_t brick) { return bricks_[brick].corner; });

  // Splits off the leading bricks that agree in one coordinate.
  using Run = std::span<const uint32_t>;
  const auto take_run = [&](Run& rest, int32_t Pos::* axis) {
    size_t size = 1;
    const int32_t shared = bricks_[rest[0]].corner.*axis;
    while (size < rest.size() && bricks_[rest[size]].corner.*axis == shared) ++size;
    const Run run = rest.first(size);
    rest = rest.subspan(size);
    return run;
  };
  const auto list_row = [&](uint32_t brick, int y, int x) {
    if ((bricks_[brick].layers >> y & 1) == 0) return;
    const CellId first = brick << kBrickShift | WithinBrick({x, y, 0});
    uint32_t filled = 0;
    for (int z = 0; z < 16; ++z) filled |= words_[first + z];
    if (StateOf(filled) == kAir) return;
    for (CellId cell = first; cell < first + 16; ++cell) {
      if (StateOf(words_[cell]) != kAir) sorted.push_back(cell);
    }
  };

  sorted.clear();
  for (Run storeys = order; !storeys.empty();) {
    const Run storey = take_run(storeys, &Pos::y);
    for (int y = 0; y < 16; ++y) {
      for (Run strips = storey; !strips.empty();) {
        const Run strip = take_run(strips, &Pos::x);
        for (int x = 0; x < 16; ++x) {
          for (const uint32_t brick : strip) list_row(brick, y, x);
        }
      }
    }
  }
}

bool Cells::IsBlank(uint32_t brick) const {
  CellWord any = 0;
  ForEachLayer(brick, bricks_[brick].layers, [&](size_t first) {
    if (any != 0) return;
    for (int i = 0; i < kLayerSize; ++i) any |= words_[first + i];
  });
  return any == 0;
}

void Cells::Sweep(const std::vector<CellId>& kept) {
  std::vector<bool> skipped(bricks_.size());
  for (const CellId cell : kept) skipped[cell >> kBrickShift] = true;
  for (const uint32_t brick : free_bricks_) skipped[brick] = true;
  for (uint32_t brick = 0; brick < bricks_.size(); ++brick) {
    if (skipped[brick] || !IsBlank(brick)) continue;
    for (const Dir dir : kAllDirs) {
      const CellId link = bricks_[brick].links[Index(dir)];
      if (link != kNoCell) bricks_[link >> kBrickShift].links[Index(Opposite(dir))] = kNoCell;
    }
    bricks_[brick].layers = 0;
    by_corner_.erase(bricks_[brick].corner);
    free_bricks_.push_back(brick);
  }
  last_brick_ = kNoCell;
  sweep_at_ = 2 * by_corner_.size() + kSpareBricks;
}

}  // namespace redstep::engine
