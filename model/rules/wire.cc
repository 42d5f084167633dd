// Wire's shape and callbacks (WIRE), and the default controller (DEF).

#include "model/rules/wire.h"

#include "model/rules/behaviour.h"
#include "model/rules/power.h"
#include "model/rules/support.h"

namespace redstep::rules {
namespace {

int ConnectedSides(BlockState wire) {
  return static_cast<int>(
      std::ranges::count_if(kCompassOrder, [&](Dir side) { return IsConnected(wire, side); }));
}
bool IsDot(BlockState wire) { return ConnectedSides(wire) == 0; }
bool IsCross(BlockState wire) { return ConnectedSides(wire) == 4; }

// WIRE-2.
bool Attracts(BlockState state, Dir side) {
  if (state.Is(Family::kRepeater)) return AxisOf(state.facing()) == AxisOf(side);
  if (state.Is(Family::kObserver)) return state.facing() == side;
  return state.Is(Trait::kSignalSource);
}

// WIRE-3.
Word RawSide(const World& world, Pos pos, Dir side) {
  const Pos beside = pos + side;
  const BlockState state = world.At(beside);
  if ((state.Is(Family::kTrapdoor) || CanCarryWire(world, beside, state)) &&
      world.At(beside + Dir::kUp).Is(Family::kWire)) {
    const bool covered = world.IsConductor(pos + Dir::kUp);
    const bool full = world.OutlineOf(beside, state).Has(Opposite(side), Face::kFull);
    world.Note(Rule::kWire3, Situation(side, Bits(covered, full, state.Is(Trait::kConductor))));
    if (!covered) return full ? Word::kUp : Word::kSide;
  }
  if (Attracts(state, side)) return Word::kSide;
  const bool descends =
      !state.Is(Trait::kConductor) && world.At(beside + Dir::kDown).Is(Family::kWire);
  return descends ? Word::kSide : Word::kNone;
}

enum class AsOf : uint8_t { kDot, kCross };
AsOf Itself(BlockState wire) { return IsDot(wire) ? AsOf::kDot : AsOf::kCross; }

// WIRE-4.
BlockState FullShape(const World& world, Pos pos, BlockState wire, AsOf as_of) {
  bool north_south = false;
  bool west_east = false;
  for (const Dir side : kCompassOrder) {
    const Word raw = RawSide(world, pos, side);
    wire = wire.With(SideProperty(side), raw);
    if (raw != Word::kNone) (AxisOf(side) == Axis::kZ ? north_south : west_east) = true;
  }
  world.Note(Rule::kWire4, Bits(north_south, west_east, as_of == AsOf::kDot));
  if (as_of == AsOf::kDot && !north_south && !west_east) return wire;
  for (const Dir side : kCompassOrder) {
    const bool other_axis = AxisOf(side) == Axis::kZ ? west_east : north_south;
    if (!other_axis && !IsConnected(wire, side)) wire = wire.With(SideProperty(side), Word::kSide);
  }
  return wire;
}

// WIRE-5.
BlockState Reshaped(World& world, Pos pos, BlockState wire, Dir from, BlockState /*neighbour*/) {
  if (from == Dir::kDown) return wire;
  if (from == Dir::kUp) return FullShape(world, pos, wire, Itself(wire));
  const Word raw = RawSide(world, pos, from);
  const bool one_side = !IsCross(wire) && (raw != Word::kNone) == IsConnected(wire, from);
  const BlockState result =
      one_side ? wire.With(SideProperty(from), raw) : FullShape(world, pos, wire, AsOf::kCross);
  if (result != wire) {
    world.Note(Rule::kWire5, Situation(from, Bits(one_side, wire.Is(Property::kPower)) +
                                                 4 * ConnectedSides(result)));
  }
  return result;
}

BlockState PlacementState(World& world, Pos pos, BlockState wire) {
  return FullShape(world, pos, wire, AsOf::kCross);
}

// WIRE-6.
void Use(World& world, Pos pos, BlockState wire) {
  if (!IsCross(wire) && !IsDot(wire)) return;
  const BlockState toggled = FullShape(world, pos, wire, IsDot(wire) ? AsOf::kCross : AsOf::kDot);
  world.Note(Rule::kWire6, Bits(IsDot(wire), toggled == wire, wire.Is(Property::kPower)));
  if (toggled == wire) return;
  world.Set(Rule::kWire6, pos, toggled, 3);
  const MaybeOrientation orientation = world.Orient(std::nullopt, Dir::kUp);
  for (const Dir side : kCompassOrder) {
    if (IsConnected(wire, side) == IsConnected(toggled, side)) continue;
    if (!world.IsConductor(pos + side)) continue;
    world.Note(Rule::kWire6, Situation(side, 2));
    world.Around(Rule::kWire6, pos + side, {wire.block(), Front(orientation, side)},
                 Opposite(side));
  }
}

// DEF-1.
void RunDefaultController(World& world, Pos pos, BlockState wire) {
  const int outside = Input(world, pos, Wires::kIgnored);
  const int from_wire =
      FromWire(world, pos, [](Pos, BlockState other) { return other.Get(Property::kPower); });
  const int target = std::max(outside, from_wire);  // WIRE-10.
  const int power = wire.Get(Property::kPower);
  if (target == power) return;
  const bool present = world.At(pos) == wire;
  world.Note(Rule::kDef1, Bits(target > power, target == 0, power == 0, outside > 0, from_wire > 0,
                               outside >= from_wire, present, target == 1));
  if (present) world.Set(Rule::kDef1, pos, wire.With(Property::kPower, target), 2);

  const std::array<Pos, 7> offsets = HashOrder(world.InWorld(pos));
  const auto place_of = [&](Pos offset) {
    return static_cast<int>(std::ranges::find(offsets, offset) - offsets.begin());
  };
  world.Note(Rule::kDef2, place_of({}) + 7 * place_of(Offset(Dir::kNorth)));
  for (const Pos offset : offsets) world.Around(Rule::kDef1, pos + offset, wire.block());
}

void RunController(World& world, Pos pos, BlockState wire, MaybeOrientation orientation,
                   bool placement) {
  if (world.experimental()) {
    RunExperimentalController(world, pos, wire.block(), orientation, placement);
  } else {
    RunDefaultController(world, pos, wire);
  }
}

// WIRE-11.
void Updated(World& world, Pos pos, BlockState wire, const Notice& notice) {
  if (world.experimental() && notice.source == wire.block()) return;
  const bool supported = IsSupported(world, pos, wire);
  world.Note(Rule::kWire11, Bits(supported, notice.orientation.has_value()));
  if (supported) {
    RunController(world, pos, wire, notice.orientation, /*placement=*/false);
  } else {
    world.Remove(Rule::kWire11, pos);
  }
}

// WIRE-14.
void CornerPass(World& world, Pos pos, Block wire) {
  const auto visit = [&](Dir side, Pos cell) {
    if (!world.At(cell).Is(Family::kWire)) return;
    world.Note(Rule::kWire14, Situation(side, cell.y - pos.y + 1));
    world.Around(Rule::kWire14, cell, wire);
    for (const Dir dir : kIndexOrder) world.Around(Rule::kWire14, cell + dir, wire);
  };
  for (const Dir side : kCompassOrder) visit(side, pos + side);
  for (const Dir side : kCompassOrder) {
    visit(side, pos + side + (world.IsConductor(pos + side) ? Dir::kUp : Dir::kDown));
  }
}

// WIRE-12.
void Placed(World& world, Pos pos, BlockState wire, BlockState old, bool /*moved*/) {
  if (old.Is(Family::kWire)) return;
  RunController(world, pos, wire, std::nullopt, /*placement=*/true);
  world.Note(Rule::kWire12, Bits(world.At(pos) != wire, world.experimental()));
  world.Around(Rule::kWire12, pos + Dir::kUp, wire.block());
  world.Around(Rule::kWire12, pos + Dir::kDown, wire.block());
  CornerPass(world, pos, wire.block());
}

// WIRE-13.
void Removed(World& world, Pos pos, BlockState wire, bool moved) {
  world.Note(Rule::kWire13, Bits(moved, wire.Is(Property::kPower), world.experimental()));
  if (moved) return;
  for (const Dir dir : kIndexOrder) world.Around(Rule::kWire13, pos + dir, wire.block());
  RunController(world, pos, wire, std::nullopt, /*placement=*/false);
  CornerPass(world, pos, wire.block());
}

}  // namespace

bool WirePointsAt(const World& world, Pos pos, BlockState wire, Dir towards) {
  if (!IsHorizontal(towards)) return towards == Dir::kDown;
  const bool points = IsConnected(FullShape(world, pos, wire, Itself(wire)), towards);
  world.Note(Rule::kWire7, Situation(towards, Bits(points, IsConnected(wire, towards))));
  return points;
}

constexpr Behaviour kWire = {.placed = Placed,
                             .removed = Removed,
                             .updated = Updated,
                             .reshaped = Reshaped,
                             .placement_state = PlacementState,
                             .used = Use};

}  // namespace redstep::rules
