#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "generators/shrink/passes.h"
#include "generators/shrink/settle.h"
#include "generators/shrink/surgery.h"

namespace redstep {
namespace {

// The state with one property at its default, lowered by one, or switched over.
std::vector<BlockState> Variants(BlockState state) {
  std::vector<BlockState> variants;
  const BlockState plain = state.block().DefaultState();
  for (const Property property : kWeighedProperties) {
    if (!state.Has(property)) continue;
    const int value = state.Get(property);
    for (const int other : {plain.Get(property), value == 0 ? 1 : value - 1}) {
      const BlockState variant = state.With(property, other);
      if (variant != state) variants.push_back(variant);
    }
  }
  return variants;
}

std::vector<Items> PlainerItems(const Items& items) {
  std::vector<Items> plainer;
  if (items.size() > 2) plainer.emplace_back(items.begin(), items.begin() + items.size() / 2);
  for (size_t index = 0; index < items.size(); ++index) {
    const ItemStack& stack = items[index];
    const int free_slot = index == 0 ? 0 : items[index - 1].slot + 1;
    plainer.push_back(items);
    plainer.back().erase(plainer.back().begin() + index);
    for (const ItemStack& other : {ItemStack{stack.slot, stack.item, 1},
                                   ItemStack{stack.slot, stack.item, (stack.count + 1) / 2},
                                   ItemStack{stack.slot, PlainestItem(), stack.count},
                                   ItemStack{free_slot, stack.item, stack.count}}) {
      if (other == stack) continue;
      plainer.push_back(items);
      plainer.back()[index] = other;
    }
  }
  return plainer;
}

std::vector<BlockData> PlainerData(const BlockData& data) {
  std::vector<BlockData> plainer;
  const auto copy = [&]() -> BlockData& { return plainer.emplace_back(data); };
  for (const int output : {1, data.output / 2, data.output - 1}) {
    if (0 < output && output < data.output) copy().output = output;
  }
  for (const int cooldown : {0, data.cooldown / 2}) {
    if (cooldown < data.cooldown) copy().cooldown = cooldown;
  }
  for (Items& items : PlainerItems(data.items)) copy().items = std::move(items);
  if (data.moving) copy().moving->carried = Block::Named("stone").DefaultState();
  return plainer;
}

std::vector<BlockSpec> PlainerSpecs(const BlockSpec& spec) {
  std::vector<BlockSpec> plainer;
  const BlockState state = spec.block.state;
  if (state == kAir) return plainer;
  for (const Block block : PlainerBlocks(state.block())) {
    plainer.push_back({.block = {Recast(state, block)}});
  }
  plainer.push_back({.block = spec.block});
  for (const BlockState variant : Variants(state)) {
    // A property that is not spelled out must keep its default.
    const PartialState partial = {
        CopyProperties(state.block().DefaultState(), variant, spec.block.spelled),
        spec.block.spelled};
    plainer.push_back({partial, spec.output, spec.items});
  }
  for (Items& items : PlainerItems(spec.items.value_or(Items()))) {
    plainer.push_back({spec.block, spec.output, std::move(items)});
  }
  return plainer;
}

std::vector<Edit> PlainerVersions(const Edit& edit) {
  std::vector<Edit> plainer;
  const auto add = [&](auto action) { plainer.push_back({edit.pos, std::move(action)}); };
  if (const BlockSpec* written = WrittenBy(edit)) {
    add(BreakEdit{});
    add(UpdateEdit{});
    add(SetEdit{*written});
    for (const BlockSpec& spec : PlainerSpecs(*written)) {
      KindOf(edit) == EditKind::kSet ? add(SetEdit{spec}) : add(PlaceEdit{spec});
    }
  } else if (const auto* fill = std::get_if<FillEdit>(&edit.action)) {
    for (Items& items : PlainerItems(fill->items)) add(FillEdit{std::move(items)});
  } else if (const auto* stand = std::get_if<StandEdit>(&edit.action)) {
    add(StandEdit{.living = 1});
    add(StandEdit{stand->living / 2, stand->items});
    add(StandEdit{stand->living, stand->items / 2});
  } else if (const auto* frame = std::get_if<FrameEdit>(&edit.action)) {
    if (frame->rotation) add(FrameEdit{frame->facing, 0});
  } else if (const auto* update = std::get_if<UpdateEdit>(&edit.action); update && update->to) {
    add(UpdateEdit{});
    for (const auto axis : {&Pos::x, &Pos::y, &Pos::z}) {
      const int32_t length = (*update->to).*axis - edit.pos.*axis;
      for (const int32_t cut : {(length + 1) / 2, std::min(length, 1)}) {
        Pos shift;
        shift.*axis = cut;
        add(UpdateEdit{*update->to - shift});
        plainer.push_back({edit.pos + shift, *update});
      }
    }
  }
  return plainer;
}

// Replaces one kind of block all over, as the two halves of a door need.
bool TryEverywhere(Search& search, Block block, Block plain) {
  Case candidate = search.best();
  for (const auto& [pos, state] : search.best().world.blocks) {
    if (state.block() == block) PutBlock(candidate.world, pos, Recast(state, plain));
  }
  return search.TrySettled(candidate);
}

bool TryState(Search& search, Pos pos, BlockState state) {
  Case candidate = search.best();
  PutBlock(candidate.world, pos, state);
  return search.TrySettled(candidate);
}

// Moves what a step writes into the start.
bool TryFromTheStart(Search& search, size_t index) {
  const Edit& edit = std::get<Edit>(search.best().steps[index]);
  const BlockSpec* spec = WrittenBy(edit);
  if (spec == nullptr || spec->block.state == kAir) return false;
  Case candidate = search.best();
  PutBlock(candidate.world, edit.pos, spec->block.state);
  candidate.steps.erase(candidate.steps.begin() + index);
  return search.TrySettled(candidate);
}

bool TryOrigin(Search& search, Pos origin) {
  return search.TryChange([&](Case& candidate) { candidate.origin = origin; });
}

}  // namespace

void PlainSettings(Search& search) {
  search.TryChange([](Case& candidate) { candidate.watch.reset(); });
  search.TryChange([](Case& candidate) { candidate.controller = Controller::kDefault; });
  search.TryChange([](Case& candidate) { candidate.start = Start::kAsIs; });
  search.TryChange(
      [](Case& candidate) { candidate.world.activity.random_state = RandomStateOfSeed(0); });
}

void PlainBlocks(Search& search) {
  std::set<Block> kinds;
  for (const Cell& cell : search.best().world.blocks) kinds.insert(cell.state.block());
  for (const Block block : kinds) {
    for (const Block plain : PlainerBlocks(block)) {
      if (TryEverywhere(search, block, plain)) break;
    }
  }
  for (size_t index = 0; index < search.best().world.blocks.size() && !search.stopped(); ++index) {
    const Cell cell = search.best().world.blocks[index];
    for (const Block plain : PlainerBlocks(cell.state.block())) {
      if (TryState(search, cell.pos, Recast(cell.state, plain))) break;
    }
  }
}

void PlainStates(Search& search) {
  search.Try(WithSettledWire(search.best()));
  for (size_t index = 0; index < search.best().world.blocks.size() && !search.stopped(); ++index) {
    const Cell cell = search.best().world.blocks[index];
    for (const BlockState variant : Variants(cell.state)) {
      if (TryState(search, cell.pos, variant)) break;
    }
  }
}

void PlainData(Search& search) {
  for (size_t index = search.best().world.data.size(); index-- > 0 && !search.stopped();) {
    const BlockData data = search.best().world.data[index].data;
    const auto drop = [&](Case& candidate) {
      candidate.world.data.erase(candidate.world.data.begin() + index);
    };
    if (!data.moving && search.TryChange(drop)) continue;
    for (const BlockData& plain : PlainerData(data)) {
      if (search.TryChange([&](Case& candidate) { candidate.world.data[index].data = plain; }))
        break;
    }
  }
  for (size_t index = 0; index < search.best().world.activity.pending.size(); ++index) {
    search.TryChange([&](Case& candidate) { candidate.world.activity.pending[index].delay = 1; });
    search.TryChange(
        [&](Case& candidate) { candidate.world.activity.pending[index].priority = 0; });
  }
}

void PlainEdits(Search& search) {
  for (size_t index = 0; index < search.best().steps.size() && !search.stopped(); ++index) {
    const auto* edit = std::get_if<Edit>(&search.best().steps[index]);
    if (edit == nullptr || TryFromTheStart(search, index)) continue;
    for (const Edit& plain : PlainerVersions(*edit)) {
      if (search.TryChange([&](Case& candidate) { candidate.steps[index] = plain; })) break;
    }
  }
}

void PlainOrigin(Search& search) {
  // First the circuit stays where it is in the world, and its corner becomes 0,0,0.
  const Pos corner = Extent(search.best()).from;
  search.TryChange([&](Case& candidate) {
    MovePositions(candidate, [&](Pos pos) { return pos - corner; });
    candidate.origin = candidate.origin + corner;
  });
  if (TryOrigin(search, {})) return;
  for (const auto axis : {&Pos::x, &Pos::z, &Pos::y}) {
    Pos origin = search.best().origin;
    const int32_t far = origin.*axis;
    // The place in a chunk and the sign may matter, or the update order (DEF-3).
    for (const int32_t near : {0, far & 15, (far & 15) - 16, 1, 2, 3, -1, far % 256, far % 65536}) {
      origin.*axis = near;
      if (TryOrigin(search, origin)) break;
    }
  }
}

}  // namespace redstep
