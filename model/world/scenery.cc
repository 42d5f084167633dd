#include "model/world/scenery.h"

#include <algorithm>
#include <optional>

#include "model/world/block_text.h"
#include "model/world/table/table.h"

namespace redstep {
namespace {

using table::Ground;
using table::Habit;

// In game ticks. Lava is that of the overworld, and coral takes the least of its random waits.
constexpr int kWaterDelay = 5;
constexpr int kLavaDelay = 30;
constexpr int kFallDelay = 2;
constexpr int kDragonEggDelay = 5;
constexpr int kCoralDelay = 60;

constexpr int kFallingLevel = 8;
constexpr int kLongestTripwire = 41;
constexpr int kScaffoldingFallsAt = 7;

bool Does(BlockState state, Habit habit) { return table::SceneryFactsOf(state).habits.Has(habit); }
bool Is(BlockState state, Ground ground) { return table::GroundsOf(state).Has(ground); }
bool HoldsWater(BlockState state) {
  return Does(state, Habit::kWater) || Does(state, Habit::kWaterlogged);
}

// For properties and words that no rule names.
bool HasValue(BlockState state, std::string_view property, std::string_view value) {
  return WithProperty(state, property, value) == state;
}

// Water or lava in one cell.
struct Fluid {
  bool lava = false;
  int level = 0;  // 0 is a source, 1 to 7 ever thinner, and from 8 it is falling.

  static std::optional<Fluid> In(BlockState state) {
    if (Does(state, Habit::kWaterlogged)) return Fluid{};
    if (!Does(state, Habit::kWater) && !Does(state, Habit::kLava)) return std::nullopt;
    return Fluid{Does(state, Habit::kLava), std::min(state.Get(Property::kLevel), kFallingLevel)};
  }
  // The level that it gives the cell beside it; none reaches kFallingLevel.
  int LevelBeside() const { return level % kFallingLevel + (lava ? 2 : 1); }
};

// One block and the questions that the game asks about it.
class Guard {
 public:
  Guard(const Surroundings& world, Pos pos, BlockState state)
      : world_(world), pos_(pos), state_(state), facts_(table::SceneryFactsOf(state)) {}

  SceneryResponse OnPlacement() const {
    if (std::ranges::any_of(kAllDirs, [&](Dir side) { return WouldPower(side); }))
      return {"would give power"};
    if (Has(Habit::kRestless)) return {"would change by itself"};
    if (Has(Habit::kTripwire) && HooksWouldNotice()) return {"would attach or release its hooks"};
    if (const std::string_view action = ActionOnContact(); !action.empty()) return {action};
    return {{}, RecheckDelay()};
  }

  SceneryResponse OnNeighbourUpdate() const {
    if (Has(Habit::kFollowsPower) && world_.IsPoweredAt(pos_) != state_.Is(Property::kPowered)) {
      return {"would follow its power"};
    }
    if (Has(Habit::kRunsOnPower) && world_.IsPoweredAt(pos_)) return {"would run"};
    if (const std::string_view action = ActionOnContact(); !action.empty()) return {action};
    return {{}, Has(Habit::kWater) || Has(Habit::kLava) ? RecheckDelay() : 0};
  }

  SceneryResponse OnShapeUpdate(Dir from) const {
    const bool looks = facts_.looks_on_any_update || from == facts_.support;
    if (looks && facts_.breaking_delay == 0 && !HasFooting()) return {"would lose its support"};
    if (Has(Habit::kClings) && LosesAFace()) return {"would lose its support"};
    if (Has(Habit::kPaired) && LostOtherHalf(from)) return {"would break with its other half"};
    if (Has(Habit::kHardens) && TouchesWater()) return {"would harden"};
    if (Has(Habit::kHook) && HookIsStale()) return {"would attach or release its tripwire"};
    if (WouldPower(from)) return {"would give power"};
    if (ChangesShape(from)) return {"would change its shape"};
    if (Has(Habit::kUnjudged)) return {"might change with its neighbour"};
    if (Has(Habit::kSmothered) && from != Dir::kUp) return {};
    return {{}, RecheckDelay()};
  }

