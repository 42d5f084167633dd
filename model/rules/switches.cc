// Levers, buttons, pressure plates and targets (LEVER, BTN, PLATE, TGT).

#include <algorithm>

#include "model/rules/behaviour.h"
#include "model/rules/power.h"
#include "model/rules/support.h"

namespace redstep::rules {
namespace {

// LEVER-2.
void Notify(World& world, Pos pos, BlockState state) {
  const Dir attached = *SupportSide(state);
  const Notice notice = {
      state.block(), world.Orient(attached, IsHorizontal(attached) ? Dir::kUp : state.facing())};
  world.Around(Rule::kLever2, pos, notice);
  world.Around(Rule::kLever2, pos + attached, notice);
}

void RemoveSwitch(World& world, Pos pos, BlockState state, bool moved) {
  const bool powered = state.Is(Property::kPowered);
  world.Note(Rule::kLever2, Situation(*SupportSide(state), Bits(powered, moved)));
  if (powered && !moved) Notify(world, pos, state);
}

void Switch(World& world, Rule rule, Pos pos, BlockState state, bool powered) {
  world.Note(rule, Situation(*SupportSide(state), Bits(powered, state.Is(Trait::kStone))));
  world.Set(rule, pos, state.With(Property::kPowered, powered), 3);
  Notify(world, pos, state);
}

// LEVER-3.
void UseLever(World& world, Pos pos, BlockState lever) {
  Switch(world, Rule::kLever3, pos, lever, !lever.Is(Property::kPowered));
}

// BTN-1.
void UseButton(World& world, Pos pos, BlockState button) {
  if (button.Is(Property::kPowered)) return;
  Switch(world, Rule::kBtn1, pos, button, true);
  world.Schedule(Rule::kBtn1, pos, button.block(), button.Is(Trait::kStone) ? 20 : 30);
}

// BTN-2.
void TickButton(World& world, Pos pos, BlockState button) {
  if (button.Is(Property::kPowered)) Switch(world, Rule::kBtn2, pos, button, false);
}

// PLATE-1.
int PressedLevel(const World& world, Pos pos, BlockState plate) {
  const auto found = std::ranges::find(world.standing, pos,
                                       [](const Standing& here) { return here.occupants.pos; });
  if (found == world.standing.end()) return 0;
  const int64_t living = found->occupants.living;
  const int64_t all = living + found->occupants.items;
  if (plate.Is(Family::kPlate)) return (plate.Is(Trait::kStone) ? living : all) > 0 ? 15 : 0;
  const int64_t level = plate.Is(Family::kLightPlate) ? all : (all + 9) / 10;
  return static_cast<int>(std::min<int64_t>(level, 15));
}

void NotifyFromPlate(World& world, Rule rule, Pos pos, BlockState plate) {
  world.Around(rule, pos, plate.block());
  world.Around(rule, pos + Dir::kDown, plate.block());
}

// PLATE-2.
void Check(World& world, Pos pos, BlockState plate) {
  const int level = PressedLevel(world, pos, plate);
  const bool differs = level != LevelOf(world, pos, plate);
  const bool weighted = !plate.Is(Family::kPlate);
  world.Note(Rule::kPlate2, Situation(plate, Bits(differs, level > 0)));
  if (differs) {
    world.Set(
        Rule::kPlate2, pos,
        weighted ? plate.With(Property::kPower, level) : plate.With(Property::kPowered, level > 0),
        2);
    NotifyFromPlate(world, Rule::kPlate2, pos, plate);
  }
  if (level > 0) world.Schedule(Rule::kPlate2, pos, plate.block(), weighted ? 10 : 20);
}

// PLATE-3.
void TouchPlate(World& world, Pos pos, BlockState plate) {
  const bool pressed = LevelOf(world, pos, plate) > 0;
  world.Note(Rule::kPlate3, Situation(plate, Bits(pressed, plate.Is(Trait::kStone))));
  if (!pressed) Check(world, pos, plate);
}

void TickPlate(World& world, Pos pos, BlockState plate) {
  if (LevelOf(world, pos, plate) > 0) Check(world, pos, plate);
}

// PLATE-4.
void RemovePlate(World& world, Pos pos, BlockState plate, bool moved) {
  const bool pressed = LevelOf(world, pos, plate) > 0;
  world.Note(Rule::kPlate4, Situation(plate, Bits(pressed, moved)));
  if (pressed && !moved) NotifyFromPlate(world, Rule::kPlate4, pos, plate);
}

// TGT-2.
void TickTarget(World& world, Pos pos, BlockState target) {
  world.Note(Rule::kTgt2, Bits(target.Is(Property::kPower)));
  world.Set(Rule::kTgt2, pos, target.With(Property::kPower, 0), 3);
}

void PlaceTarget(World& world, Pos pos, BlockState target, BlockState old, bool moved) {
  if (old.Is(Family::kTarget) || !target.Is(Property::kPower)) return;
  const bool pending = world.ticks.IsPending(pos, target.block());
  world.Note(Rule::kTgt2, 2 + Bits(pending, moved));
  if (!pending) world.Set(Rule::kTgt2, pos, target.With(Property::kPower, 0), 18);
}

}  // namespace

constexpr Behaviour kLever = {.removed = RemoveSwitch, .used = UseLever};
constexpr Behaviour kButton = {.removed = RemoveSwitch, .tick = TickButton, .used = UseButton};
constexpr Behaviour kPlate = {.removed = RemovePlate, .tick = TickPlate, .touched = TouchPlate};
constexpr Behaviour kTarget = {.placed = PlaceTarget, .tick = TickTarget};

}  // namespace redstep::rules
