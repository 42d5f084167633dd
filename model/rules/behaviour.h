#pragma once

#include "model/rules/world.h"

namespace redstep::rules {

// The rules of one family of blocks. One that is null does nothing. Each works
// from the state that it is handed (UPD-5).
struct Behaviour {
  // The placement and removal callbacks of SET-2.
  void (*placed)(World&, Pos, BlockState, BlockState old, bool moved) = nullptr;
  void (*removed)(World&, Pos, BlockState old, bool moved) = nullptr;
  // The neighbour rule and the shape rule. For loss of support, see support.h.
  void (*updated)(World&, Pos, BlockState, const Notice&) = nullptr;
  BlockState (*reshaped)(World&, Pos, BlockState, Dir from, BlockState neighbour) = nullptr;
  // The phases of TICK-1.
  void (*tick)(World&, Pos, BlockState) = nullptr;
  void (*event)(World&, BlockState, const BlockEvent&) = nullptr;
  void (*touched)(World&, Pos, BlockState) = nullptr;
  void (*entity_tick)(World&, Pos, BlockState, BlockEntity&) = nullptr;
  // What a player does: EDIT-2 and EDIT-4. Air as the placement state refuses.
  BlockState (*placement_state)(World&, Pos, BlockState asked) = nullptr;
  void (*after_placing)(World&, Pos, BlockState) = nullptr;
  void (*used)(World&, Pos, BlockState) = nullptr;
};

extern const Behaviour kWire, kRepeater, kComparator, kTorch, kLamp, kBulb, kTarget, kLever,
    kButton, kPlate, kObserver, kDoor, kTrapdoor, kGate, kNoteBlock, kRail, kFence, kWall, kLeaves,
    kPiston, kPistonHead, kMovingPiston, kChest, kHopper, kDispenser, kCrafter;
inline constexpr Behaviour kNoRules;

inline const Behaviour& BehaviourOf(BlockState state) {
  // clang-format off
  switch (state.family()) {
    case Family::kWire: return kWire;
    case Family::kRepeater: return kRepeater;
    case Family::kComparator: return kComparator;
    case Family::kTorch: case Family::kWallTorch: return kTorch;
    case Family::kLamp: return kLamp;
    case Family::kLever: return kLever;
    case Family::kButton: return kButton;
    case Family::kPlate: case Family::kLightPlate: case Family::kHeavyPlate: return kPlate;
    case Family::kObserver: return kObserver;
    case Family::kTarget: return kTarget;
    case Family::kDoor: return kDoor;
    case Family::kTrapdoor: return kTrapdoor;
    case Family::kGate: return kGate;
    case Family::kNoteBlock: return kNoteBlock;
    case Family::kBulb: return kBulb;
    case Family::kRail: case Family::kPoweredRail: case Family::kDetectorRail: return kRail;
    case Family::kFence: case Family::kPane: return kFence;
    case Family::kWall: return kWall;
    case Family::kLeaves: return kLeaves;
    case Family::kPiston: case Family::kStickyPiston: return kPiston;
    case Family::kPistonHead: return kPistonHead;
    case Family::kMovingPiston: return kMovingPiston;
    case Family::kChest: return kChest;
    case Family::kHopper: return kHopper;
    case Family::kDropper: case Family::kDispenser: return kDispenser;
    case Family::kCrafter: return kCrafter;
    default: return kNoRules;
  }
  // clang-format on
}

inline bool IsDiode(BlockState state) {
  return state.Is(Family::kRepeater) || state.Is(Family::kComparator);
}
inline bool IsRail(BlockState state) { return &BehaviourOf(state) == &kRail; }
inline bool IsPiston(BlockState state) { return &BehaviourOf(state) == &kPiston; }
inline bool HasAnalogValue(BlockState state) { return state.facts().analog != Analog::kNone; }

}  // namespace redstep::rules