  SceneryResponse OnRecheck() const {
    if (Has(Habit::kFalls) && Is(At(Dir::kDown), Ground::kReplaceable)) return {"would fall"};
    if (Has(Habit::kScaffolding) && ScaffoldingIsStale())
      return {"would fall or change its distance"};
    if (facts_.breaking_delay > 0 && !HasFooting()) return {"would lose its support"};
    if (Has(Habit::kSmothered) && IsSmothered()) return {"would turn to dirt"};
    if (IsDryCoral()) return {"would die"};
    if (const std::optional<Fluid> fluid = Fluid::In(state_)) {
      if (Spreads(*fluid)) return {"would flow"};
      if (fluid->level > 0 && FedLevel(*fluid) != fluid->level) return {"would change its level"};
      if (Has(Habit::kWater) && fluid->level == 0 && IsOverBubbles()) return {"would bubble"};
    }
    return {};
  }

 private:
  bool Has(Habit habit) const { return facts_.habits.Has(habit); }
  BlockState At(Dir side) const { return world_.StateAt(pos_ + side); }
  bool Offers(Dir side, Face face) const {
    return world_.OutlineAt(pos_ + side).Has(Opposite(side), face);
  }
  template <typename Sides, typename Test>
  bool AnyNeighbour(const Sides& sides, Test test) const {
    return std::ranges::any_of(sides, [&](Dir side) { return test(At(side)); });
  }

  int RecheckDelay() const {
    if (Has(Habit::kFalls))
      return state_.block().name() == "dragon_egg" ? kDragonEggDelay : kFallDelay;
    if (Has(Habit::kScaffolding)) return 1;
    if (Has(Habit::kSmothered) && IsSmothered()) return 1;
    if (facts_.breaking_delay > 0 && !HasFooting()) return facts_.breaking_delay;
    if (IsDryCoral()) return kCoralDelay;
    if (Has(Habit::kLava)) return kLavaDelay;
    return HoldsWater(state_) ? kWaterDelay : 0;
  }

  // What happens at once, both on a write and on a neighbour update.
  std::string_view ActionOnContact() const {
    if (Has(Habit::kExplodes) && world_.IsPoweredAt(pos_)) return "would explode";
    if (Has(Habit::kAbsorbs) && AnyNeighbour(kAllDirs, HoldsWater)) return "would soak up water";
    if (Has(Habit::kLava) && LavaSets()) return "would turn to stone";
    return {};
  }

  bool WouldPower(Dir side) const {
    constexpr EnumSet<Family> kReceivers = {
        Family::kLamp,         Family::kDoor,   Family::kTrapdoor,    Family::kGate,
        Family::kNoteBlock,    Family::kBulb,   Family::kPoweredRail, Family::kPiston,
        Family::kStickyPiston, Family::kHopper, Family::kDropper,     Family::kDispenser,
        Family::kCrafter};
    if (!Has(Habit::kEmits)) return false;
    const BlockState other = At(side);
    if (other.Is(Family::kRepeater) || other.Is(Family::kComparator))
      return other.facing() == Opposite(side);
    return other.Is(Family::kWire) || kReceivers.Has(other.family());
  }

  bool HasFooting() const {
    if (facts_.footing.empty()) return true;
    const BlockState support = At(facts_.support);
    EnumSet<Ground> offered = table::GroundsOf(support);
    if (Offers(facts_.support, Face::kFull)) offered.Add(Ground::kFullFace);
    if (Offers(facts_.support, Face::kCentre)) offered.Add(Ground::kCentreFace);
    if (support.block() == state_.block()) offered.Add(Ground::kOwnKind);
    if ((offered & facts_.footing).empty()) return false;
    if (Has(Habit::kPrickly)) {
      return !AnyNeighbour(kHorizontalDirs, [](BlockState other) {
        return Is(other, Ground::kSolid) || Does(other, Habit::kLava);
      });
    }
    if (Has(Habit::kThirsty) && !offered.Has(Ground::kOwnKind)) {
      return std::ranges::any_of(kHorizontalDirs, [&](Dir side) {
        return HoldsWater(world_.StateAt(pos_ + Dir::kDown + side));
      });
    }
    return true;
  }

  // A vine may also hang from the same face of a vine above.
  bool LosesAFace() const {
    const bool hangs = !state_.Has(Property::kDown) && At(Dir::kUp).block() == state_.block();
    return std::ranges::any_of(kAllDirs, [&](Dir side) {
      if (!state_.Is(SideProperty(side))) return false;
      if (Offers(side, Face::kFull) || At(side).Is(Trait::kFullCube)) return false;
      return !(hangs && IsHorizontal(side) && At(Dir::kUp).Is(SideProperty(side)));
    });
  }

