// Hoppers, droppers, dispensers and crafters (HOP, DISP, CRAFT).

#include <algorithm>
#include <optional>

#include "model/rules/behaviour.h"
#include "model/rules/containers.h"
#include "model/rules/power.h"

namespace redstep::rules {
namespace {

// INV-5.
bool HaltsOnInserting(World& world, Pos pos) {
  if (!world.At(pos).Is(Trait::kUnmodelledMoves)) return false;
  world.HaltUnmodelled(pos, "would be handed an item");
  return true;
}

void HaltIfItGives(World& world, Pos pos) {
  const std::optional<Container> container = Container::At(world, pos);
  const bool ripe_composter = world.At(pos).Get(Property::kLevel) == 8;
  if (ripe_composter || (container && !container->IsEmpty())) {
    world.HaltUnmodelled(pos, "would have an item pulled from it");
  }
}

// HOP-1.
void UpdateHopper(World& world, Pos pos, BlockState hopper, const Notice& /*notice*/) {
  const bool enabled = !IsPowered(world, pos);
  if (enabled == hopper.Is(Property::kEnabled)) return;
  world.Note(Rule::kHop1, Bits(enabled));
  world.Set(Rule::kHop1, pos, hopper.With(Property::kEnabled, enabled), 2);
}

void PlaceHopper(World& world, Pos pos, BlockState hopper, BlockState old, bool /*moved*/) {
  if (!old.Is(Family::kHopper)) UpdateHopper(world, pos, hopper, {});
}

// What HOP-3 and HOP-4 share.
bool MoveOneItem(World& world, Rule rule, Container& from, Container& to,
                 const BlockEntity* giver) {
  for (int index = 0; index < from.size(); ++index) {
    if (from[index].empty()) continue;
    const Item item = from.TakeOne(rule, index);
    const bool taken = to.Insert(item, giver);
    world.Note(rule, Bits(taken, from[index].empty(), index > 0));
    if (taken) return true;
    from.AddOne(rule, index, item);
  }
  return false;
}

// HOP-3.
bool PushItem(World& world, Container& own, const BlockEntity& entity, Pos front) {
  if (HaltsOnInserting(world, front)) return false;
  std::optional<Container> target = Container::At(world, front);
  if (!target || target->IsFull()) return false;
  if (!MoveOneItem(world, Rule::kHop3, own, *target, &entity)) return false;
  target->Mark();
  return true;
}

// HOP-4. The cooldown that HOP-5 would give is overwritten, so the giver plays no part.
bool PullItem(World& world, Container& own, Pos above) {
  if (world.At(above).Is(Trait::kUnmodelledMoves)) {
    HaltIfItGives(world, above);
    return false;
  }
  std::optional<Container> source = Container::At(world, above);
  if (!source || !MoveOneItem(world, Rule::kHop4, *source, own, nullptr)) return false;
  source->Mark();
  return true;
}

// HOP-2.
void TickHopper(World& world, Pos pos, BlockState hopper, BlockEntity& entity) {
  if (entity.cooldown > 0) world.cells.EntityChanged(pos);
  entity.cooldown = std::max(entity.cooldown - 1, 0);
  entity.last_ticked = world.time;
  if (entity.cooldown > 0 || !hopper.Is(Property::kEnabled)) return;

  Container own = *Container::At(world, pos);
  const bool pushed = !own.IsEmpty() && PushItem(world, own, entity, pos + hopper.facing());
  const bool pulled = !own.IsFull() && PullItem(world, own, pos + Dir::kUp);
  world.Note(Rule::kHop2, Situation(hopper.facing(), Bits(pushed, pulled)));
  if (!pushed && !pulled) return;
  entity.cooldown = 8;
  own.Mark();
}

// What DISP-1 and CRAFT-1 share.
void FollowTrigger(World& world, Rule rule, Pos pos, BlockState state, bool powered) {
  if (powered == state.Is(Property::kTriggered)) return;
  world.Note(rule, Situation(state, Bits(powered, world.ticks.IsPending(pos, state.block()))));
  if (powered) {
    world.Schedule(rule, pos, state.block(), 4);
  } else {
    state = state.With(Property::kCrafting, false);
  }
  world.Set(rule, pos, state.With(Property::kTriggered, powered), 2);
}

// DISP-1.
void UpdateDispenser(World& world, Pos pos, BlockState state, const Notice& /*notice*/) {
  FollowTrigger(world, Rule::kDisp1, pos, state,
                IsPowered(world, pos) || IsPowered(world, pos + Dir::kUp));
}

// DISP-2.
std::optional<int> ChooseSlot(World& world, const Container& own) {
  std::optional<int> chosen;
  int filled = 0;
  for (int index = 0; index < own.size(); ++index) {
    if (!own[index].empty() && world.random.Draw(++filled) == 0) chosen = index;
  }
  world.Note(Rule::kDisp2, filled);
  return chosen;
}

// DISP-3.
void Drop(World& world, Pos pos, Container& own, int index, Pos front) {
  if (HaltsOnInserting(world, front)) return;
  std::optional<Container> target = Container::At(world, front);
  const bool leaves = !target || target->Insert(own[index].item, nullptr);
  world.Note(Rule::kDisp3, Situation(world.At(front), Bits(leaves)));
  if (leaves) {
    own.TakeOne(Rule::kDisp3, index);
  } else {
    world.AnalogNotice(pos);
  }
}

void TickDispenser(World& world, Pos pos, BlockState state) {
  Container own = *Container::At(world, pos);
  const std::optional<int> index = ChooseSlot(world, own);
  if (!index) return;
  if (state.Is(Family::kDropper)) return Drop(world, pos, own, *index, pos + state.facing());
  // DISP-4.
  const Item item = own[*index].item;
  const bool special = item.dispensing() == Dispensing::kUnmodelled;
  world.Note(Rule::kDisp4, Bits(special));
  if (special) return world.HaltUnmodelled(pos, "would use its " + std::string(item.name()));
  own.TakeOne(Rule::kDisp4, *index);
}

// CRAFT-1.
void UpdateCrafter(World& world, Pos pos, BlockState crafter, const Notice& /*notice*/) {
  FollowTrigger(world, Rule::kCraft1, pos, crafter, IsPowered(world, pos));
}

BlockState CrafterAsPlaced(World& world, Pos pos, BlockState crafter) {
  return crafter.With(Property::kTriggered, IsPowered(world, pos));
}

void AfterPlacingCrafter(World& world, Pos pos, BlockState crafter) {
  if (crafter.Is(Property::kTriggered)) world.Schedule(Rule::kCraft1, pos, crafter.block(), 4);
}

// CRAFT-2. Nothing is ever crafted, so the countdown of CRAFT-3 never starts.
void TickCrafter(World& world, Pos pos, BlockState /*crafter*/) {
  const Items grid = world.cells.DataAt(pos).items;
  const bool no_recipe = grid.empty() || (grid.size() == 1 && grid[0].item.name() == "cobblestone");
  world.Note(Rule::kCraft2, Bits(grid.empty(), no_recipe));
  if (!no_recipe) world.HaltUnmodelled(pos, "would try to craft");
}

}  // namespace

constexpr Behaviour kHopper = {
    .placed = PlaceHopper, .updated = UpdateHopper, .entity_tick = TickHopper};
constexpr Behaviour kDispenser = {.updated = UpdateDispenser, .tick = TickDispenser};
constexpr Behaviour kCrafter = {.updated = UpdateCrafter,
                                .tick = TickCrafter,
                                .placement_state = CrafterAsPlaced,
                                .after_placing = AfterPlacingCrafter};

}  // namespace redstep::rules
