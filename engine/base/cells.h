#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "engine/base/states.h"
#include "model/world/geometry.h"

namespace redstep::engine {

// Names a cell: the number of its brick, then 4 bits each of y, x and z. It
// stays good until the next Reset, or until a Sweep frees the brick.
using CellId = uint32_t;
inline constexpr CellId kNoCell = ~0U;

// The world as linked bricks of 16 x 16 x 16 words in one array. A step to a
// neighbour is an addition inside a brick and one link across a border, so no
// rule hashes a position. A brick is made when it is first stepped into, and
// its memory is touched only in the layers that are written.
class Cells {
 public:
  static constexpr int kBrickShift = 12;

  // Empties the world and keeps its memory. A brick will begin at `corner`.
  void Reset(Pos corner);

  CellWord operator[](CellId cell) const { return words_[cell]; }
  void Prefetch(CellId cell) const { __builtin_prefetch(&words_[cell]); }
  void Put(CellId cell, CellWord word) {
    words_[cell] = word;
    bricks_[cell >> kBrickShift].layers |= 1U << (cell >> 8 & 15);
  }
  // For a cell whose word is not 0.
  void Replace(CellId cell, CellWord word) { words_[cell] = word; }
  void Mark(CellId cell, CellWord marks) { Put(cell, words_[cell] | marks); }
  void Unmark(CellId cell, CellWord marks) { words_[cell] &= ~marks; }

  CellId At(Pos pos);
  // Makes no brick. Where there is none, there is only air.
  std::optional<CellId> Find(Pos pos) const;
  Pos PosOf(CellId cell) const {
    const auto part = [cell](int shift) { return static_cast<int>(cell >> shift & 15); };
    return bricks_[cell >> kBrickShift].corner + Pos{part(4), part(8), part(0)};
  }

  [[gnu::always_inline]] CellId Step(CellId cell, Dir dir) {
    const int shift = 0x440088 >> 4 * Index(dir) & 15;
    const CellId axis = 15U << shift;
    const bool rising = (Index(dir) & 1) != 0;
    if ((cell & axis) == (rising ? axis : 0)) [[unlikely]] {
      return Cross(cell ^ axis, dir);
    }
    return rising ? cell + (1U << shift) : cell - (1U << shift);
  }
  CellId Step(CellId cell, Dir first, Dir second) { return Step(Step(cell, first), second); }
  // By direction index.
  [[gnu::always_inline]] std::array<CellId, 6> Neighbours(CellId cell) {
    // A coordinate is neither 0 nor 15 if two of its bits differ.
    const bool inside = ((((cell ^ cell >> 1) & 0x777) + 0x777) & 0x888) == 0x888;
    if (inside) return {cell - 256, cell + 256, cell - 1, cell + 1, cell - 16, cell + 16};
    return NeighboursAtBorder(cell);
  }

  // Bit i tells whether the neighbour towards order[i] has any of the flags. A
  // loop over these bits is easier to predict than a test of each neighbour.
  [[gnu::always_inline]] uint32_t Having(CellWord flags, const std::array<CellId, 6>& neighbours,
                                         const std::array<Dir, 6>& order = kAllDirs) const {
    uint32_t having = 0;
#pragma GCC unroll 6
    for (int i = 0; i < 6; ++i) {
      having |= static_cast<uint32_t>((words_[neighbours[Index(order[i])]] & flags) != 0) << i;
    }
    return having;
  }

  // Every id is below this.
  size_t id_limit() const { return bricks_.size() << kBrickShift; }

  // Calls visit(cell, word) for each cell that is not plain air, brick by
  // brick. `visit` may step and write.
  template <typename Visit>
  void ForEachBlock(Visit&& visit) const {
    for (size_t brick = 0; brick < bricks_.size(); ++brick) {
      for (uint32_t layers = bricks_[brick].layers; layers != 0; layers &= layers - 1) {
        const auto first =
            static_cast<CellId>(brick << kBrickShift | std::countr_zero(layers) << 8);
        for (CellId cell = first; cell < first + 256; ++cell) {
          if (StateOf(words_[cell]) != kAir) visit(cell, words_[cell]);
        }
      }
    }
  }
  // The cells that are not plain air, sorted by position.
  void ListBlocks(std::vector<CellId>& sorted) const;

