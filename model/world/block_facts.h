#pragma once

#include <cstdint>

#include "model/world/enum_set.h"
#include "model/world/geometry.h"

namespace redstep {

// Which rules a block follows. Blocks of a family differ only in their facts.
enum class Family : uint8_t {
  kAir,  // Cave air and void air too.
  kInert,
  kWire,
  kRepeater,
  kComparator,
  kTorch,
  kWallTorch,
  kLamp,
  kRedstoneBlock,
  kLever,
  kButton,
  kPlate,
  kLightPlate,
  kHeavyPlate,
  kObserver,
  kTarget,
  kDoor,
  kTrapdoor,
  kGate,
  kNoteBlock,
  kBulb,
  kRail,
  kPoweredRail,  // Activator rails too.
  kDetectorRail,
  kFence,
  kPane,  // Bars too.
  kWall,
  kLeaves,
  kPiston,
  kStickyPiston,
  kPistonHead,
  kMovingPiston,
  kSlime,
  kHoney,
  kBarrel,
  kShulkerBox,
  kChest,
  kHopper,
  kDropper,
  kDispenser,
  kCrafter,
  kFacedContainer,  // Has slots, but item moves are not modelled (INV-1).
};
inline constexpr int kFamilyCount = static_cast<int>(Family::kFacedContainer) + 1;

enum class Trait : uint8_t {
  kConductor,        // POW-3.
  kFullCube,         // In the first group of a paste.
  kSignalSource,     // POW-2, wire and the inert sources included.
  kBlockEntity,      // PUSH-2.
  kStone,            // Buttons and plates: BTN-1, PLATE-1.
  kIron,             // Doors and trapdoors: DOOR-2.
  kNetherBrick,      // Fences: CONN-1.
  kNeverJoined,      // CONN-1's exceptions.
  kRaisesWallPost,   // The blocks that CONN-2 names in its last line.
  kLog,              // LEAF-1.
  kMobHead,          // NOTE-3.
  kUnmodelledMoves,  // A hopper or dropper would move items in or out, by rules not modelled.
  kHeedsPlacement,   // These three: see scenery.h.
  kHeedsNeighbourUpdate,
  kHeedsShapeUpdate,
};

// PUSH-1. Piston bases are kNormal.
enum class Reaction : uint8_t { kNormal, kBlocks, kBreaks, kPushOnly };

// Where the value of ANA-1 comes from.
enum class Analog : uint8_t {
  kNone,
  kFixed,  // StateFacts::analog_value.
  kContents,
  kChest,
  kCrafter,
  kUnmodelled,  // Reading it stops the run.
};

enum class Face : uint8_t { kFull, kRigid, kCentre };

// What the rules ask of a collision box.
struct Outline {
  // One bit a direction, by its index. SUP-1.
  uint8_t full = 0;
  uint8_t rigid = 0;
  uint8_t centre = 0;
  // What the underside covers (CONN-2): the strip of each horizontal direction,
  // and the middle under the bit of kDown.
  uint8_t underside = 0;

  constexpr bool Has(Dir side, Face face) const {
    const uint8_t sides = face == Face::kFull ? full : face == Face::kRigid ? rigid : centre;
    return (sides >> Index(side) & 1) != 0;
  }
  constexpr bool CoversStrip(Dir side) const { return (underside >> Index(side) & 1) != 0; }
  constexpr bool CoversMiddle() const { return CoversStrip(Dir::kDown); }
};

// The properties that rules read. Others are reached by name (block_text.h).
enum class Property : uint8_t {
  kDown,
  kUp,
  kNorth,
  kSouth,
  kWest,
  kEast,  // In the order of Dir.
  kCrafting,
  kDelay,
  kDistance,
  kEnabled,
  kExtended,
  kFace,
  kFacing,
  kHalf,
  kHinge,
  kInstrument,
  kInWall,
  kLevel,
  kLit,
  kLocked,
  kMode,
  kNote,
  kOpen,
  kOrientation,
  kPersistent,
  kPower,
  kPowered,
  kShape,
  kShort,
  kTriggered,
  kType,
  kWaterlogged,
};
inline constexpr int kPropertyCount = static_cast<int>(Property::kWaterlogged) + 1;

constexpr Property SideProperty(Dir side) { return static_cast<Property>(side); }

// Property values other than numbers and truth values. Words that no rule
// names, such as most instruments, have higher numbers.
enum class Word : uint8_t {
  kDown,
  kUp,
  kNorth,
  kSouth,
  kWest,
  kEast,  // In the order of Dir.
  kNone,
  kSide,
  kLow,
  kTall,
  kFloor,
  kWall,
  kCeiling,
  kCompare,
  kSubtract,
  kLower,
  kUpper,
  kBottom,
  kTop,
  kDouble,
  kSingle,
  kLeft,
  kRight,
  kNormal,
  kSticky,
  kHarp,
  kNorthSouth,
  kEastWest,
  kAscendingEast,
  kAscendingWest,
  kAscendingNorth,
  kAscendingSouth,
  kSouthEast,
  kSouthWest,
  kNorthWest,
  kNorthEast,
};

struct StateFacts {
  EnumSet<Trait> traits;
  Outline outline;  // Empty for a moving piston: see OutlineOf in snapshot.h.
  uint16_t block = 0;
  Family family = Family::kAir;
  Reaction reaction = Reaction::kNormal;
  Analog analog = Analog::kNone;
  uint8_t analog_value = 0;
  uint8_t slots = 0;  // Of this one block; 0 unless it is a container.
  Word instrument = Word::kHarp;
};

}  // namespace redstep
