#include "generators/shrink/surgery.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "generators/support.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

template <typename Entry>
std::vector<Entry> Kept(const std::vector<Entry>& entries, CellFilter keep) {
  std::vector<Entry> kept;
  std::ranges::copy_if(entries, std::back_inserter(kept), keep, &Entry::pos);
  return kept;
}

template <typename Entry>
void MoveEach(std::vector<Entry>& entries, absl::FunctionRef<Pos(Pos)> move) {
  for (Entry& entry : entries) entry.pos = move(entry.pos);
}

template <typename Entry>
void MoveSorted(std::vector<Entry>& entries, absl::FunctionRef<Pos(Pos)> move) {
  MoveEach(entries, move);
  std::ranges::sort(entries, {}, &Entry::pos);
}

Box Moved(const Box& box, absl::FunctionRef<Pos(Pos)> move) {
  return Box{move(box.from), move(box.from)}.Including(move(box.to));
}

void MoveSteps(Steps& steps, absl::FunctionRef<Pos(Pos)> move) {
  for (Step& step : steps) {
    if (auto* edit = std::get_if<Edit>(&step)) {
      auto* update = std::get_if<UpdateEdit>(&edit->action);
      const Box box =
          Moved({edit->pos, update != nullptr ? update->to.value_or(edit->pos) : edit->pos}, move);
      edit->pos = box.from;
      if (update != nullptr && update->to) update->to = box.to;
    } else if (auto* expect = std::get_if<Expect>(&step)) {
      MoveSorted(expect->blocks, move);
      if (expect->pending) MoveEach(*expect->pending, move);
    } else if (auto* changes = std::get_if<ExpectChanges>(&step)) {
      MoveSorted(changes->blocks, move);
      if (changes->contents) MoveSorted(*changes->contents, move);
    } else if (auto* repeat = std::get_if<Repeat>(&step)) {
      MoveSteps(repeat->steps, move);
    }
  }
}

// Hands the ticks or events of one block to another, or drops them.
template <typename Entry>
void Bequeath(std::vector<Entry>& entries, Pos pos, Block from, std::optional<Block> heir) {
  std::erase_if(entries, [&](const Entry& entry) {
    return entry.pos == pos && entry.block == heir.value_or(from);
  });
  for (Entry& entry : entries) {
    if (entry.pos == pos && entry.block == from) entry.block = *heir;
  }
}

}  // namespace

void ForEachEdit(const Steps& steps, absl::FunctionRef<void(const Edit&)> visit) {
  for (const Step& step : steps) {
    if (const auto* edit = std::get_if<Edit>(&step)) visit(*edit);
    if (const auto* repeat = std::get_if<Repeat>(&step)) ForEachEdit(repeat->steps, visit);
  }
}

Box Extent(const Case& test_case) {
  std::optional<Box> box = test_case.world.Bounds();
  ForEachEdit(test_case.steps, [&](const Edit& edit) {
    box = box ? box->Including(edit.pos) : Box{edit.pos, edit.pos};
  });
  return box.value_or(Box{});
}

Case WithOnlyCells(const Case& test_case, CellFilter keep) {
  const Snapshot& world = test_case.world;
  Snapshot kept = {.blocks = Kept(world.blocks, keep),
                   .data = Kept(world.data, keep),
                   .activity = {.pending = Kept(world.activity.pending, keep),
                                .torch_history = Kept(world.activity.torch_history, keep),
                                .events = Kept(world.activity.events, keep),
                                .random_state = world.activity.random_state},
                   .frames = Kept(world.frames, keep),
                   .occupants = Kept(world.occupants, keep)};
  std::ranges::copy_if(world.tick_order, std::back_inserter(kept.tick_order), keep);
  Case cut = Resumed(test_case, std::move(kept), test_case.steps);
  cut.start = test_case.start;
  return cut;
}

Case WithOnlyCellsAndSupports(const Case& test_case, CellFilter keep) {
  absl::flat_hash_set<Pos> supports;
  std::vector<Cell> unchecked;
  ForEachEdit(test_case.steps, [&](const Edit& edit) {
    if (const BlockSpec* spec = WrittenBy(edit)) unchecked.push_back({edit.pos, spec->block.state});
  });
  std::ranges::copy_if(test_case.world.blocks, std::back_inserter(unchecked), keep, &Cell::pos);
  while (!unchecked.empty()) {
    const Cell cell = unchecked.back();
    unchecked.pop_back();
    auto sides = SupportSides(cell.state);
    // A door is whole only with its upper half, and an extended piston with its head.
    if (cell.state.Is(Property::kHalf, Word::kLower)) sides.push_back(Dir::kUp);
    if (cell.state.Is(Property::kExtended)) sides.push_back(cell.state.facing());
    for (const Dir side : sides) {
      const Pos support = cell.pos + side;
      if (!keep(support) && supports.insert(support).second) {
        unchecked.push_back({support, test_case.world.StateAt(support)});
      }
    }
  }
  return WithOnlyCells(test_case, [&](Pos pos) { return keep(pos) || supports.contains(pos); });
}

