// What players and commands do between ticks (EDIT).

#include "model/rules/edits.h"

#include <algorithm>

#include "model/rules/behaviour.h"
#include "model/rules/pistons.h"
#include "model/rules/support.h"

namespace redstep::rules {
namespace {

bool LoadGivenData(World& world, Pos pos, const BlockSpec& spec) {
  const bool changed = LoadData(world, pos, spec.output, spec.items ? &*spec.items : nullptr);
  if (changed) {
    world.Note(Rule::kEdit7, Situation(world.At(pos)));
    world.DataChanged(Rule::kEdit7, pos);
  }
  return changed;
}

// EDIT-1, step 1.
BlockState SettledAsSpelled(World& world, Pos pos, const PartialState& given) {
  BlockState state = world.Settle(pos, given.state);
  if (state == kAir) return given.state;
  // By property, since a door may have turned into another kind (DOOR-3). No
  // shape rule changes one that Property leaves out.
  for (int index = 0; index < kPropertyCount; ++index) {
    const auto property = static_cast<Property>(index);
    if ((given.spelled & MaskOf(given.state.block(), property)) == 0) continue;
    state = state.With(property, given.state.Get(property));
  }
  return state;
}

// EDIT-1.
void Apply(World& world, Pos pos, const SetEdit& edit) {
  if (!world.IsInHeight(pos)) return;
  const BlockState old = world.At(pos);
  const bool written =
      world.Set(Rule::kEdit1, pos, SettledAsSpelled(world, pos, edit.spec.block), 258);
  const bool data_changed = LoadGivenData(world, pos, edit.spec);
  if (data_changed) world.AnalogNotice(pos);
  world.Note(Rule::kEdit1, Situation(old, Bits(written, world.At(pos).block() != old.block())));
  if (!written && !data_changed) return;

  if (world.At(pos).block() != old.block()) world.RunRemovalCallback(pos, old, /*moved=*/false);
  const BlockState now = world.At(pos);
  world.Around(Rule::kEdit1, pos, now.block());
  if (HasAnalogValue(now)) world.AnalogNotice(pos);
}

BlockState PlacementState(World& world, Pos pos, BlockState state) {
  const BlockState defaults = state.block().DefaultState();
  for (const Property property :
       {Property::kPowered, Property::kPower, Property::kLit, Property::kExtended,
        Property::kEnabled, Property::kTriggered, Property::kCrafting}) {
    state = state.With(property, defaults.Get(property));
  }
  const auto derive = BehaviourOf(state).placement_state;
  return derive != nullptr ? derive(world, pos, state) : state;
}

// EDIT-2.
void Apply(World& world, Pos pos, const PlaceEdit& edit) {
  if (!world.IsInHeight(pos) || !world.At(pos).Is(Family::kAir)) {
    return world.Note(Rule::kEdit5, static_cast<int>(EditKind::kPlace));
  }
  const BlockState state = PlacementState(world, pos, edit.spec.block.state);
  const bool refused = state == kAir || !IsSupported(world, pos, state);
  world.Note(Rule::kEdit2, Situation(state, Bits(refused)));
  if (refused) return;

  world.Set(Rule::kEdit2, pos, state, 11);
  if (world.At(pos).block() != state.block()) return;
  if (state.Is(Trait::kBlockEntity)) {
    LoadGivenData(world, pos, edit.spec);
    world.AnalogNotice(pos);
  }
  const BlockState placed = world.At(pos);
  if (const auto after_placing = BehaviourOf(placed).after_placing)
    after_placing(world, pos, placed);
}

// EDIT-3.
void Apply(World& world, Pos pos, const BreakEdit& /*edit*/) {
  const BlockState state = world.At(pos);
  if (state.Is(Family::kAir)) return world.Note(Rule::kEdit5, static_cast<int>(EditKind::kBreak));
  world.Note(Rule::kEdit3, Situation(state));
  if (state.Is(Property::kWaterlogged))
    return world.HaltUnmodelled(pos, "would leave water behind");
  if (state.Is(Family::kPistonHead) && IsAttachedHead(world, pos, state)) {
    world.Remove(Rule::kEdit3, pos - state.facing());
  }
  if (state.Is(Family::kDoor) && state.Is(Property::kHalf, Word::kUpper)) {
    const BlockState below = world.At(pos + Dir::kDown);
    if (below.block() == state.block() && below.Is(Property::kHalf, Word::kLower)) {
      world.Set(Rule::kEdit3, pos + Dir::kDown, kAir, 35);
    }
  }
  world.Remove(Rule::kEdit3, pos);
  if (state.Is(Family::kMovingPiston)) {
    const Pos behind = pos - state.facing();
    if (IsPiston(world.At(behind)) && world.At(behind).Is(Property::kExtended)) {
      world.Remove(Rule::kEdit3, behind);
    }
  }
}

// EDIT-4.
void Apply(World& world, Pos pos, const UseEdit& /*edit*/) {
  const BlockState state = world.At(pos);
  const auto used = BehaviourOf(state).used;
  if (used == nullptr) return world.Note(Rule::kEdit5, static_cast<int>(EditKind::kUse));
  world.Note(Rule::kEdit4, Situation(state));
  used(world, pos, state);
}

// EDIT-8.
void Apply(World& world, Pos from, const UpdateEdit& edit) {
  world.Note(Rule::kEdit8, Situation(world.At(from), Bits(edit.to.has_value())));
  const Pos to = edit.to.value_or(from);
  for (Pos pos = from; pos.x <= to.x; ++pos.x) {
    for (pos.y = from.y; pos.y <= to.y; ++pos.y) {
      for (pos.z = from.z; pos.z <= to.z; ++pos.z) {
        const BlockState state = world.At(pos);
        if (state != kAir) world.Update(Rule::kEdit8, pos, {state.block()});
      }
    }
  }
}

// PLATE-3.
void Apply(World& world, Pos pos, const StandEdit& edit) {
  const auto found = std::ranges::find(world.standing, pos,
                                       [](const Standing& here) { return here.occupants.pos; });
  if (edit.living == 0 && edit.items == 0) {
    if (found != world.standing.end()) world.standing.erase(found);
    return;
  }
  (found != world.standing.end() ? *found : world.standing.emplace_back()) =
      Standing{{pos, edit.living, edit.items}, world.recorder.Sender()};
  const BlockState state = world.At(pos);
  if (const auto touched = BehaviourOf(state).touched) touched(world, pos, state);
}

// ANA-4.
void Apply(World& world, Pos pos, const FillEdit& edit) {
  const BlockState state = world.At(pos);
  if (state.facts().slots == 0) return world.Note(Rule::kEdit5, static_cast<int>(EditKind::kFill));
  world.Note(Rule::kAna4, Situation(state, 1));
  if (LoadData(world, pos, std::nullopt, &edit.items)) world.DataChanged(Rule::kEdit7, pos);
  world.AnalogNotice(pos);
}

// ANA-3.
void Apply(World& world, Pos pos, const FrameEdit& edit) {
  if (edit.facing) {
    world.frames[pos] = {pos, *edit.facing, edit.rotation};
  } else {
    world.frames.erase(pos);
  }
  world.AnalogNotice(pos);
}

}  // namespace

void ApplyEdit(World& world, const Edit& edit) {
  // In the order of EditKind.
  constexpr std::array<Rule, kEditKindCount> kRules = {Rule::kEdit4, Rule::kEdit1, Rule::kEdit2,
                                                       Rule::kEdit3, Rule::kEdit8, Rule::kPlate3,
                                                       Rule::kAna4,  Rule::kAna3};
  const int kind = static_cast<int>(KindOf(edit));
  const Recorder::Scope scope = world.recorder.Begin({.kind = Cause::Kind::kEdit,
                                                      .rule = kRules[kind],
                                                      .detail = kind,
                                                      .pos = edit.pos,
                                                      .before = world.At(edit.pos)});
  world.recorder.Sender();  // An edit is reported even if nothing follows.
  std::visit([&](const auto& action) { Apply(world, edit.pos, action); }, edit.action);
}

bool LoadData(World& world, Pos pos, std::optional<int> output, const Items* items) {
  BlockEntity* entity = world.cells.EntityAt(pos);
  if (entity == nullptr) return false;
  const BlockData before = world.cells.DataAt(pos);
  if (output && world.At(pos).Is(Family::kComparator)) entity->output = *output;
  if (items != nullptr) {
    std::ranges::fill(entity->slots, Slot{});
    for (const ItemStack& stack : *items) {
      if (stack.slot >= std::ssize(entity->slots)) continue;
      entity->slots[stack.slot] = {stack.item, stack.count};
    }
  }
  return world.cells.DataAt(pos) != before;
}

}  // namespace redstep::rules
