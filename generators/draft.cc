#include "generators/draft.h"

#include "generators/support.h"

namespace redstep {

Draft::Draft(Swarm& swarm, const Snapshot& world) : swarm_(swarm) {
  cells_.reserve(world.blocks.size());
  for (const Cell& cell : world.blocks) {
    cells_.emplace(cell.pos, cell.state);
    if (!cell.state.Is(Family::kInert)) pieces_.push_back({cell.pos, swarm.AnyHorizontal()});
  }
}

BlockState Draft::At(Pos pos) const {
  const auto found = cells_.find(pos);
  return found == cells_.end() ? kAir : found->second;
}

bool Draft::Put(Port port, BlockState state) {
  const Pos pos = port.pos;
  const bool door = state.Is(Family::kDoor);
  if (!IsFree(pos) || (door && !IsFree(pos + Dir::kUp)) || !Support(pos, state)) return false;
  cells_.emplace(pos, state);
  pieces_.push_back(port);
  if (door) PutScenery(pos + Dir::kUp, state.With(Property::kHalf, Word::kUpper));
  if (state.Is(Family::kChest) && random().OneIn(2)) PairChest(pos);
  Stock(pos, state);
  return true;
}

bool Draft::PutOneOf(Port port, EnumSet<Piece> pieces) {
  const std::optional<Piece> piece = swarm_.OneOf(pieces);
  return piece && Put(port, *piece);
}

void Draft::PutFrame(Pos pos, Dir facing) {
  frames_.push_back({pos, facing});
  if (!random().OneIn(6)) frames_.back().rotation = random().Below(8);
}

void Draft::WriteTo(Snapshot& world) const {
  world.blocks.clear();
  world.blocks.reserve(cells_.size());
  for (const auto& [pos, state] : cells_) {
    if (state != kAir) world.blocks.push_back({pos, state});
  }
  std::ranges::sort(world.blocks, {}, &Cell::pos);
  world.data.insert(world.data.end(), data_.begin(), data_.end());
  SortByPos(world.data);
  world.frames.insert(world.frames.end(), frames_.begin(), frames_.end());
  SortByPos(world.frames);
}

bool Draft::Support(Pos pos, BlockState state) {
  if (state.Is(Family::kPistonHead)) return true;
  for (const Dir side : SupportSides(state)) {
    if (IsFree(pos + side)) {
      BlockState support = swarm_.DrawSupport();
      if (!Supports(support, state, side) && swarm_.Has(Piece::kSolid)) {
        support = swarm_.palette().Plainest(Piece::kSolid);
      }
      PutScenery(pos + side, support);
    }
    if (!Supports(At(pos + side), state, side)) return false;
  }
  return true;
}

// INV-4.
void Draft::PairChest(Pos pos) {
  const BlockState chest = At(pos);
  const Pos partner = pos + Clockwise(chest.facing());
  if (!IsFree(partner)) return;
  cells_[pos] = chest.With(Property::kType, Word::kLeft);
  PutScenery(partner, chest.With(Property::kType, Word::kRight));
  Stock(partner, chest);
}

void Draft::Stock(Pos pos, BlockState state) {
  if (state.facts().slots == 0) return;
  Items items = swarm_.DrawItems(state);
  if (!items.empty()) data_.push_back({pos, {.items = std::move(items)}});
}

}  // namespace redstep
