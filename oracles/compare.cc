#include "oracles/compare.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_format.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

std::string Text(Pos pos) { return ToString(pos); }

std::string Text(const Items& items) {
  std::string text;
  for (const ItemStack& stack : items) {
    absl::StrAppendFormat(&text, "%s%d %s in slot %d", text.empty() ? "" : ", ", stack.count,
                          stack.item.name(), stack.slot);
  }
  return items.empty() ? "empty" : text;
}

std::string Text(const std::optional<MovingBlock>& moving) {
  if (!moving) return "nothing moving";
  return absl::StrFormat("%s%s, %s, facing %s, progress %d/2", ToString(moving->carried),
                         moving->source ? " (source)" : "",
                         moving->extending ? "extending" : "retracting", Name(moving->facing),
                         moving->progress);
}

std::string Text(const PendingTick& tick) {
  return absl::StrFormat("%s at %s due in %d, priority %d", tick.block.name(), Text(tick.pos),
                         tick.delay, tick.priority);
}

std::string Text(const TorchRecord& record) {
  return absl::StrFormat("%s went out %d ticks ago", Text(record.pos), record.age);
}

std::string Text(const BlockEvent& event) {
  return absl::StrFormat("%s at %s, type %d, data %d", event.block.name(), Text(event.pos),
                         event.type, event.data);
}

std::string Text(const ItemFrame& frame) {
  return absl::StrFormat(
      "frame at %s facing %s, %s", Text(frame.pos), Name(frame.facing),
      frame.rotation ? absl::StrFormat("rotation %d", *frame.rotation) : "empty");
}

std::string Text(const Occupants& occupants) {
  return absl::StrFormat("%d living and %d items at %s", occupants.living, occupants.items,
                         Text(occupants.pos));
}

Pos PosOf(Pos pos) { return pos; }
template <typename Entry>
Pos PosOf(const Entry& entry) {
  return entry.pos;
}

template <typename Entry>
Block BlockOf(const Entry& entry) {
  if constexpr (requires { entry.block; }) return entry.block;
  return {};
}

// How an entry differs from the other side's entry for the same position.
std::string HowUnlike(const PendingTick& a, const PendingTick& b) {
  return a.block != b.block ? "block" : a.delay != b.delay ? "delay" : "priority";
}
template <typename Entry>
std::string HowUnlike(const Entry& /*a*/, const Entry& /*b*/) {
  return "value";
}

// The entries of `list` that `other` has fewer of.
template <typename Entry>
std::vector<Entry> Surplus(const std::vector<Entry>& list, std::vector<Entry> other) {
  std::ranges::sort(other, {}, [](const Entry& entry) { return PosOf(entry); });
  std::vector<bool> matched(other.size());
  std::vector<Entry> surplus;
  for (const Entry& entry : list) {
    size_t i =
        std::ranges::lower_bound(other, PosOf(entry), {}, [](const Entry& e) { return PosOf(e); }) -
        other.begin();
    const auto same_pos = [&] { return i < other.size() && PosOf(other[i]) == PosOf(entry); };
    while (same_pos() && (matched[i] || other[i] != entry)) ++i;
    if (same_pos()) {
      matched[i] = true;
    } else {
      surplus.push_back(entry);
    }
  }
  return surplus;
}

template <typename Entry>
std::optional<Difference> CompareLists(Part part, const std::vector<Entry>& expected,
                                       const std::vector<Entry>& actual) {
  if (expected == actual) return std::nullopt;
  const std::vector<Entry> missing = Surplus(expected, actual);
  const std::vector<Entry> extra = Surplus(actual, expected);
  if (!missing.empty()) {
    const Entry& entry = missing.front();
    for (const Entry& instead : extra) {
      if (PosOf(instead) != PosOf(entry)) continue;
      return Difference{part,        PosOf(entry), BlockOf(entry), HowUnlike(entry, instead),
                        Text(entry), Text(instead)};
    }
    return Difference{part, PosOf(entry), BlockOf(entry), "missing", Text(entry), "no such entry"};
  }
  if (!extra.empty()) {
    const Entry& entry = extra.front();
    return Difference{part, PosOf(entry), BlockOf(entry), "extra", "no such entry", Text(entry)};
  }
  // Which blocks swapped places says little about why, so none is named.
  const auto [first, instead] = std::ranges::mismatch(expected, actual);
  const std::string place = absl::StrFormat("number %d is ", first - expected.begin() + 1);
  return Difference{part, PosOf(*first), {}, "order", place + Text(*first), place + Text(*instead)};
}

