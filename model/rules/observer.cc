// Observers (OBS).

#include "model/rules/behaviour.h"

namespace redstep::rules {
namespace {

// OBS-1.
BlockState Reshaped(World& world, Pos pos, BlockState observer, Dir from,
                    BlockState /*neighbour*/) {
  if (from != observer.facing()) return observer;
  const bool powered = observer.Is(Property::kPowered);
  const bool pending = world.ticks.IsPending(pos, observer.block());
  world.Note(Rule::kObs1, Situation(from, Bits(powered, pending,
                                               world.ticks.IsAboutToRun(pos, observer.block()))));
  if (!powered && !pending) world.Schedule(Rule::kObs1, pos, observer.block(), 2);
  return observer;
}

// OBS-3.
void Notify(World& world, Pos pos, BlockState observer) {
  const Dir forward = Opposite(observer.facing());
  const Notice notice = {observer.block(), world.Orient(forward, std::nullopt)};
  world.Note(Rule::kObs3, Situation(world.At(pos + forward)));
  world.Update(Rule::kObs3, pos + forward, notice);
  world.Around(Rule::kObs3, pos + forward, notice, observer.facing());
}

// OBS-2.
void Tick(World& world, Pos pos, BlockState observer) {
  const bool powered = observer.Is(Property::kPowered);
  world.Note(Rule::kObs2, Bits(powered, world.ticks.IsPending(pos, observer.block())));
  world.Set(Rule::kObs2, pos, observer.With(Property::kPowered, !powered), 2);
  if (!powered) world.Schedule(Rule::kObs2, pos, observer.block(), 2);
  Notify(world, pos, observer);
}

// OBS-4.
void Placed(World& world, Pos pos, BlockState observer, BlockState old, bool moved) {
  if (old.Is(Family::kObserver) || !observer.Is(Property::kPowered)) return;
  const bool pending = world.ticks.IsPending(pos, observer.block());
  world.Note(Rule::kObs4, Bits(pending, moved));
  if (pending) return;
  world.Set(Rule::kObs4, pos, observer.With(Property::kPowered, false), 18);
  Notify(world, pos, observer);
}

// OBS-5.
void Removed(World& world, Pos pos, BlockState observer, bool moved) {
  const bool powered = observer.Is(Property::kPowered);
  const bool pending = world.ticks.IsPending(pos, observer.block());
  world.Note(Rule::kObs5, Bits(powered, pending, moved));
  if (powered && pending) Notify(world, pos, observer);
}

}  // namespace

constexpr Behaviour kObserver = {
    .placed = Placed, .removed = Removed, .reshaped = Reshaped, .tick = Tick};

}  // namespace redstep::rules
