#pragma once

#include <cstdint>
#include <string_view>

#include "model/world/block.h"

// The rows of rows.inc, which generate.py writes. Numbers index other rows.

namespace redstep::table {

inline constexpr int kMostProperties = 7;

// Something that the game does with a block and that no rule models.
enum class Habit : uint8_t {
  kFollowsPower,
  kExplodes,
  kRunsOnPower,
  kFalls,
  kHardens,
  kWater,
  kLava,
  kWaterlogged,
  kAbsorbs,
  kDriesOut,
  kStairs,
  kSnowy,
  kSmothered,
  kCampfire,
  kPaired,
  kClings,
  kTripwire,
  kHook,
  kBell,
  kThirsty,
  kPrickly,
  kScaffolding,
  kEmits,     // A source that is on, though POW-2 lets it give 0.
  kRestless,  // Changes by itself some time after it is written.
  kUnjudged,  // Has a shape rule whose outcome the guard cannot tell.
};

// What a block is to one that rests on it or flows into it.
enum class Ground : uint8_t {
  kFullFace,  // These three depend on who asks.
  kCentreFace,
  kOwnKind,
  kAnything,
  kSolid,  // The game's loose notion of bulk: signs and fences have it.
  kTop,    // Reaches the top of its cell somewhere.
  kReplaceable,
  kDamming,  // Holds back fluids without being solid.
  kWaterSource,
  kDirt,
  kFarmland,
  kSand,
  kGravel,
  kTerracotta,
  kClay,
  kSoulSand,
  kSoulSoil,
  kNetherrack,
  kNylium,
  kJungleLog,
  kMangroveLeaves,
  kCactus,
  kIce,
  kSnow,
};

struct SceneryFacts {
  EnumSet<Habit> habits;
  // Unless this is empty, the block needs one of these on the side `support`.
  EnumSet<Ground> footing;
  Dir support;
  bool looks_on_any_update;
  uint8_t breaking_delay;
};

// LAND-5: outlines at progress 0 by motion, at one half by motion, and at 1.
struct MotionRow {
  uint16_t outlines[13];
};

// The facts that differ between the states of a block.
struct VariantRow {
  EnumSet<Trait> traits;
  uint16_t outline;
  uint16_t motion;
  uint16_t scenery;
  uint16_t grounds;
  Analog analog;
  uint8_t analog_value;
};

// The facts that all the states of a block share.
struct KindRow {
  Family family;
  EnumSet<Trait> traits;
  Reaction reaction;
  uint8_t slots;
  std::string_view instrument;
};

struct DomainRow {
  std::string_view name;
  std::string_view values;  // With spaces between them.
};

struct LayoutRow {
  uint8_t count;
  uint8_t domains[kMostProperties];
};

struct BlockRow {
  std::string_view name;
  uint16_t kind;
  uint16_t layout;
  uint16_t default_offset;
  uint16_t variant_run;  // Where the variants of its states start.
};

struct ItemRow {
  std::string_view name;
  uint8_t stack_limit;
  Dispensing dispensing;
};

}  // namespace redstep::table
