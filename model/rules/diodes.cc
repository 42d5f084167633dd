// Repeaters and comparators (DIODE, REP, CMP).

#include <algorithm>
#include <optional>

#include "model/rules/behaviour.h"
#include "model/rules/containers.h"
#include "model/rules/power.h"
#include "model/rules/support.h"

namespace redstep::rules {
namespace {

bool IsOn(BlockState diode) { return diode.Is(Property::kPowered); }

// DIODE-1.
std::array<Dir, 2> SidesOf(BlockState diode) {
  return {Clockwise(diode.facing()), Anticlockwise(diode.facing())};
}

// DIODE-2.
int RearSignal(const World& world, Pos pos, BlockState diode) {
  const Pos rear = pos + diode.facing();
  const BlockState behind = world.At(rear);
  const int signal = Signal(world, rear, Opposite(diode.facing()));
  const int wire_power = behind.Is(Family::kWire) ? behind.Get(Property::kPower) : 0;
  if (signal > 0 || wire_power > 0) {
    world.Note(Rule::kDiode2,
               Situation(behind, Bits(diode.Is(Family::kRepeater), wire_power > signal)));
  }
  return std::max(signal, wire_power);
}

// DIODE-3.
void NotifyFront(World& world, Pos pos, BlockState diode) {
  const Dir forward = Opposite(diode.facing());
  const Notice notice = {diode.block(), world.Orient(forward, Dir::kUp)};
  world.Note(Rule::kDiode3, Situation(world.At(pos + forward), Bits(diode.Is(Family::kRepeater))));
  world.Update(Rule::kDiode3, pos + forward, notice);
  world.Around(Rule::kDiode3, pos + forward, notice, diode.facing());
}

// DIODE-4.
void Placed(World& world, Pos pos, BlockState diode, BlockState /*old*/, bool /*moved*/) {
  NotifyFront(world, pos, diode);
}

void Removed(World& world, Pos pos, BlockState diode, bool moved) {
  world.Note(Rule::kDiode4, Situation(diode, Bits(moved, IsOn(diode))));
  if (!moved) NotifyFront(world, pos, diode);
}

// DIODE-5.
bool BreaksForLackOfSupport(World& world, Pos pos, BlockState diode) {
  if (IsSupported(world, pos, diode)) return false;
  world.Note(Rule::kDiode5, Situation(diode, Bits(IsOn(diode))));
  world.Remove(Rule::kDiode5, pos);
  for (const Dir dir : kIndexOrder) world.Around(Rule::kDiode5, pos + dir, diode.block());
  return true;
}

// DIODE-6.
void AfterPlacing(World& world, Pos pos, BlockState diode, bool should_be_on) {
  world.Note(Rule::kDiode6, Situation(diode, Bits(should_be_on)));
  if (should_be_on) world.Schedule(Rule::kDiode6, pos, diode.block(), 1);
}

// DIODE-7.
bool FeedsDiode(const World& world, Pos pos, BlockState diode) {
  const BlockState front = world.At(pos - diode.facing());
  if (!IsDiode(front)) return false;
  const int kinds = Bits(diode.Is(Family::kRepeater), front.Is(Family::kRepeater));
  world.Note(Rule::kDiode7, Situation(diode.facing(), Situation(front.facing(), kinds)));
  return front.facing() != Opposite(diode.facing());
}

// REP-1.
int DelayOf(BlockState repeater) { return 2 * repeater.Get(Property::kDelay); }

bool IsLocked(const World& world, Pos pos, BlockState repeater) {
  for (const Dir side : SidesOf(repeater)) {
    const BlockState beside = world.At(pos + side);
    if (!IsDiode(beside) || Strong(world, pos + side, Opposite(side)) == 0) continue;
    world.Note(Rule::kRep1, Situation(side, Bits(side == Clockwise(repeater.facing()),
                                                 beside.Is(Family::kRepeater), IsOn(repeater))));
    return true;
  }
  return false;
}

// REP-2.
void UpdateRepeater(World& world, Pos pos, BlockState repeater, const Notice& /*notice*/) {
  if (BreaksForLackOfSupport(world, pos, repeater) || IsLocked(world, pos, repeater)) return;
  const bool should_be_on = RearSignal(world, pos, repeater) > 0;
  if (IsOn(repeater) == should_be_on || world.IsAboutToRun(pos, repeater)) return;
  const int priority = FeedsDiode(world, pos, repeater) ? -3 : IsOn(repeater) ? -2 : -1;
  world.Note(Rule::kRep2,
             Bits(should_be_on, priority == -3, world.handling_tick) + 4 * DelayOf(repeater));
  world.Schedule(Rule::kRep2, pos, repeater.block(), DelayOf(repeater), priority);
}

// REP-3. A repeater stretches a short pulse to its full delay. If the input has
// already gone, no neighbour will wake it, so it books its own turn-off.
void TickRepeater(World& world, Pos pos, BlockState repeater) {
  const bool locked = IsLocked(world, pos, repeater);
  const bool should_be_on = RearSignal(world, pos, repeater) > 0;
  world.Note(Rule::kRep3, Bits(locked, should_be_on, IsOn(repeater)) + 4 * DelayOf(repeater));
  if (locked) return;
  if (IsOn(repeater)) {
    if (!should_be_on) world.Set(Rule::kRep3, pos, repeater.With(Property::kPowered, false), 2);
    return;
  }
  world.Set(Rule::kRep3, pos, repeater.With(Property::kPowered, true), 2);
  if (!should_be_on) world.Schedule(Rule::kRep3, pos, repeater.block(), DelayOf(repeater), -2);
}

// REP-4.
BlockState WithLock(World& world, Pos pos, BlockState repeater) {
  return repeater.With(Property::kLocked, IsLocked(world, pos, repeater));
}

BlockState ReshapeRepeater(World& world, Pos pos, BlockState repeater, Dir from,
                           BlockState /*neighbour*/) {
  if (AxisOf(from) == AxisOf(repeater.facing())) return repeater;
  const BlockState result = WithLock(world, pos, repeater);
  if (result != repeater) {
    world.Note(Rule::kRep4, Situation(from, Bits(result.Is(Property::kLocked), IsOn(repeater),
                                                 world.ticks.IsPending(pos, repeater.block()),
                                                 world.ticks.IsAboutToRun(pos, repeater.block()))));
  }
  return result;
}

void AfterPlacingRepeater(World& world, Pos pos, BlockState repeater) {
  AfterPlacing(world, pos, repeater, RearSignal(world, pos, repeater) > 0);
}

// REP-5.
void UseRepeater(World& world, Pos pos, BlockState repeater) {
  const int delay = repeater.Get(Property::kDelay) % 4 + 1;
  world.Note(Rule::kRep5, Bits(world.ticks.IsPending(pos, repeater.block())) + 2 * delay);
  world.Set(Rule::kRep5, pos, repeater.With(Property::kDelay, delay), 3);
}

// ANA-3.
std::optional<int> FrameValue(const World& world, Pos pos, Dir facing) {
  const auto found = world.frames.find(pos);
  if (found == world.frames.end()) return std::nullopt;
  const ItemFrame& frame = found->second;
  world.Note(Rule::kAna3,
             Situation(facing, Bits(frame.facing == facing, frame.rotation.has_value())));
  if (frame.facing != facing) return std::nullopt;
  return frame.rotation ? *frame.rotation + 1 : 0;
}

// CMP-1.
int RearValue(World& world, Pos pos, BlockState comparator) {
  const Pos rear = pos + comparator.facing();
  const int signal = RearSignal(world, pos, comparator);
  std::optional<int> value = AnalogValue(world, rear);
  const bool looks_through = !value && world.IsConductor(rear);
  if (looks_through && signal < 15) {
    const Pos far = rear + comparator.facing();
    const std::optional<int> far_value = AnalogValue(world, far);
    value = std::max(far_value, FrameValue(world, far, comparator.facing()));
  }
  world.Note(Rule::kCmp1,
             Situation(comparator.facing(), Bits(looks_through, value.has_value(), signal > 0,
                                                 signal == 15, value.value_or(signal) < signal)));
  return value.value_or(signal);
}

// CMP-2.
int SideValue(const World& world, Pos pos, BlockState comparator) {
  int highest = 0;
  for (const Dir side : SidesOf(comparator)) {
    const BlockState beside = world.At(pos + side);
    const int value = beside.Is(Family::kRedstoneBlock) || beside.Is(Family::kWire)
                          ? LevelOf(world, pos + side, beside)
                          : Strong(world, pos + side, Opposite(side));
    if (value > 0) {
      world.Note(Rule::kCmp2,
                 Situation(beside, Bits(side == Clockwise(comparator.facing()), highest > 0)));
    }
    highest = std::max(highest, value);
  }
  return highest;
}

bool Subtracts(BlockState comparator) { return comparator.Is(Property::kMode, Word::kSubtract); }

// CMP-3. It should be on exactly when this is above 0.
int ResultOf(World& world, Pos pos, BlockState comparator) {
  const int rear = RearValue(world, pos, comparator);
  const int side = SideValue(world, pos, comparator);
  if (side > rear) return 0;
  return Subtracts(comparator) ? rear - side : rear;
}

int StoredOutput(const World& world, Pos pos) {
  const BlockEntity* entity = world.cells.EntityAt(pos);
  return entity != nullptr ? entity->output : 0;
}

// CMP-4.
void UpdateComparator(World& world, Pos pos, BlockState comparator, const Notice& /*notice*/) {
  if (BreaksForLackOfSupport(world, pos, comparator) || world.IsAboutToRun(pos, comparator)) return;
  const int result = ResultOf(world, pos, comparator);
  const bool level_differs = result != StoredOutput(world, pos);
  const bool state_differs = IsOn(comparator) != (result > 0);
  if (!level_differs && !state_differs) return;
  const bool feeds_diode = FeedsDiode(world, pos, comparator);
  world.Note(Rule::kCmp4, Bits(level_differs, state_differs, feeds_diode, result > 0,
                               Subtracts(comparator), world.handling_tick));
  world.Schedule(Rule::kCmp4, pos, comparator.block(), 2, feeds_diode ? -1 : 0);
}

// CMP-5.
void TickComparator(World& world, Pos pos, BlockState comparator) {
  const int result = ResultOf(world, pos, comparator);
  const bool changed = result != StoredOutput(world, pos);
  world.Note(Rule::kCmp5, Bits(changed, Subtracts(comparator), IsOn(comparator)) + 8 * result);
  if (BlockEntity* entity = world.cells.EntityAt(pos); entity != nullptr && changed) {
    entity->output = result;
    world.DataChanged(Rule::kCmp5, pos);
  }
  if (Subtracts(comparator) && !changed) return;
  if (IsOn(comparator) != (result > 0)) {
    world.Set(Rule::kCmp5, pos, comparator.With(Property::kPowered, result > 0), 2);
  }
  NotifyFront(world, pos, comparator);
}

void AfterPlacingComparator(World& world, Pos pos, BlockState comparator) {
  AfterPlacing(world, pos, comparator, ResultOf(world, pos, comparator) > 0);
}

// CMP-6.
void UseComparator(World& world, Pos pos, BlockState comparator) {
  world.Note(Rule::kCmp6, Bits(Subtracts(comparator), IsOn(comparator)));
  const BlockState switched =
      comparator.With(Property::kMode, Subtracts(comparator) ? Word::kCompare : Word::kSubtract);
  world.Set(Rule::kCmp6, pos, switched, 2);
  TickComparator(world, pos, switched);
}

}  // namespace

constexpr Behaviour kRepeater = {.placed = Placed,
                                 .removed = Removed,
                                 .updated = UpdateRepeater,
                                 .reshaped = ReshapeRepeater,
                                 .tick = TickRepeater,
                                 .placement_state = WithLock,
                                 .after_placing = AfterPlacingRepeater,
                                 .used = UseRepeater};

constexpr Behaviour kComparator = {.placed = Placed,
                                   .removed = Removed,
                                   .updated = UpdateComparator,
                                   .tick = TickComparator,
                                   .after_placing = AfterPlacingComparator,
                                   .used = UseComparator};

}  // namespace redstep::rules