std::string FirstDifferingProperty(BlockState a, BlockState b) {
  const std::vector<NamedProperty> properties = PropertiesOf(a);
  const std::vector<NamedProperty> others = PropertiesOf(b);
  const auto differing =
      std::ranges::mismatch(properties, others, {}, &NamedProperty::value, &NamedProperty::value)
          .in1;
  const bool is_side =
      std::ranges::any_of(kHorizontalDirs, [&](Dir dir) { return Name(dir) == differing->name; });
  return is_side ? "side" : std::string(differing->name);
}

}  // namespace

std::string ItemsText(const Items& items) { return Text(items); }
std::string MovingText(const std::optional<MovingBlock>& moving) { return Text(moving); }

bool CellComparison::Outranks(Rank rank) {
  if (rank >= rank_) return false;
  rank_ = rank;
  return true;
}

void CellComparison::States(Pos pos, BlockState expected, BlockState actual) {
  if (expected == actual || !view_.parts.Has(Part::kBlocks)) return;
  const bool shown =
      view_.blocks.Has(expected.block()) || (actual != kAir && view_.blocks.Has(actual.block()));
  if (!shown) return;
  const bool same_block = expected.block() == actual.block();
  Rank rank = expected.Is(Trait::kSignalSource) ? Rank::kSource : Rank::kConsumer;
  if (expected.Is(Family::kWire)) rank = Rank::kWire;
  if (!Outranks(same_block ? rank : Rank::kOtherBlock)) return;
  difference_ = {Part::kBlocks,
                 pos,
                 same_block ? expected.block() : Block{},
                 same_block ? FirstDifferingProperty(expected, actual) : "block",
                 ToString(expected),
                 ToString(actual)};
}

void CellComparison::Data(Pos pos, Block block, const BlockData& expected,
                          const BlockData& actual) {
  const auto compare = [&](Part part, const auto& a, const auto& b, const auto& text) {
    if (a == b || !view_.parts.Has(part) || !Outranks(Rank::kData)) return;
    difference_ = {part, pos, block, "value", text(a), text(b)};
  };
  const auto number = [](int value) { return std::to_string(value); };
  const auto words = [](const auto& value) { return Text(value); };
  compare(Part::kOutputs, expected.output, actual.output, number);
  compare(Part::kContents, expected.items, actual.items, words);
  compare(Part::kCooldowns, expected.cooldown, actual.cooldown, number);
  compare(Part::kMoving, expected.moving, actual.moving, words);
}

std::optional<Difference> ComparePending(const std::vector<PendingTick>& expected,
                                         const std::vector<PendingTick>& actual) {
  return CompareLists(Part::kPending, expected, actual);
}

std::optional<Difference> CompareActivity(const View& view, const Activity& expected,
                                          const Activity& actual) {
  std::optional<Difference> found;
  if (view.parts.Has(Part::kPending)) found = ComparePending(expected.pending, actual.pending);
  if (!found && view.parts.Has(Part::kEvents))
    found = CompareLists(Part::kEvents, expected.events, actual.events);
  if (!found && view.parts.Has(Part::kTorchHistory)) {
    found = CompareLists(Part::kTorchHistory, expected.torch_history, actual.torch_history);
  }
  if (!found && view.parts.Has(Part::kRandom) && expected.random_state != actual.random_state) {
    found = {Part::kRandom,
             std::nullopt,
             {},
             "state",
             absl::StrFormat("%012x", expected.random_state),
             absl::StrFormat("%012x", actual.random_state)};
  }
  return found;
}

std::optional<Difference> CompareTickOrder(const std::vector<Pos>& expected,
                                           const std::vector<Pos>& actual) {
  return CompareLists(Part::kTickOrder, expected, actual);
}

std::optional<Difference> CompareSnapshots(const View& view, const Snapshot& expected,
                                           const Snapshot& actual) {
  if (expected == actual) return std::nullopt;
  CellComparison cells(view);
  ForEachPosition(expected.blocks, actual.blocks, [&](Pos pos, const Cell* a, const Cell* b) {
    cells.States(pos, a != nullptr ? a->state : kAir, b != nullptr ? b->state : kAir);
  });
  ForEachPosition(expected.data, actual.data, [&](Pos pos, const CellData* a, const CellData* b) {
    cells.Data(pos, expected.StateAt(pos).block(), a != nullptr ? a->data : BlockData{},
               b != nullptr ? b->data : BlockData{});
  });
  std::optional<Difference> found = cells.difference();
  if (!found) found = CompareActivity(view, expected.activity, actual.activity);
  if (!found && view.parts.Has(Part::kTickOrder))
    found = CompareTickOrder(expected.tick_order, actual.tick_order);
  if (!found && view.parts.Has(Part::kFrames))
    found = CompareLists(Part::kFrames, expected.frames, actual.frames);
  if (!found && view.parts.Has(Part::kOccupants)) {
    found = CompareLists(Part::kOccupants, expected.occupants, actual.occupants);
  }
  return found;
}

}  // namespace redstep
