#include "oracles/expectations.h"

#include <algorithm>
#include <utility>

namespace redstep {
namespace {

template <typename Kind>
bool Holds(const Steps& steps) {
  return std::ranges::any_of(steps, [](const Step& step) {
    const auto* repeat = std::get_if<Repeat>(&step);
    return repeat != nullptr ? Holds<Kind>(repeat->steps) : std::holds_alternative<Kind>(step);
  });
}

}  // namespace

bool HasExpectations(const Steps& steps) {
  return Holds<Expect>(steps) || Holds<ExpectChanges>(steps);
}

Expectations::Expectations(const Case& test_case, const View& view, const Mirror& mirror)
    : view_(view),
      mirror_(mirror),
      watch_(test_case.watch),
      has_changes_steps_(Holds<ExpectChanges>(test_case.steps)) {}

void Expectations::Note(const Changes& changes) {
  if (!has_changes_steps_) return;
  for (const Cell& cell : changes.blocks) {
    if (Watches(cell.pos)) earlier_states_.try_emplace(cell.pos, mirror_.StateAt(cell.pos));
  }
  for (const CellData& cell : changes.data) {
    if (Watches(cell.pos)) earlier_contents_.try_emplace(cell.pos, mirror_.DataAt(cell.pos).items);
  }
}

std::optional<Difference> Expectations::Check(const Expect& expect) const {
  CellComparison cells(view_);
  for (const auto& [pos, spec] : expect.blocks) {
    const BlockState state = mirror_.StateAt(pos);
    const auto& [wanted, spelled] = spec.block;
    cells.States(pos,
                 state.block() == wanted.block() ? CopyProperties(state, wanted, spelled) : wanted,
                 state);
    const BlockData& actual = mirror_.DataAt(pos);
    BlockData expected = actual;
    if (spec.output) expected.output = *spec.output;
    if (spec.items) expected.items = *spec.items;
    cells.Data(pos, wanted.block(), expected, actual);
  }
  if (cells.difference() || !expect.pending || !view_.parts.Has(Part::kPending))
    return cells.difference();
  return ComparePending(*expect.pending, mirror_.activity().pending);
}

std::optional<Difference> Expectations::Check(const ExpectChanges& expect) {
  std::map<Pos, BlockState> states = std::exchange(earlier_states_, {});
  std::map<Pos, Items> contents = std::exchange(earlier_contents_, {});
  // A listed cell must really have changed, not merely hold the listed value.
  std::optional<Difference> unchanged;
  const auto note_unchanged = [&](Part part, Pos pos) {
    const Block block = mirror_.StateAt(pos).block();
    if (view_.parts.Has(part) && view_.blocks.Has(block)) {
      unchanged = {part, pos, block, "unchanged", "a change inside the watch box", "none"};
    }
  };

  for (const Cell& cell : expect.blocks) {
    const auto [earlier, untouched] = states.try_emplace(cell.pos);
    if (untouched || earlier->second == cell.state) note_unchanged(Part::kBlocks, cell.pos);
    earlier->second = cell.state;
  }
  CellComparison cells(view_);
  for (const auto& [pos, state] : states) cells.States(pos, state, mirror_.StateAt(pos));

  if (expect.contents) {
    std::erase_if(contents, [&](const auto& entry) {
      return mirror_.StateAt(entry.first).facts().slots == 0;
    });
    for (const auto& [pos, items] : *expect.contents) {
      const auto [earlier, untouched] = contents.try_emplace(pos);
      if (untouched || earlier->second == items) note_unchanged(Part::kContents, pos);
      earlier->second = items;
    }
    for (const auto& [pos, items] : contents) {
      cells.Data(pos, mirror_.StateAt(pos).block(), {.items = items},
                 {.items = mirror_.DataAt(pos).items});
    }
  }
  return cells.difference() ? cells.difference() : unchanged;
}

}  // namespace redstep
