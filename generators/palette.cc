#include "generators/palette.h"

#include <algorithm>
#include <string_view>

namespace redstep {
namespace {

// Machines that fly must not reach the world border.
constexpr int kFurthest = kMaxHorizontal - 1024;

// A name that stands twice is drawn twice as often. The plainest come first.
// clang-format off
constexpr std::string_view kTypicalBlocks[] = {
    "stone", "stone", "stone", "stone", "white_wool", "oak_planks", "soul_sand",
    "glass", "glass", "glass", "smooth_stone_slab", "oak_stairs", "glowstone",
    "stone_button", "stone_button", "oak_button",
    "oak_pressure_plate", "stone_pressure_plate",
    "light_weighted_pressure_plate", "heavy_weighted_pressure_plate",
    "barrel", "barrel", "barrel", "chest", "chest", "shulker_box", "furnace",
    "composter", "composter", "water_cauldron", "respawn_anchor",
    "oak_door", "iron_door", "oak_trapdoor", "iron_trapdoor", "waxed_copper_bulb",
    "rail", "rail", "rail", "rail", "rail", "detector_rail",
    "powered_rail", "powered_rail", "powered_rail", "activator_rail",
    "oak_fence", "nether_brick_fence", "glass_pane", "iron_bars",
    "obsidian", "white_glazed_terracotta", "white_glazed_terracotta",
    "sand", "tnt", "oak_sign", "water", "cake", "skeleton_skull",
};
// clang-format on

Piece PieceOfInert(BlockState state) {
  const StateFacts& facts = state.facts();
  const EnumSet<Trait> heeds = {Trait::kHeedsPlacement, Trait::kHeedsNeighbourUpdate,
                                Trait::kHeedsShapeUpdate};
  if (!(facts.traits & heeds).empty() || facts.analog == Analog::kUnmodelled) {
    return Piece::kUnmodelled;
  }
  if (facts.slots > 0) return Piece::kContainer;
  if (facts.analog == Analog::kFixed) return Piece::kGauge;
  if (state.Is(Trait::kLog)) return Piece::kLog;
  if (!facts.outline.Has(Dir::kUp, Face::kFull)) return Piece::kOddShape;
  if (facts.reaction == Reaction::kBlocks || facts.reaction == Reaction::kPushOnly) {
    return Piece::kObstacle;
  }
  return state.Is(Trait::kConductor) ? Piece::kSolid : Piece::kGlass;
}

// kUnmodelled where it depends on more than the family.
constexpr std::array<Piece, kFamilyCount> kPieceOfFamily = [] {
  constexpr std::pair<Family, Piece> kPairs[] = {
      {Family::kAir, Piece::kNothing},
      {Family::kWire, Piece::kWire},
      {Family::kRepeater, Piece::kRepeater},
      {Family::kComparator, Piece::kComparator},
      {Family::kTorch, Piece::kTorch},
      {Family::kWallTorch, Piece::kWallTorch},
      {Family::kLamp, Piece::kLamp},
      {Family::kRedstoneBlock, Piece::kRedstoneBlock},
      {Family::kLever, Piece::kLever},
      {Family::kButton, Piece::kButton},
      {Family::kPlate, Piece::kPlate},
      {Family::kLightPlate, Piece::kPlate},
      {Family::kHeavyPlate, Piece::kPlate},
      {Family::kObserver, Piece::kObserver},
      {Family::kTarget, Piece::kTarget},
      {Family::kDoor, Piece::kDoor},
      {Family::kTrapdoor, Piece::kTrapdoor},
      {Family::kGate, Piece::kGate},
      {Family::kNoteBlock, Piece::kNoteBlock},
      {Family::kBulb, Piece::kBulb},
      {Family::kRail, Piece::kRail},
      {Family::kPoweredRail, Piece::kPoweredRail},
      {Family::kDetectorRail, Piece::kRail},
      {Family::kFence, Piece::kFence},
      {Family::kPane, Piece::kPane},
      {Family::kWall, Piece::kWall},
      {Family::kLeaves, Piece::kLeaves},
      {Family::kPiston, Piece::kPiston},
      {Family::kStickyPiston, Piece::kStickyPiston},
      {Family::kPistonHead, Piece::kPistonHead},
      {Family::kMovingPiston, Piece::kNothing},
      {Family::kSlime, Piece::kSlime},
      {Family::kHoney, Piece::kHoney},
      {Family::kBarrel, Piece::kContainer},
      {Family::kShulkerBox, Piece::kContainer},
      {Family::kChest, Piece::kContainer},
      {Family::kHopper, Piece::kHopper},
      {Family::kDropper, Piece::kDropper},
      {Family::kDispenser, Piece::kDispenser},
      {Family::kCrafter, Piece::kCrafter},
  };
  std::array<Piece, kFamilyCount> pieces{};
  pieces.fill(Piece::kUnmodelled);
  for (const auto& pair : kPairs) pieces[static_cast<int>(pair.first)] = pair.second;
  return pieces;
}();

template <typename Enum>
std::vector<Enum> Members(EnumSet<Enum> set, int count) {
  std::vector<Enum> members;
  for (int i = 0; i < count; ++i) {
    if (set.Has(static_cast<Enum>(i))) members.push_back(static_cast<Enum>(i));
  }
  return members;
}

Box RoomWithin(const std::optional<Box>& bounds) {
  const Box world = {{-kFurthest, kMinY, -kFurthest}, {kFurthest, kMaxY, kFurthest}};
  const Box box = bounds.value_or(world);
  return {
      {std::max(box.from.x, -kFurthest), std::max(box.from.y, kMinY),
       std::max(box.from.z, -kFurthest)},
      {std::min(box.to.x, kFurthest), std::min(box.to.y, kMaxY), std::min(box.to.z, kFurthest)}};
}

}  // namespace

Piece PieceOf(BlockState state) {
  if (state.Is(Property::kWaterlogged)) return Piece::kUnmodelled;
  if (state.Is(Family::kDetectorRail) && state.Is(Property::kPowered)) return Piece::kUnmodelled;
  const Piece piece = kPieceOfFamily[static_cast<int>(state.family())];
  return piece == Piece::kUnmodelled ? PieceOfInert(state) : piece;
}

BlockState AtRest(BlockState state) {
  if (state.Is(Family::kInert)) return state;
  const BlockState plain = state.block().DefaultState();
  for (const Property property :
       {Property::kPowered, Property::kPower, Property::kLit, Property::kLocked, Property::kOpen,
        Property::kExtended, Property::kEnabled, Property::kTriggered, Property::kCrafting}) {
    state = state.With(property, plain.Get(property));
  }
  if (state.Is(Family::kWire)) {
    for (const Dir side : kHorizontalDirs) state = state.With(SideProperty(side), Word::kSide);
  }
  return state.With(Property::kHalf, Word::kLower).With(Property::kType, Word::kSingle);
}

BlockState Aimed(BlockState state, Dir flow) {
  switch (state.family()) {
    case Family::kInert:
      return state;
    case Family::kRepeater:
    case Family::kComparator:
    case Family::kObserver:
      return state.WithFacing(Opposite(flow));
    case Family::kLever:
    case Family::kButton:
      if (IsHorizontal(flow)) return state.With(Property::kFace, Word::kWall).WithFacing(flow);
      return state.With(Property::kFace, flow == Dir::kUp ? Word::kFloor : Word::kCeiling);
    case Family::kRail:
    case Family::kPoweredRail:
    case Family::kDetectorRail:
      return state.With(Property::kShape,
                        AxisOf(flow) == Axis::kX ? Word::kEastWest : Word::kNorthSouth);
    default:
      return state.WithFacing(flow);
  }
}

BlockState Varied(BlockState state, Random& random) {
  const Block block = state.block();
  for (int attempt = 0; attempt < 12; ++attempt) {
    const BlockState other(
        static_cast<uint16_t>(block.FirstState().id() + random.Below(block.StateCount())));
    const auto mask = static_cast<PropertyMask>(1 << random.Below(5));
    const BlockState varied = CopyProperties(state, other, mask);
    if (varied != state && PieceOf(varied) != Piece::kUnmodelled) return varied;
  }
  return state;
}

Palette::Palette(const Capabilities& capabilities)
    : capabilities_(capabilities),
      controllers_(Members(capabilities.controllers, 2)),
      starts_(Members(capabilities.starts, 3)),
      edits_(Members(capabilities.edits, kEditKindCount)),
      room_(RoomWithin(capabilities.bounds)) {
  for (int id = 0; id < BlockState::Count(); ++id) {
    const BlockState state(static_cast<uint16_t>(id));
    const Piece piece = PieceOf(state);
    if (piece == Piece::kNothing || !capabilities.blocks.Has(state.block())) continue;
    std::vector<Variants>& all = shelves_[static_cast<int>(piece)].all;
    if (all.empty() || all.back().front().block() != state.block()) all.emplace_back();
    all.back().push_back(state);
  }
  for (const std::string_view name : kTypicalBlocks) {
    const Block block = Block::Named(name);
    for (Shelf& shelf : shelves_) {
      const auto found = std::ranges::lower_bound(
          shelf.all, block, {}, [](const Variants& variants) { return variants.front().block(); });
      if (found == shelf.all.end() || found->front().block() != block) continue;
      shelf.typical.push_back(static_cast<int>(found - shelf.all.begin()));
    }
  }
  for (int i = 0; i < static_cast<int>(Piece::kUnmodelled); ++i) {
    if (Has(static_cast<Piece>(i))) pieces_.push_back(static_cast<Piece>(i));
  }
}

BlockState Palette::Plainest(Piece piece) const {
  const Shelf& shelf = ShelfOf(piece);
  const BlockState first = shelf.all[shelf.typical.empty() ? 0 : shelf.typical.front()].front();
  const BlockState plain = first.block().DefaultState();
  return AtRest(PieceOf(plain) == piece ? plain : first);
}

BlockState Palette::DrawUniformly(Piece piece, Random& random) const {
  const std::vector<Variants>& all = ShelfOf(piece).all;
  return random.Pick(all[random.Below(std::ssize(all))]);
}

BlockState Palette::Draw(Piece piece, Random& random) const {
  const Shelf& shelf = ShelfOf(piece);
  if (shelf.typical.empty() || random.OneIn(8)) return DrawUniformly(piece, random);
  return random.Pick(shelf.all[random.Pick(shelf.typical)]);
}

}  // namespace redstep