  bool LostOtherHalf(Dir from) const {
    const bool is_bed = !state_.Has(Property::kHalf);
    const auto is_first = [&](BlockState half) {
      return is_bed ? HasValue(half, "part", "foot") : half.Is(Property::kHalf, Word::kLower);
    };
    const Dir onward = is_bed ? state_.facing() : Dir::kUp;
    if (from != (is_first(state_) ? onward : Opposite(onward))) return false;
    return At(from).block() != state_.block() || is_first(At(from)) == is_first(state_);
  }

  bool ChangesShape(Dir from) const {
    if (Has(Habit::kStairs)) return IsHorizontal(from) && !HasValue(state_, "shape", StairShape());
    if (Has(Habit::kSnowy)) {
      return from == Dir::kUp && Is(At(from), Ground::kSnow) != HasValue(state_, "snowy", "true");
    }
    if (Has(Habit::kCampfire)) {
      return from == Dir::kDown &&
             (At(from).block().name() == "hay_block") != HasValue(state_, "signal_fire", "true");
    }
    if (Has(Habit::kBell) && from == Opposite(state_.facing())) {
      const bool is_held = Offers(from, Face::kFull);
      return HasValue(state_, "attachment", is_held ? "single_wall" : "double_wall");
    }
    if (Has(Habit::kTripwire) && IsHorizontal(from)) {
      const bool joins = Does(At(from), Habit::kTripwire) || IsHookFacing(At(from), Opposite(from));
      return joins != state_.Is(SideProperty(from));
    }
    return false;
  }

  // Stairs bend towards stairs of the same half that lie across their back, or else their front,
  // unless the flight goes straight on at that side.
  std::string_view StairShape() const {
    const Dir facing = state_.facing();
    const auto facing_at = [&](Dir side) -> std::optional<Dir> {
      const BlockState other = At(side);
      if (!Does(other, Habit::kStairs) ||
          other.Get(Property::kHalf) != state_.Get(Property::kHalf)) {
        return std::nullopt;
      }
      return other.facing();
    };
    for (const bool outer : {true, false}) {
      const std::optional<Dir> across = facing_at(outer ? facing : Opposite(facing));
      if (!across || AxisOf(*across) == AxisOf(facing)) continue;
      if (facing_at(outer ? Opposite(*across) : *across) == facing) continue;
      if (*across == Anticlockwise(facing)) return outer ? "outer_left" : "inner_left";
      return outer ? "outer_right" : "inner_right";
    }
    return "straight";
  }

  static bool IsHookFacing(BlockState state, Dir facing) {
    return Does(state, Habit::kHook) && state.facing() == facing;
  }
  // The hook that faces this cell at the end of the tripwire in this direction.
  std::optional<BlockState> HookAtEnd(Dir dir) const {
    Pos end = pos_ + dir;
    for (int length = 1; length < kLongestTripwire && Does(world_.StateAt(end), Habit::kTripwire);
         ++length) {
      end = end + dir;
    }
    const BlockState last = world_.StateAt(end);
    return IsHookFacing(last, Opposite(dir)) ? std::optional(last) : std::nullopt;
  }
  bool HooksWouldNotice() const {
    return std::ranges::any_of(kHorizontalDirs,
                               [&](Dir dir) { return HookAtEnd(dir) && HookAtEnd(Opposite(dir)); });
  }
  // A hook that is not attached notices nothing but a write of tripwire.
  bool HookIsStale() const {
    return HasValue(state_, "attached", "true") && !HookAtEnd(state_.facing());
  }

  bool IsSmothered() const {
    return Is(At(Dir::kUp), Ground::kSolid) && !At(Dir::kUp).Is(Family::kGate) &&
           !(At(Dir::kUp).Is(Family::kMovingPiston) && Is(state_, Ground::kFarmland));
  }

  bool IsDryCoral() const {
    return Has(Habit::kDriesOut) && !HoldsWater(state_) && !AnyNeighbour(kAllDirs, HoldsWater);
  }

