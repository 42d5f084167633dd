#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/world/capabilities.h"
#include "model/world/snapshot.h"
#include "oracles/verdict.h"

// Each comparison takes the expected value first.

namespace redstep {

// As a Difference words them.
std::string ItemsText(const Items& items);
std::string MovingText(const std::optional<MovingBlock>& moving);

// What is compared.
struct View {
  EnumSet<Part> parts = EnumSet<Part>::All();
  BlockSet blocks;
};

// Keeps the most telling of the differences between cells. One fault spreads
// from a source through wire to lamps within a tick, and naming the earliest
// kind keeps its signature steady.
class CellComparison {
 public:
  explicit CellComparison(const View& view) : view_(view) {}

  void States(Pos pos, BlockState expected, BlockState actual);
  // `block` is the one expected there.
  void Data(Pos pos, Block block, const BlockData& expected, const BlockData& actual);

  const std::optional<Difference>& difference() const { return difference_; }

 private:
  enum class Rank : uint8_t { kOtherBlock, kData, kSource, kWire, kConsumer, kNone };
  bool Outranks(Rank rank);

  const View& view_;
  Rank rank_ = Rank::kNone;
  std::optional<Difference> difference_;
};

std::optional<Difference> ComparePending(const std::vector<PendingTick>& expected,
                                         const std::vector<PendingTick>& actual);
std::optional<Difference> CompareActivity(const View& view, const Activity& expected,
                                          const Activity& actual);
std::optional<Difference> CompareTickOrder(const std::vector<Pos>& expected,
                                           const std::vector<Pos>& actual);
std::optional<Difference> CompareSnapshots(const View& view, const Snapshot& expected,
                                           const Snapshot& actual);

// Walks two lists that are sorted by position, and visits each position with
// its entry in each list, or null.
template <typename Left, typename Right, typename Visit>
void ForEachPosition(const std::vector<Left>& left, const std::vector<Right>& right, Visit visit) {
  auto a = left.begin();
  auto b = right.begin();
  while (a != left.end() || b != right.end()) {
    const bool in_left = b == right.end() || (a != left.end() && a->pos <= b->pos);
    const bool in_right = a == left.end() || (b != right.end() && b->pos <= a->pos);
    visit(in_left ? a->pos : b->pos, in_left ? &*a : nullptr, in_right ? &*b : nullptr);
    if (in_left) ++a;
    if (in_right) ++b;
  }
}

}  // namespace redstep
