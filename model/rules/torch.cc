// Floor and wall torches (TORCH).

#include <algorithm>

#include "model/rules/behaviour.h"
#include "model/rules/power.h"
#include "model/rules/support.h"

namespace redstep::rules {
namespace {

constexpr int kBurnoutRecords = 8;

// TORCH-1.
bool HasInput(const World& world, Pos pos, BlockState torch) {
  const Dir attached = *SupportSide(torch);
  return Signal(world, pos + attached, Opposite(attached)) > 0;
}

// TORCH-2.
void Notify(World& world, Pos pos, BlockState torch) {
  const MaybeOrientation orientation = torch.Is(Family::kWallTorch)
                                           ? world.Orient(Opposite(torch.facing()), Dir::kUp)
                                           : world.Orient(std::nullopt, Dir::kUp);
  for (const Dir dir : kIndexOrder) {
    world.Around(Rule::kTorch2, pos + dir, {torch.block(), Front(orientation, dir)});
  }
}

void Placed(World& world, Pos pos, BlockState torch, BlockState old, bool /*moved*/) {
  world.Note(Rule::kTorch2, Situation(*SupportSide(torch), Bits(old.block() == torch.block())));
  Notify(world, pos, torch);
}

void Removed(World& world, Pos pos, BlockState torch, bool moved) {
  world.Note(Rule::kTorch2, Situation(*SupportSide(torch), 2 + Bits(torch.Is(Property::kLit))));
  if (!moved) Notify(world, pos, torch);
}

// TORCH-3.
void Updated(World& world, Pos pos, BlockState torch, const Notice& /*notice*/) {
  const bool lit = torch.Is(Property::kLit);
  if (lit != HasInput(world, pos, torch) || world.IsAboutToRun(pos, torch)) return;
  world.Note(Rule::kTorch3, Situation(*SupportSide(torch), Bits(lit, world.handling_tick)));
  world.Schedule(Rule::kTorch3, pos, torch.block(), 2);
}

// TORCH-4.
void Tick(World& world, Pos pos, BlockState torch) {
  const bool lit = torch.Is(Property::kLit);
  const bool has_input = HasInput(world, pos, torch);
  world.torch_history.DropExpired(world.time);
  const int records = world.torch_history.CountAt(pos);
  world.Note(Rule::kTorch4, Bits(lit, has_input) + 4 * std::min(records, kBurnoutRecords));

  if (lit && has_input) {
    world.Set(Rule::kTorch4, pos, torch.With(Property::kLit, false), 3);
    world.torch_history.Add(pos, world.time);
    if (records + 1 < kBurnoutRecords) return;
    const Block block = world.At(pos).block();
    world.Note(Rule::kTorch5, Bits(world.ticks.IsPending(pos, block)));
    world.Schedule(Rule::kTorch5, pos, block, 160);
  } else if (!lit && !has_input && records < kBurnoutRecords) {
    world.Set(Rule::kTorch4, pos, torch.With(Property::kLit, true), 3);
  }
}

}  // namespace

constexpr Behaviour kTorch = {
    .placed = Placed, .removed = Removed, .updated = Updated, .tick = Tick};

}  // namespace redstep::rules