Steps WithOnlyStepsAt(const Steps& steps, CellFilter keep) {
  Steps kept;
  for (const Step& step : steps) {
    if (const auto* edit = std::get_if<Edit>(&step)) {
      const auto* update = std::get_if<UpdateEdit>(&edit->action);
      if (keep(edit->pos) || (update != nullptr && update->to)) kept.push_back(step);
    } else if (const auto* expect = std::get_if<Expect>(&step)) {
      Expect rest = {.blocks = Kept(expect->blocks, keep)};
      if (expect->pending) rest.pending = Kept(*expect->pending, keep);
      if (!rest.blocks.empty() || rest.pending) kept.emplace_back(std::move(rest));
    } else if (const auto* changes = std::get_if<ExpectChanges>(&step)) {
      ExpectChanges rest = {.blocks = Kept(changes->blocks, keep)};
      if (changes->contents) rest.contents = Kept(*changes->contents, keep);
      kept.emplace_back(std::move(rest));
    } else if (const auto* repeat = std::get_if<Repeat>(&step)) {
      Repeat rest = {repeat->times, WithOnlyStepsAt(repeat->steps, keep)};
      if (!rest.steps.empty()) kept.emplace_back(std::move(rest));
    } else {
      kept.push_back(step);
    }
  }
  return kept;
}

void MovePositions(Case& test_case, absl::FunctionRef<Pos(Pos)> move) {
  Snapshot& world = test_case.world;
  MoveSorted(world.blocks, move);
  MoveSorted(world.data, move);
  MoveEach(world.activity.pending, move);
  MoveEach(world.activity.torch_history, move);
  std::ranges::sort(world.activity.torch_history);
  MoveEach(world.activity.events, move);
  MoveSorted(world.frames, move);
  MoveEach(world.occupants, move);
  for (Pos& pos : world.tick_order) pos = move(pos);
  if (test_case.watch) test_case.watch = Moved(*test_case.watch, move);
  MoveSteps(test_case.steps, move);
}

void PutBlock(Snapshot& world, Pos pos, BlockState state) {
  auto cell = std::ranges::lower_bound(world.blocks, pos, {}, &Cell::pos);
  if (cell == world.blocks.end() || cell->pos != pos) cell = world.blocks.insert(cell, {pos, kAir});
  const BlockState old = std::exchange(cell->state, state);
  if (old == kAir || old.block() == state.block()) return;

  const bool is_kin =
      !state.Is(Family::kInert) && !state.Is(Family::kRedstoneBlock) && !state.Is(Family::kWire);
  const std::optional<Block> heir = is_kin ? std::optional(state.block()) : std::nullopt;
  Bequeath(world.activity.pending, pos, old.block(), heir);
  Bequeath(world.activity.events, pos, old.block(),
           state.Has(Property::kExtended) ? heir : std::nullopt);
  std::erase(world.tick_order, pos);
  const auto data = std::ranges::find(world.data, pos, &CellData::pos);
  if (data == world.data.end()) return;
  const int slots = state.facts().slots;
  if (slots == 0) {
    world.data.erase(data);
  } else {
    std::erase_if(data->data.items, [&](const ItemStack& stack) { return stack.slot >= slots; });
    data->data = {.items = data->data.items};
  }
}

BlockState Recast(BlockState state, Block block) {
  BlockState recast = block.DefaultState();
  for (const auto& [name, value] : PropertiesOf(state)) {
    recast = WithProperty(recast, name, value).value_or(recast);
  }
  return recast;
}

int64_t FloatingCount(const Case& test_case) {
  absl::flat_hash_map<Pos, BlockState> written;
  int64_t count = 0;
  const auto check = [&](Pos pos, BlockState state) {
    for (const Dir side : SupportSides(state)) {
      const auto found = written.find(pos + side);
      const BlockState neighbour =
          found != written.end() ? found->second : test_case.world.StateAt(pos + side);
      if (!Supports(neighbour, state, side) && !neighbour.Is(Family::kMovingPiston)) ++count;
    }
  };
  for (const Cell& cell : test_case.world.blocks) check(cell.pos, cell.state);
  ForEachEdit(test_case.steps, [&](const Edit& edit) {
    const BlockSpec* spec = WrittenBy(edit);
    if (spec == nullptr) return;
    if (KindOf(edit) == EditKind::kSet) check(edit.pos, spec->block.state);
    written[edit.pos] = spec->block.state;
  });
  return count;
}

}  // namespace redstep
