#include "engine/base/states.h"

#include <optional>
#include <unordered_map>

namespace redstep::engine {
namespace {

constexpr Sides kBelow = SideBit(Dir::kDown);

std::optional<Property> SwitchOf(BlockState state) {
  switch (state.family()) {
    case Family::kTorch:
    case Family::kWallTorch:
    case Family::kLamp:
      return Property::kLit;
    case Family::kPiston:
    case Family::kStickyPiston:
      return Property::kExtended;
    case Family::kHopper:
      return Property::kEnabled;
    case Family::kDropper:
    case Family::kDispenser:
    case Family::kCrafter:
      return Property::kTriggered;
    default:
      return state.Has(Property::kPowered) ? std::optional(Property::kPowered) : std::nullopt;
  }
}

void MakeSource(StateInfo& info, int level, Sides weak, Sides strong) {
  info.weak = weak;
  info.strong = strong;
  if (level > 0) info.word = WithLevel(info.word, level) | kEmitting;
}

void DescribeWire(BlockState state, StateInfo& info) {
  info.word = WithLevel(info.word, state.Get(Property::kPower)) | kIsWire | kHearsUpdates;
  for (const Dir side : kHorizontalDirs) {
    const Word link = state.GetWord(SideProperty(side));
    if (link != Word::kNone) info.wire.connected |= SideBit(side);
    if (link == Word::kUp) info.wire.climbing |= SideBit(side);
  }
  info.shape_sides = kAllSides;
  info.has_placement = info.has_removal = true;
}

void DescribeDiode(BlockState state, StateInfo& info) {
  const Sides front = SideBit(Opposite(info.facing));
  MakeSource(info, info.on ? 15 : 0, front, front);
  info.word |= kHearsUpdates;
  info.has_placement = info.has_removal = info.has_tick = true;
  if (info.family == Family::kRepeater) {
    info.delay = static_cast<uint8_t>(2 * state.Get(Property::kDelay));
    info.locked = state.Is(Property::kLocked);
    info.attracts = AxisSides(info.facing);
    info.shape_sides = kAllSides & ~AxisSides(info.facing);
  } else {
    info.word = WithLevel(info.word, 0);  // The cell keeps the stored output there.
    info.delay = 2;
    info.subtracts = state.Is(Property::kMode, Word::kSubtract);
    info.shape_sides = kBelow;
  }
}

// The blocks of POW-2.
void DescribeSource(BlockState state, StateInfo& info) {
  const int level = info.on ? 15 : 0;
  switch (info.family) {
    case Family::kWire:
      return DescribeWire(state, info);
    case Family::kRepeater:
    case Family::kComparator:
      return DescribeDiode(state, info);
    case Family::kRedstoneBlock:
      return MakeSource(info, 15, kAllSides, 0);
    case Family::kTarget:
      info.has_placement = info.has_tick = true;
      return MakeSource(info, state.Get(Property::kPower), kAllSides, 0);
    case Family::kObserver:
      info.attracts = info.shape_sides = SideBit(info.facing);
      info.has_placement = true;
      MakeSource(info, level, SideBit(Opposite(info.facing)), SideBit(Opposite(info.facing)));
      break;
    case Family::kTorch:
    case Family::kWallTorch:
      if (info.family == Family::kWallTorch) info.support = Opposite(info.facing);
      info.word |= kHearsUpdates;
      info.has_placement = true;
      MakeSource(info, level, kAllSides & ~SideBit(info.support), SideBit(Dir::kUp));
      break;
    case Family::kLever:
    case Family::kButton:
      if (state.Is(Property::kFace, Word::kWall)) info.support = Opposite(info.facing);
      if (state.Is(Property::kFace, Word::kCeiling)) info.support = Dir::kUp;
      info.delay = state.Is(Trait::kStone) ? 20 : 30;
      MakeSource(info, level, kAllSides, SideBit(info.support));
      break;
    case Family::kPlate:
      info.delay = 20;
      MakeSource(info, level, kAllSides, kBelow);
      break;
    case Family::kLightPlate:
    case Family::kHeavyPlate:
      info.delay = 10;
      MakeSource(info, state.Get(Property::kPower), kAllSides, kBelow);
      break;
    default:
      return;
  }
  if (info.family != Family::kObserver) info.shape_sides = SideBit(info.support);
  info.has_removal = info.has_tick = true;
}

// Which callbacks the other blocks have.
void DescribeMechanism(StateInfo& info) {
  switch (info.family) {
    case Family::kLamp:
    case Family::kDropper:
    case Family::kDispenser:
    case Family::kCrafter:
      info.has_tick = true;
      break;
    case Family::kRail:
    case Family::kPoweredRail:
    case Family::kDetectorRail:
      info.has_placement = info.has_removal = true;
      break;
    case Family::kBulb:
    case Family::kHopper:
    case Family::kPiston:
    case Family::kStickyPiston:
      info.has_placement = true;
      break;
    case Family::kPistonHead:
      info.shape_sides = SideBit(Opposite(info.facing));
      info.sticky = info.state().Is(Property::kType, Word::kSticky);
      info.has_removal = true;
      break;
    case Family::kDoor:
    case Family::kNoteBlock:
      info.shape_sides = kVerticalSides;
      break;
    case Family::kGate:
      info.shape_sides = AxisSides(Clockwise(info.facing));
      break;
    case Family::kTrapdoor:
      break;
    case Family::kFence:
    case Family::kPane:
    case Family::kChest:
      info.shape_sides = kHorizontalSides;
      return;
    case Family::kWall:
      info.shape_sides = kAllSides & ~kBelow;
      return;
    case Family::kLeaves:
      info.shape_sides = kAllSides;
      info.has_tick = true;
      return;
    default:
      return;
  }
  info.word |= kHearsUpdates;
}

StateInfo Describe(BlockState state) {
  const StateFacts& facts = state.facts();
  StateInfo info = {.word = state.id(),
                    .outline = facts.outline,
                    .block = state.block(),
                    .toggled = state,
                    .family = facts.family,
                    .reaction = facts.reaction,
                    .analog = facts.analog,
                    .slots = facts.slots};
  if (state.Is(Trait::kConductor)) info.word |= kConducts;
  if (state.Is(Trait::kSignalSource)) info.attracts = kAllSides;
  info.has_entity = state.Is(Trait::kBlockEntity) || info.family == Family::kMovingPiston;
  info.waterlogged = state.Is(Property::kWaterlogged);
  info.has_removal = info.slots > 0;
  info.meets_items = info.slots > 0 || state.Is(Trait::kUnmodelledMoves);
  if (info.family != Family::kInert) {
    if (state.Has(Property::kFacing)) info.facing = state.facing();
    if (const std::optional<Property> property = SwitchOf(state)) {
      info.on = state.Is(*property);
      info.toggled = state.With(*property, !info.on);
    }
    DescribeSource(state, info);
    DescribeMechanism(info);
  }
  if (state.Is(Trait::kHeedsPlacement)) info.guarded = info.has_placement = true;
  if (state.Is(Trait::kHeedsNeighbourUpdate)) {
    info.guarded = true;
    info.word |= kHearsUpdates;
  }
  if (state.Is(Trait::kHeedsShapeUpdate)) {
    info.guarded = true;
    info.shape_sides = kAllSides;
  }
  // These three look at the update's source or pass it on.
  info.ignores_repeats = !info.guarded && info.family != Family::kDoor && !info.IsRail() &&
                         info.family != Family::kPistonHead;
  if (info.shape_sides != 0) info.word |= kHearsShapes;
  return info;
}

// All that a wire's cached links take from a cell near it.
uint64_t WiringKey(const StateInfo& info) {
  uint64_t key = (info.word & (kHearsUpdates | kConducts | kIsWire)) >> kLevelShift;
  key |= info.family == Family::kHopper ? 1 : info.family == Family::kTrapdoor ? 2 : 0;
  for (const Sides sides : {info.weak, info.strong, info.attracts, info.shape_sides,
                            info.outline.full, info.wire.connected, info.wire.climbing}) {
    key = key << 6 | sides;
  }
  return key;
}

}  // namespace

const StateTable& StateTable::Get() {
  static const StateTable kTable;
  return kTable;
}

StateTable::StateTable() {
  std::unordered_map<uint64_t, uint16_t> wirings;
  infos_.reserve(BlockState::Count());
  for (int id = 0; id < BlockState::Count(); ++id) {
    StateInfo& info = infos_.emplace_back(Describe(BlockState(static_cast<uint16_t>(id))));
    info.wiring = wirings.try_emplace(WiringKey(info), wirings.size()).first->second;
    if (info.family == Family::kWire) {
      wires_[WireIndex(info.wire, LevelOf(info.word))] = info.state();
    }
  }
  const BlockState moving = Block::Named("moving_piston").DefaultState();
  for (const int sticky : {0, 1}) {
    const Word type = sticky != 0 ? Word::kSticky : Word::kNormal;
    for (const Dir facing : kAllDirs) {
      moving_pistons[sticky][Index(facing)] = moving.With(Property::kType, type).WithFacing(facing);
      piston_heads[sticky][Index(facing)] =
          head_block.DefaultState().With(Property::kType, type).WithFacing(facing);
    }
  }
}

}  // namespace redstep::engine
