#include "generators/swarm.h"

#include <algorithm>

namespace redstep {
namespace {

using Ingredient = Swarm::Ingredient;

constexpr EnumSet<Piece> kBasics = {Piece::kSolid, Piece::kLever, Piece::kRedstoneBlock};

// Every case draws from these.
constexpr Ingredient kLogic[] = {
    {Piece::kSolid, 100, 3},     {Piece::kWire, 92, 6},    {Piece::kRepeater, 80, 4},
    {Piece::kComparator, 65, 4}, {Piece::kTorch, 55, 2},   {Piece::kWallTorch, 55, 2},
    {Piece::kLamp, 60, 2},       {Piece::kLever, 90, 3},   {Piece::kButton, 30, 1},
    {Piece::kPlate, 15, 1},      {Piece::kGlass, 40, 1},   {Piece::kRedstoneBlock, 45, 1},
    {Piece::kTarget, 15, 1},     {Piece::kOddShape, 6, 1}, {Piece::kObserver, 12, 2},
};

constexpr Ingredient kAnalog[] = {{Piece::kComparator, 100, 4},
                                  {Piece::kContainer, 90, 3},
                                  {Piece::kGauge, 35, 2},
                                  {Piece::kBulb, 10, 1}};
constexpr Ingredient kBusyNets[] = {{Piece::kWire, 100, 3},
                                    {Piece::kLever, 100, 8},
                                    {Piece::kComparator, 85, 8},
                                    {Piece::kWallTorch, 60, 3},
                                    {Piece::kContainer, 30, 3}};
constexpr Ingredient kWatching[] = {{Piece::kObserver, 100, 5},
                                    {Piece::kNoteBlock, 35, 2},
                                    {Piece::kBulb, 35, 2},
                                    {Piece::kTrapdoor, 25, 2}};
constexpr Ingredient kPushing[] = {{Piece::kStickyPiston, 90, 5},  {Piece::kPiston, 55, 3},
                                   {Piece::kSlime, 65, 4},         {Piece::kHoney, 35, 3},
                                   {Piece::kObstacle, 55, 2},      {Piece::kObserver, 55, 3},
                                   {Piece::kRedstoneBlock, 50, 1}, {Piece::kPistonHead, 6, 1}};
constexpr Ingredient kItems[] = {{Piece::kHopper, 85, 5},    {Piece::kDropper, 55, 4},
                                 {Piece::kDispenser, 20, 2}, {Piece::kCrafter, 15, 2},
                                 {Piece::kContainer, 90, 3}, {Piece::kComparator, 70, 2}};
constexpr Ingredient kTracks[] = {
    {Piece::kPoweredRail, 85, 6}, {Piece::kRail, 55, 5}, {Piece::kObserver, 40, 2}};
constexpr Ingredient kOpenings[] = {{Piece::kDoor, 65, 4}, {Piece::kTrapdoor, 50, 3},
                                    {Piece::kGate, 40, 3}, {Piece::kNoteBlock, 40, 3},
                                    {Piece::kBulb, 40, 3}, {Piece::kObserver, 40, 2}};
constexpr Ingredient kJoining[] = {{Piece::kWall, 85, 7},     {Piece::kFence, 40, 3},
                                   {Piece::kPane, 40, 3},     {Piece::kGate, 50, 2},
                                   {Piece::kTrapdoor, 50, 2}, {Piece::kOddShape, 40, 1},
                                   {Piece::kObserver, 50, 2}, {Piece::kStickyPiston, 40, 2}};
constexpr Ingredient kFoliage[] = {{Piece::kLeaves, 100, 6},
                                   {Piece::kLog, 100, 3},
                                   {Piece::kObserver, 60, 2},
                                   {Piece::kStickyPiston, 70, 2}};

// A theme that stands twice is drawn twice as often.
constexpr std::span<const Ingredient> kThemes[] = {
    kAnalog, kWatching, kPushing, kPushing,  kPushing,  kPushing, kItems,
    kItems,  kItems,    kTracks,  kOpenings, kOpenings, kJoining, kFoliage};

// With each stack limit, and one that a shulker box refuses.
const std::vector<Item>& TypicalItems() {
  static const std::vector<Item> kItemList = {
      Item::Named("cobblestone"), Item::Named("redstone"),      Item::Named("ender_pearl"),
      Item::Named("snowball"),    Item::Named("wooden_shovel"), Item::Named("shulker_box")};
  return kItemList;
}

}  // namespace

Swarm::Swarm(const Palette& palette, Random& random, Breadth breadth)
    : palette_(palette), random_(random) {
  // Wire costs the most to simulate, and machines do well with little of it.
  const bool scant_logic = breadth == Breadth::kMachines;
  for (const Ingredient& ingredient : kLogic) {
    const bool scant = scant_logic && !kBasics.Has(ingredient.piece);
    if (random.Percent(scant ? ingredient.percent / 3 : ingredient.percent)) {
      Add(ingredient.piece, scant_logic ? (ingredient.weight + 2) / 3 : ingredient.weight);
    }
  }
  if (breadth == Breadth::kLogic) {
    if (random.OneIn(2)) AddTheme(kAnalog);
  } else if (breadth == Breadth::kNets) {
    AddTheme(kBusyNets);
  } else {
    const int themes = breadth == Breadth::kMachines ? random.Between(1, 3) : random.Between(1, 8);
    for (int i = 0; i < themes; ++i) AddTheme(random.Pick(kThemes));
  }
  if (random.OneIn(150)) Add(Piece::kUnmodelled, 2);
  Finish();
}

Swarm::Swarm(const Palette& palette, Random& random, std::span<const Cell> cells)
    : palette_(palette), random_(random) {
  for (const Cell& cell : cells) {
    const Piece piece = PieceOf(cell.state);
    if (piece < Piece::kUnmodelled && !Has(piece)) Add(piece, 2);
  }
  Add(Piece::kSolid, 1);
  Add(random.Pick(kLogic).piece, 2);
  if (random.OneIn(4)) Add(random.Pick(palette.pieces()), 2);
  Finish();
}

void Swarm::Add(Piece piece, int weight) {
  if (!palette_.Has(piece)) return;
  pieces_.Add(piece);
  bag_.insert(bag_.end(), random_.OneIn(6) ? 3 * weight : weight, piece);
}

void Swarm::AddTheme(std::span<const Ingredient> theme) {
  for (const Ingredient& ingredient : theme) {
    if (Has(ingredient.piece) && ingredient.weight < 3) continue;
    if (!random_.Percent(ingredient.percent)) continue;
    Add(ingredient.piece, ingredient.weight);
    if (ingredient.weight >= 3) featured_.Add(ingredient.piece);
  }
}

void Swarm::Finish() {
  while (bag_.size() < 4) Add(random_.Pick(palette_.pieces()), 2);
  if (Has(Piece::kGlass)) glass_percent_ = random_.Pick({0, 10, 40});
  if (Has(Piece::kLamp)) lamp_percent_ = random_.Pick({0, 5, 5, 70});
  longest_delay_ = random_.Pick({1, 2, 4, 4});
  for (int kinds = random_.Between(1, 3); kinds > 0; --kinds) {
    const Item item = random_.Pick(TypicalItems());
    const bool safe = !Has(Piece::kDispenser) || item.dispensing() == Dispensing::kEjects;
    items_.push_back(safe ? item : TypicalItems().front());
  }
}

std::optional<Piece> Swarm::OneOf(EnumSet<Piece> pieces) {
  if (!HasAny(pieces)) return std::nullopt;
  for (;;) {
    const Piece piece = AnyPiece();
    if (pieces.Has(piece)) return piece;
  }
}

BlockState Swarm::DrawStale(Piece piece) {
  const BlockState state = palette_.Draw(piece, random_);
  if (piece == Piece::kRepeater) {
    return state.With(Property::kDelay, random_.Between(1, longest_delay_));
  }
  if (state.Is(Trait::kUnmodelledMoves) && HasAny({Piece::kHopper, Piece::kDropper})) {
    const Piece safe = piece == Piece::kContainer ? piece : Piece::kSolid;
    if (palette_.Has(safe)) return palette_.Plainest(safe);
  }
  return state;
}

BlockState Swarm::DrawSupport() {
  if (random_.Percent(glass_percent_)) return Draw(Piece::kGlass);
  if (random_.Percent(lamp_percent_)) return Draw(Piece::kLamp);
  for (const Piece piece : {Piece::kSolid, Piece::kGlass, Piece::kLamp}) {
    if (palette_.Has(piece)) return random_.OneIn(12) ? Draw(piece) : palette_.Plainest(piece);
  }
  return kAir;
}

Items Swarm::DrawItems(BlockState container) {
  Items items;
  const int slots = std::max<int>(container.facts().slots, 1);
  if (random_.OneIn(6)) return items;
  if (container.Is(Family::kCrafter)) {  // The one grid that matches no recipe (CRAFT-2).
    return {{random_.Below(slots), TypicalItems().front(), random_.Skewed(1, 64)}};
  }
  // A few items run out while the case lasts; full stacks give every analog level.
  if (random_.Percent(HasAny(kItemMovers) ? 65 : 20)) {
    for (int slot = random_.Skewed(0, 2); slot < slots && items.size() < 3;
         slot += random_.Between(1, 4)) {
      const Item item = random_.Pick(items_);
      items.push_back({slot, item, random_.Skewed(1, std::min(3, item.stack_limit()))});
    }
    return items;
  }
  const int filled = random_.OneIn(4) ? slots : random_.Between(1, slots);
  for (int slot = 0; slot < filled; ++slot) {
    const Item item = random_.Pick(items_);
    const int missing = slot + 1 == filled ? random_.Pick({0, 0, 1, 2, 20, 42}) : 0;
    items.push_back({slot, item, std::max(1, item.stack_limit() - missing)});
  }
  return items;
}

}  // namespace redstep