  bool ScaffoldingIsStale() const {
    const auto distance_at = [&](Dir side) {
      return Does(At(side), Habit::kScaffolding) ? At(side).Get(Property::kDistance)
                                                 : kScaffoldingFallsAt;
    };
    const bool is_stacked = Does(At(Dir::kDown), Habit::kScaffolding);
    int distance = !is_stacked && Offers(Dir::kDown, Face::kFull) ? 0 : distance_at(Dir::kDown);
    for (const Dir side : kHorizontalDirs) distance = std::min(distance, distance_at(side) + 1);
    return distance == kScaffoldingFallsAt || distance != state_.Get(Property::kDistance) ||
           HasValue(state_, "bottom", "true") != (distance > 0 && !is_stacked);
  }

  bool TouchesWater() const {
    return std::ranges::any_of(kAllDirs, [&](Dir side) {
      return side != Dir::kDown && HoldsWater(At(side)) && !Offers(side, Face::kFull);
    });
  }

  bool LavaSets() const {
    const bool makes_basalt = Is(At(Dir::kDown), Ground::kSoulSoil);
    return std::ranges::any_of(kAllDirs, [&](Dir side) {
      return side != Dir::kDown &&
             (HoldsWater(At(side)) || (makes_basalt && At(side).block().name() == "blue_ice"));
    });
  }

  bool IsOverBubbles() const {
    const BlockState below = At(Dir::kDown);
    return Is(below, Ground::kSoulSand) || below.block().name() == "magma_block" ||
           below.block().name() == "bubble_column";
  }

  bool IsOpen(Dir side) const {
    return !state_.facts().outline.Has(side, Face::kFull) && !Offers(side, Face::kFull);
  }

  // The same fluid on this side, if nothing lies between.
  std::optional<Fluid> SameFluid(Fluid fluid, Dir side) const {
    const std::optional<Fluid> other = Fluid::In(At(side));
    return other && other->lava == fluid.lava && IsOpen(side) ? other : std::nullopt;
  }

  // Only source water fills a block that can be waterlogged, which takes two sources beside it.
  bool WouldBecomeSource(Pos cell) const {
    return std::ranges::count_if(kHorizontalDirs, [&](Dir side) {
             return Is(world_.StateAt(cell + side), Ground::kWaterSource);
           }) >= 2;
  }

  bool Floods(Fluid fluid, Dir side) const {
    if (!IsOpen(side)) return false;
    const BlockState other = At(side);
    if (const std::optional<Fluid> there = Fluid::In(other)) {
      return there->lava != fluid.lava && (side == Dir::kDown || there->level > 0);
    }
    if (other.Has(Property::kWaterlogged)) return !fluid.lava && WouldBecomeSource(pos_ + side);
    return !Is(other, Ground::kSolid) && !Is(other, Ground::kDamming);
  }

  bool Spreads(Fluid fluid) const {
    if (Floods(fluid, Dir::kDown)) return true;
    const bool pours_down = fluid.level > 0 && SameFluid(fluid, Dir::kDown);
    if (pours_down || fluid.LevelBeside() >= kFallingLevel) return false;
    return std::ranges::any_of(kHorizontalDirs, [&](Dir side) { return Floods(fluid, side); });
  }

  // The level that its neighbours keep a flowing cell at; nothing if it would dry up.
  std::optional<int> FedLevel(Fluid fluid) const {
    const BlockState below = At(Dir::kDown);
    const bool has_bed = Is(below, Ground::kSolid) || Is(below, Ground::kWaterSource);
    if (!fluid.lava && has_bed && WouldBecomeSource(pos_)) return 0;
    if (SameFluid(fluid, Dir::kUp)) return kFallingLevel;
    int level = kFallingLevel;
    for (const Dir side : kHorizontalDirs) {
      if (const std::optional<Fluid> other = SameFluid(fluid, side))
        level = std::min(level, other->LevelBeside());
    }
    return level < kFallingLevel ? std::optional(level) : std::nullopt;
  }

  const Surroundings& world_;
  Pos pos_;
  BlockState state_;
  const table::SceneryFacts& facts_;
};

}  // namespace

SceneryResponse RespondAsScenery(const Surroundings& world, Pos pos, BlockState state,
                                 Stimulus stimulus, Dir from) {
  const Guard guard(world, pos, state);
  switch (stimulus) {
    case Stimulus::kPlacement:
      return guard.OnPlacement();
    case Stimulus::kNeighbourUpdate:
      return guard.OnNeighbourUpdate();
    case Stimulus::kShapeUpdate:
      return guard.OnShapeUpdate(from);
    case Stimulus::kRecheck:
      break;
  }
  return guard.OnRecheck();
}

}  // namespace redstep
