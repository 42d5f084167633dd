#include <algorithm>
#include <set>
#include <vector>

#include "harness/audit/audit.h"
#include "model/rules/orders.h"

namespace redstep {
namespace {

// A bucket is bits 0 to 3 of the hash, xor bits 16 to 19 (DEF-3).
constexpr int kPeriod = 1 << 20;
constexpr int kHighUnit = 1 << 16;
constexpr int kNibblePairs = 256;
// No origin lies further than 1,100 blocks from the first.
constexpr int kSafeHorizontal = kMaxHorizontal - 100'000;

int64_t HashOf(Pos pos) { return pos.x + int64_t{31} * pos.y + int64_t{961} * pos.z; }

// A short level move that adds this to every hash.
Pos MoveAdding(int64_t amount) {
  const int64_t least = ((amount + kPeriod / 2) & (kPeriod - 1)) - kPeriod / 2;
  return {static_cast<int32_t>(least % 961), 0, static_cast<int32_t>(least / 961)};
}

// One hash for each order that arises only where the high nibble differs among a wire's seven
// cells.
std::vector<int> HashesAtCarries() {
  std::set<std::array<Pos, 7>> orders;
  for (int pair = 0; pair < kNibblePairs; ++pair) {
    orders.insert(rules::HashOrder({pair / 16 * kHighUnit + kHighUnit / 2 + pair % 16, 0, 0}));
  }
  std::vector<int> hashes;
  for (int carry = 0; carry < kPeriod; carry += kHighUnit) {
    // Further out, only the north or south cell lies across it, as at 32 to 48.
    for (int hash = carry - 48; hash <= carry + 48; ++hash) {
      if (orders.insert(rules::HashOrder({hash, 0, 0})).second) hashes.push_back(hash);
    }
  }
  return hashes;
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

  const std::vector<int> carrying = HashesAtCarries();
  std::vector<Pos> origins;
  for (int index = 1; index <= count; ++index) {
    int64_t amount = index;
    if (index >= kNibblePairs) {
      const size_t serial = index - kNibblePairs;
      const Pos cell = cells[serial / carrying.size() * 7'919 % cells.size()];
      amount = carrying[serial % carrying.size()] - HashOf(base + cell);
    } else if (index >= 16) {
      // Halfway between two carries, so that the whole build shares its high nibble.
      amount = index / 16 * kHighUnit + kHighUnit / 2 - (HashOf(anchor) & (kHighUnit - 1)) + index;
    }
    origins.push_back(base + MoveAdding(amount));
  }
  return origins;
}

}  // namespace redstep
