// Pistons, their moves, moving pistons and heads (PIS, MOVE, LAND, HEAD).

#include "model/rules/pistons.h"

#include <algorithm>
#include <vector>

#include "model/rules/behaviour.h"
#include "model/rules/power.h"
#include "model/rules/push.h"

namespace redstep::rules {
namespace {

enum EventType : uint8_t { kExtend, kRetract, kRetractWithoutPulling };
constexpr int kArrived = 2;  // Progress is counted in halves.

Word TypeOf(BlockState piston) {
  return piston.Is(Family::kStickyPiston) ? Word::kSticky : Word::kNormal;
}

BlockState MovingPiston(Dir facing, Word type) {
  static const BlockState kDefault = Block::Named("moving_piston").DefaultState();
  return kDefault.WithFacing(facing).With(Property::kType, type);
}

BlockState HeadOf(BlockState piston) {
  static const BlockState kDefault = Block::Named("piston_head").DefaultState();
  return kDefault.WithFacing(piston.facing()).With(Property::kType, TypeOf(piston));
}

// The block entity comes only after the write and all that the write sets off.
void StartMoving(World& world, Rule rule, Pos pos, Word type, int flags,
                 const MovingBlock& moving) {
  world.Set(rule, pos, MovingPiston(moving.facing, type), flags);
  if (!world.At(pos).Is(Family::kMovingPiston)) return;
  BlockEntity& entity = world.cells.MakeEntity(pos);
  entity.moving = moving;
  entity.last_change = world.recorder.Sender();
}

void UpdateLanded(World& world, Rule rule, Pos pos, BlockState landed, const MovingBlock& moving) {
  const Dir motion = moving.extending ? moving.facing : Opposite(moving.facing);
  world.Update(rule, pos, {landed.block(), world.Orient(motion, std::nullopt)});
}

// LAND-3.
void Land(World& world, Pos pos, MovingBlock moving) {
  world.cells.DiscardEntity(pos);
  const BlockState settled = world.Settle(pos, moving.carried);
  world.Note(Rule::kLand3, Situation(moving.carried, Bits(moving.extending, settled == kAir)));
  if (settled == kAir) {
    world.Set(Rule::kLand3, pos, moving.carried, 340);
    world.Remove(Rule::kLand3, pos);
    return;
  }
  world.Set(Rule::kLand3, pos, settled.With(Property::kWaterlogged, false), 67);
  UpdateLanded(world, Rule::kLand3, pos, settled, moving);
}

// LAND-4.
void Finish(World& world, Pos pos, MovingBlock moving) {
  world.Note(Rule::kLand4, Bits(moving.source, moving.extending) + 4 * moving.progress);
  world.cells.DiscardEntity(pos);
  const BlockState landed = moving.source ? kAir : world.Settle(pos, moving.carried);
  world.Set(Rule::kLand4, pos, landed, 3);
  UpdateLanded(world, Rule::kLand4, pos, landed, moving);
}

// LAND-2.
void TickMoving(World& world, Pos pos, BlockState /*state*/, BlockEntity& entity) {
  MovingBlock& moving = *entity.moving;
  world.Note(Rule::kLand2, Bits(moving.source, moving.extending) + 4 * moving.progress);
  entity.last_ticked = world.time;
  entity.previous_progress = moving.progress;
  if (moving.progress >= kArrived) return Land(world, pos, moving);
  ++moving.progress;
  world.cells.EntityChanged(pos);
}

// MOVE-5.
std::vector<Cell> VacatedInHashOrder(const World& world, const std::vector<Cell>& moved, Dir motion,
                                     std::optional<Pos> head) {
  std::array<int, 16> sizes = {};
  for (const Cell& cell : moved) ++sizes[Bucket(world.InWorld(cell.pos))];
  const uint32_t buckets = std::ranges::max(sizes) >= 9 ? 32 : 16;

  std::vector<Cell> vacated;
  for (const Cell& cell : moved) {
    const bool written = std::ranges::count(moved, cell.pos - motion, &Cell::pos) > 0;
    if (!written && cell.pos != head) vacated.push_back(cell);
  }
  std::ranges::stable_sort(
      vacated, {}, [&](const Cell& cell) { return Bucket(world.InWorld(cell.pos), buckets); });
  return vacated;
}

// MOVE-1 to MOVE-7. Returns whether it succeeded.
bool Move(World& world, Pos base, BlockState piston, bool extending) {
  const Dir facing = piston.facing();
  const Dir motion = extending ? facing : Opposite(facing);
  const Pos head = base + facing;

  if (!extending && world.At(head).Is(Family::kPistonHead))
    world.Set(Rule::kMove1, head, kAir, 276);
  const std::optional<Push> push = Resolve(world, base, facing, extending);
  world.Note(Rule::kMove1, Situation(facing, Bits(extending, push.has_value())));
  if (!push) return false;
  std::vector<Cell> moved;
  for (const Pos pos : push->moved) moved.push_back({pos, world.At(pos)});

  std::vector<Cell> broken;  // Last to first, as is `left`.
  for (auto pos = push->broken.rbegin(); pos != push->broken.rend(); ++pos) {
    broken.push_back({*pos, world.At(*pos)});
    world.Note(Rule::kMove2, Situation(broken.back().state));
    world.Set(Rule::kMove2, *pos, kAir, 18);
  }

  std::vector<Cell> left;
  for (auto cell = moved.rbegin(); cell != moved.rend(); ++cell) {
    left.push_back({cell->pos, world.At(cell->pos)});
    world.Note(Rule::kMove3, Situation(cell->state, Bits(extending, left.back() != *cell)));
    StartMoving(world, Rule::kMove3, cell->pos + motion, Word::kNormal, 324,
                {.carried = cell->state, .facing = facing, .extending = extending});
  }

  if (extending) {
    world.Note(Rule::kMove4, Situation(piston, Bits(moved.empty())));
    StartMoving(world, Rule::kMove4, head, TypeOf(piston), 324,
                {.carried = HeadOf(piston), .facing = facing, .extending = true, .source = true});
  }

  const std::vector<Cell> vacated =
      VacatedInHashOrder(world, moved, motion, extending ? std::optional(head) : std::nullopt);
  world.Note(Rule::kMove5, static_cast<int>(vacated.size()));
  for (const Cell& cell : vacated) world.Set(Rule::kMove5, cell.pos, kAir, 82);
  for (const Cell& cell : vacated) {
    world.Note(Rule::kMove6, Situation(cell.state));
    world.DiagonalRound(cell.pos, cell.state, 2);
    world.ShapeRound(cell.pos, kAir, 2);
  }

  world.Note(Rule::kMove7, Bits(extending, !broken.empty(), broken.size() > 1, left.size() > 1));
  const MaybeOrientation orientation = world.Orient(motion, std::nullopt);
  for (const Cell& cell : broken) {
    world.RunRemovalCallback(cell.pos, cell.state, /*moved=*/false);
    world.DiagonalRound(cell.pos, cell.state, 2);
    world.Around(Rule::kMove7, cell.pos, {cell.state.block(), orientation});
  }
  for (const Cell& cell : left) {
    world.Around(Rule::kMove7, cell.pos, {cell.state.block(), orientation});
  }
  if (extending) world.Around(Rule::kMove7, head, {HeadOf(piston).block(), orientation});
  return true;
}

// PIS-1.
enum class Wish : uint8_t { kNone, kDirect, kQuasi };

Wish WishToExtend(const World& world, Pos pos, Dir facing) {
  const auto signalled = [&](Pos cell, Dir except) {
    return std::ranges::any_of(kIndexOrder, [&](Dir side) {
      return side != except && Signal(world, cell + side, Opposite(side)) > 0;
    });
  };
  if (signalled(pos, facing)) return Wish::kDirect;
  return signalled(pos + Dir::kUp, Dir::kDown) ? Wish::kQuasi : Wish::kNone;
}

// PIS-3.
EventType RetractionType(const World& world, Pos pos, Dir facing) {
  const Pos pushed = pos + facing + facing;
  const MovingBlock* moving = world.MovingAt(pushed);
  if (moving == nullptr || world.At(pushed).facing() != facing || !moving->extending) {
    world.Note(Rule::kPis3, Bits(moving != nullptr));
    return kRetract;
  }
  const BlockEntity& entity = *world.cells.EntityAt(pushed);
  const int reasons =
      Bits(entity.previous_progress == 0, entity.last_ticked == world.time, world.handling_tick);
  world.Note(Rule::kPis3, 2 + reasons);
  return reasons != 0 ? kRetractWithoutPulling : kRetract;
}

// PIS-2.
void Check(World& world, Pos pos, BlockState piston) {
  const Dir facing = piston.facing();
  const Wish wish = WishToExtend(world, pos, facing);
  if ((wish != Wish::kNone) == piston.Is(Property::kExtended)) return;
  world.Note(Rule::kPis2, Situation(facing, static_cast<int>(wish)));
  if (wish == Wish::kNone) {
    world.Queue(Rule::kPis3,
                {pos, piston.block(), RetractionType(world, pos, facing), Index(facing)});
  } else if (Resolve(world, pos, facing, /*extending=*/true)) {
    world.Queue(Rule::kPis2, {pos, piston.block(), kExtend, Index(facing)});
  }
}

void UpdatePiston(World& world, Pos pos, BlockState piston, const Notice& /*notice*/) {
  Check(world, pos, piston);
}

void PlacePiston(World& world, Pos pos, BlockState piston, BlockState old, bool /*moved*/) {
  if (old.block() != piston.block()) Check(world, pos, piston);
}

// PIS-6.
void Retract(World& world, BlockState piston, const BlockEvent& event) {
  const Pos pos = event.pos;
  const Dir facing = piston.facing();
  const Pos head = pos + facing;
  const MovingBlock* moving_head = world.MovingAt(head);
  const bool interrupted = moving_head != nullptr;
  if (interrupted) Finish(world, head, *moving_head);

  const BlockState retracted =
      piston.block().DefaultState().WithFacing(kIndexOrder[event.data % 6]);
  StartMoving(world, Rule::kPis6, pos, TypeOf(piston), 276,
              {.carried = retracted, .facing = facing, .extending = false, .source = true});
  const BlockState moving_base = MovingPiston(facing, TypeOf(piston));
  world.Around(Rule::kPis6, pos, moving_base.block());
  world.ShapeRound(pos, moving_base, 2);

  const bool sticky = piston.Is(Family::kStickyPiston);
  const Pos held = head + facing;
  const BlockState state = world.At(held);
  const MovingBlock* moving = world.MovingAt(held);
  const bool drops = sticky && moving != nullptr && moving->facing == facing && moving->extending;
  const bool pulls = sticky && event.type == kRetract && !state.Is(Family::kAir) &&
                     IsMovable(world, held, Opposite(facing), facing, /*may_break=*/false) &&
                     (state.facts().reaction == Reaction::kNormal || IsPiston(state));
  world.Note(Rule::kPis6, Bits(interrupted, sticky, drops, pulls, event.type == kRetract,
                               state.Is(Family::kAir)));
  if (drops) {
    Finish(world, held, *moving);
  } else if (pulls) {
    Move(world, pos, piston, /*extending=*/false);
  } else {
    world.Remove(Rule::kPis6, head);
  }
}

// PIS-4 and PIS-5.
void RunEvent(World& world, BlockState piston, const BlockEvent& event) {
  const bool wants = WishToExtend(world, event.pos, piston.facing()) != Wish::kNone;
  const BlockState extended = piston.With(Property::kExtended, true);
  world.Note(Rule::kPis4, Bits(wants, piston == extended, event.type == kExtend,
                               event.type == kRetractWithoutPulling));
  if (event.type == kExtend) {
    if (!wants) return;
    const bool moved = Move(world, event.pos, piston, /*extending=*/true);
    world.Note(Rule::kPis5, Bits(moved));
    if (moved) world.Set(Rule::kPis5, event.pos, extended, 67);
  } else if (wants) {
    world.Set(Rule::kPis4, event.pos, extended, 2);
  } else {
    Retract(world, piston, event);
  }
}

// HEAD-1.
bool CanStay(const World& world, Pos pos, BlockState head) {
  const BlockState behind = world.At(pos - head.facing());
  return IsAttachedHead(world, pos, head) ||
         (behind.Is(Family::kMovingPiston) && behind.facing() == head.facing());
}

// HEAD-2.
BlockState ReshapeHead(World& world, Pos pos, BlockState head, Dir from, BlockState /*neighbour*/) {
  if (from != Opposite(head.facing()) || CanStay(world, pos, head)) return head;
  world.Note(Rule::kHead2);
  return kAir;
}

void UpdateHead(World& world, Pos pos, BlockState head, const Notice& notice) {
  const Dir back = Opposite(head.facing());
  const bool can_stay = CanStay(world, pos, head);
  world.Note(Rule::kHead2, 1 + Bits(can_stay));
  if (can_stay) {
    world.Update(Rule::kHead2, pos + back, {notice.source, Front(notice.orientation, back)});
  }
}

// HEAD-3.
void RemoveHead(World& world, Pos pos, BlockState head, bool moved) {
  const bool attached = IsAttachedHead(world, pos, head);
  world.Note(Rule::kHead3, Bits(attached, moved));
  if (attached) world.Remove(Rule::kHead3, pos - head.facing());
}

}  // namespace

bool IsAttachedHead(const World& world, Pos pos, BlockState head) {
  const BlockState base = world.At(pos - head.facing());
  return IsPiston(base) && base.Is(Property::kExtended) && base.facing() == head.facing() &&
         head.Is(Property::kType, TypeOf(base));
}

constexpr Behaviour kPiston = {
    .placed = PlacePiston, .updated = UpdatePiston, .event = RunEvent, .after_placing = Check};
constexpr Behaviour kPistonHead = {
    .removed = RemoveHead, .updated = UpdateHead, .reshaped = ReshapeHead};
constexpr Behaviour kMovingPiston = {.entity_tick = TickMoving};

}  // namespace redstep::rules
