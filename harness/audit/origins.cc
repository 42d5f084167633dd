#include <algorithm>
#include <vector>

#include "harness/audit/audit.h"

namespace redstep {
namespace {

// A bucket is bits 0 to 3 of the hash, xor bits 16 to 19 (DEF-3).
constexpr int64_t kPeriod = int64_t{1} << 20;
constexpr int64_t kHighUnit = int64_t{1} << 16;
constexpr int kNibblePairs = 256;
// No origin lies further than 1,100 blocks from the first.
constexpr int kSafeHorizontal = kMaxHorizontal - 100'000;

int64_t HashOf(Pos pos) { return pos.x + int64_t{31} * pos.y + int64_t{961} * pos.z; }

// A short level move that adds this to every hash.
Pos MoveAdding(int64_t amount) {
  const int64_t least = ((amount + kPeriod / 2) & (kPeriod - 1)) - kPeriod / 2;
  return {static_cast<int32_t>(least % 961), 0, static_cast<int32_t>(least / 961)};
}

// The cells whose hash decides an order: wire (DEF-2) and what pistons move (MOVE-5).
std::vector<Pos> OrderedCells(const Case& test_case) {
  std::vector<Pos> cells;
  for (const Cell& cell : test_case.world.blocks) {
    if (cell.state.Is(Family::kWire) || cell.state.Is(Family::kSlime) ||
        cell.state.Is(Family::kHoney)) {
      cells.push_back(cell.pos);
    }
  }
  if (cells.empty()) cells.push_back(test_case.world.Bounds().value_or(Box{}).from);
  return cells;
}

}  // namespace

std::vector<Pos> OtherOrigins(const Case& test_case, int count) {
  const std::vector<Pos> cells = OrderedCells(test_case);
  const Pos middle = cells[cells.size() / 2];
  Pos anchor = test_case.origin + middle;
  anchor.x = std::clamp(anchor.x, -kSafeHorizontal, kSafeHorizontal);
  anchor.z = std::clamp(anchor.z, -kSafeHorizontal, kSafeHorizontal);
  const Pos base = anchor - middle;

  std::vector<Pos> origins;
  for (int index = 1; index <= count; ++index) {
    int64_t amount = index;
    if (index >= kNibblePairs) {
      // Between which of a cell's seven the carry falls, with the low nibble free where it can be.
      constexpr std::array<int, 6> kGaps = {0, -1, 1, -17, 32, -48};
      const int64_t serial = index - kNibblePairs;
      const int gap = kGaps[serial % 6];
      const int64_t low = gap == 0 || gap == -1 ? 0 : serial * 5 % 16;
      const Pos cell = cells[static_cast<size_t>(serial) * 7'919 % cells.size()];
      amount = serial / 6 * kHighUnit + gap + low - HashOf(base + cell);
    } else if (index >= 16) {
      // Halfway between two carries, so that the whole build shares its high nibble.
      amount = index / 16 * kHighUnit + kHighUnit / 2 - (HashOf(anchor) & (kHighUnit - 1)) + index;
    }
    origins.push_back(base + MoveAdding(amount));
  }
  return origins;
}

}  // namespace redstep