  // True once the bricks have doubled in number since the last Sweep.
  bool WantsSweep() const { return by_corner_.size() > sweep_at_; }
  // Frees the bricks that hold no block, no mark and none of `kept`, so that a
  // machine that flies on needs no more memory.
  void Sweep(const std::vector<CellId>& kept);

 private:
  struct Brick {
    std::array<CellId, 6> links;  // The first cell of each neighbour, if known.
    Pos corner;
    uint32_t layers = 0;  // One bit for each y that may hold a word other than 0.
  };
  struct CornerHash {
    size_t operator()(Pos pos) const noexcept;
  };
  struct Free {
    void operator()(CellWord* words) const { std::free(words); }
  };

  CellId Cross(CellId mirrored, Dir dir) {
    const CellId link = bricks_[mirrored >> kBrickShift].links[Index(dir)];
    return (link != kNoCell ? link : Link(mirrored >> kBrickShift, dir)) | (mirrored & 0xfff);
  }
  std::array<CellId, 6> NeighboursAtBorder(CellId cell);
  CellId Link(uint32_t brick, Dir dir);
  Pos CornerOf(Pos pos) const;
  CellId BrickAt(Pos corner);
  void Grow();
  bool IsBlank(uint32_t brick) const;

  std::unique_ptr<CellWord[], Free> words_;
  size_t capacity_ = 0;  // In bricks.
  std::vector<Brick> bricks_;
  std::vector<uint32_t> free_bricks_;
  std::unordered_map<Pos, CellId, CornerHash> by_corner_;
  Pos lattice_;
  CellId last_brick_ = kNoCell;  // The one that At found last.
  size_t sweep_at_ = 0;
};

// A value for each cell, T{} until set. Two loads to read; memory only for the
// groups of 64 cells that have been set.
template <typename T>
class CellMap {
 public:
  T Get(CellId cell) const {
    const size_t page = cell / kPageSize;
    return page < pages_.size() ? values_[pages_[page] + cell % kPageSize] : T{};
  }
  void Prefetch(CellId cell) const {
    const size_t page = cell / kPageSize;
    if (page < pages_.size()) __builtin_prefetch(&values_[pages_[page] + cell % kPageSize]);
  }
  // Good until the next call.
  T& operator[](CellId cell) {
    const size_t page = cell / kPageSize;
    if (page >= pages_.size() || pages_[page] == 0) [[unlikely]] {
      AddPage(page);
    }
    return values_[pages_[page] + cell % kPageSize];
  }
  void Clear() {
    pages_.clear();
    values_.resize(kPageSize);
  }

 private:
  static constexpr size_t kPageSize = 64;

  [[gnu::noinline]] void AddPage(size_t page) {
    if (page >= pages_.size()) pages_.resize((page | 63) + 1);
    pages_[page] = static_cast<uint32_t>(values_.size());
    values_.resize(values_.size() + kPageSize);
  }

  std::vector<uint32_t> pages_;
  std::vector<T> values_ = std::vector<T>(kPageSize);  // The first page stays blank.
};

// push_back for hot paths: the fields go straight into place, where push_back
// would build the value on the stack and stall as it copied it.
template <typename T>
[[gnu::always_inline]] inline void Append(std::vector<T>& values, std::type_identity_t<T> value) {
  values.push_back(T{});
  values.back() = value;
}

// DEF-3, for a position in the world.
constexpr int HashBucket(Pos pos, int buckets = 16) {
  const uint32_t hash = static_cast<uint32_t>(pos.x) + 31 * static_cast<uint32_t>(pos.y) +
                        961 * static_cast<uint32_t>(pos.z);
  return static_cast<int>((hash ^ hash >> 16) % buckets);
}

}  // namespace redstep::engine
