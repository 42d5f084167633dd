// Pistons: PIS, PUSH, MOVE, LAND and HEAD.

#include <algorithm>
#include <array>

#include "engine/grid/recorder.h"
#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

constexpr int kPushLimit = 12;
enum EventType : uint8_t { kExtend, kRetract, kRetractWithoutPulling };

// Each line of a push adds at least one moved cell and at most one broken one.
class CellList {
 public:
  int size() const { return size_; }
  CellId operator[](int index) const { return cells_[index]; }
  void Add(CellId cell) { cells_[size_++] = cell; }
  int IndexOf(CellId cell) const {
    for (int i = 0; i < size_; ++i) {
      if (cells_[i] == cell) return i;
    }
    return -1;
  }
  CellId* begin() { return cells_.data(); }
  CellId* end() { return cells_.data() + size_; }

 private:
  std::array<CellId, kPushLimit> cells_;
  int size_ = 0;
};

bool IsSticky(const StateInfo& info) {
  return info.family == Family::kSlime || info.family == Family::kHoney;
}

// PUSH-4.
bool Cling(const StateInfo& a, const StateInfo& b) {
  if (IsSticky(a) && IsSticky(b)) return a.family == b.family || Seeded(Fault::kHoneyClingsToSlime);
  return IsSticky(a) || IsSticky(b);
}

// PUSH-2.
bool IsMovable(Grid& grid, CellId cell, Dir motion, Dir grip, bool may_break) {
  const StateInfo& info = grid.InfoAt(cell);
  if (info.family == Family::kAir) return grid.InWorld(grid.WorldPos(cell).y);
  if (!IsHorizontal(motion) && !grid.InWorld((grid.WorldPos(cell) + motion).y)) return false;
  if (info.IsPiston()) return !info.on;
  switch (info.reaction) {
    case Reaction::kBlocks:
      return false;
    case Reaction::kBreaks:
      return may_break;
    case Reaction::kPushOnly:
      return grip == motion || (Seeded(Fault::kPushOnlyPulled) && grip == Opposite(motion));
    default:
      return !info.has_entity;
  }
}

// PUSH-3 to PUSH-7.
class Push {
 public:
  Push(Grid& grid, CellId base, Dir facing, bool extending)
      : motion(extending ? facing : Opposite(facing)),
        grid_(grid),
        base_(base),
        facing_(facing),
        extending_(extending) {}

  bool Resolve() {
    const CellId start =
        extending_ ? grid_.Step(base_, facing_) : grid_.Step(base_, facing_, facing_);
    if (!IsMovable(grid_, start, motion, facing_, /*may_break=*/false)) {
      if (!extending_ || grid_.InfoAt(start).reaction != Reaction::kBreaks) return false;
      broken.Add(start);
      return true;
    }
    if (!AddLine(start, motion)) return false;
    for (int i = 0; i < moved.size(); ++i) {
      if (!Branch(moved[i])) return false;
    }
    return true;
  }

  const Dir motion;
  CellList moved;
  CellList broken;

 private:
  bool CanTake(CellId cell, Dir grip) {
    return grid_.InfoAt(cell).family != Family::kAir && cell != base_ &&
           IsMovable(grid_, cell, motion, grip, /*may_break=*/false);
  }

  bool AddLine(CellId through, Dir grip) {
    if (moved.IndexOf(through) >= 0 || !CanTake(through, grip)) return true;
    const int first = moved.size();
    for (CellId last = through;;) {
      if (moved.size() == kPushLimit) return false;
      moved.Add(last);
      if (!IsSticky(grid_.InfoAt(last))) break;
      const CellId behind = grid_.Step(last, Opposite(motion));
      if (!Cling(grid_.InfoAt(last), grid_.InfoAt(behind)) || !CanTake(behind, Opposite(motion))) {
        break;
      }
      last = behind;
    }
    std::reverse(moved.begin() + first, moved.end());

    for (CellId cell = grid_.Step(through, motion);; cell = grid_.Step(cell, motion)) {
      const StateInfo& info = grid_.InfoAt(cell);
      if (info.family == Family::kAir) return true;
      if (const int index = moved.IndexOf(cell); index >= 0) return Collide(index, first);
      if (cell == base_ || !IsMovable(grid_, cell, motion, motion, /*may_break=*/true))
        return false;
      if (info.reaction == Reaction::kBreaks) {
        broken.Add(cell);
        return true;
      }
      if (moved.size() >= kPushLimit - (Seeded(Fault::kPushLimitShort) ? 1 : 0)) return false;
      moved.Add(cell);
    }
  }

  // The line that begins at index `first` has met the entry at `index`.
  bool Collide(int index, int first) {
    const int last = index + moved.size() - first;
    std::rotate(moved.begin() + index, moved.begin() + first, moved.end());
    for (int i = 0; i <= last; ++i) {
      if (!Branch(moved[i])) return false;
    }
    return true;
  }

  bool Branch(CellId cell) {
    const StateInfo& info = grid_.InfoAt(cell);
    if (!IsSticky(info)) return true;
    const std::array<CellId, 6> neighbours = grid_.cells().Neighbours(cell);
#pragma GCC unroll 6
    for (const Dir dir : kAllDirs) {
      const CellId next = neighbours[Index(dir)];
      const BlockState other = grid_.StateAt(next);
      if (other == kAir || AxisOf(dir) == AxisOf(motion)) continue;
      if (Cling(info, grid_.Info(other)) && !AddLine(next, dir)) return false;
    }
    return true;
  }

  Grid& grid_;
  CellId base_;
  Dir facing_;
  bool extending_;
};

// PIS-1.
bool WantsToExtend(Grid& grid, CellId cell, Dir facing) {
  if (grid.IsPowered(cell, AllBut(facing))) return true;
  if (Seeded(Fault::kQuasiUpwardIgnored) && facing == Dir::kUp) return false;
  return grid.IsPowered(grid.Step(cell, Dir::kUp), AllBut(Dir::kDown));
}

BlockEntity* MovingAt(Grid& grid, CellId cell) {
  return grid.InfoAt(cell).family == Family::kMovingPiston ? grid.entities().Find(cell) : nullptr;
}

BlockEntity* ExtendingAt(Grid& grid, CellId cell, Dir facing) {
  BlockEntity* entity = MovingAt(grid, cell);
  const bool fits =
      entity != nullptr && entity->moving.facing == facing && entity->moving.extending;
  return fits ? entity : nullptr;
}

// A moving piston's faces change without a write. Cached wire links take them
// only from under a wire (WIRE-3).
[[gnu::always_inline]] inline void OnMovingChanged(Grid& grid, CellId cell) {
  grid.Log(cell);
  if ((grid.cells()[cell] & kNearWire) == 0) return;
  grid.recorder().Forget();
  if (grid.IsWire(grid.Step(cell, Dir::kUp))) grid.Rewire(cell, 0);
}

void StartMoving(Grid& grid, CellId cell, bool sticky, int flags, const MovingBlock& moving) {
  const bool was_moving = grid.InfoAt(cell).family == Family::kMovingPiston;
  grid.Set(cell, grid.table().moving_pistons[sticky][Index(moving.facing)], flags);
  if (grid.InfoAt(cell).family != Family::kMovingPiston) return;
  if (was_moving) grid.entities().Discard(cell);
  BlockEntity& entity = grid.entities().Create(cell, 0);
  entity.moving = moving;
  grid.entities().Enlist(entity);
  OnMovingChanged(grid, cell);
}

// LAND-3, or LAND-4 if `early`.
void Land(Grid& grid, const BlockEntity& entity, bool early) {
  const CellId cell = entity.cell;
  const MovingBlock moving = entity.moving;
  grid.entities().Discard(cell);
  OnMovingChanged(grid, cell);
  BlockState landed = early && moving.source ? kAir : grid.Settle(cell, moving.carried);
  if (early) {
    grid.Set(cell, landed, kNotify);
  } else if (grid.Info(landed).family == Family::kAir) {
    grid.Set(cell, moving.carried, kMoved | kNoShapes);
    return grid.Remove(cell);
  } else {
    if (grid.Info(landed).waterlogged) landed = landed.With(Property::kWaterlogged, false);
    grid.Set(cell, landed, kMoved | kNotify);
  }
  const Dir motion = moving.extending ? moving.facing : Opposite(moving.facing);
  grid.Update(cell, grid.Info(landed).block, WithFront(grid.Orient(), motion));
}

// MOVE-5's order.
CellList VacatedCells(Grid& grid, const CellList& moved, const CellList& written, CellId head) {
  std::array<int, kPushLimit> buckets{};
  std::array<uint8_t, 16> loads{};
  int table_size = 16;
  for (int i = 0; i < moved.size(); ++i) {
    buckets[i] = HashBucket(grid.WorldPos(moved[i]), 32);
    if (++loads[buckets[i] % 16] > 8) table_size = 32;
  }
  std::array<int, kPushLimit> keys{};
  int count = 0;
  for (int i = 0; i < moved.size(); ++i) {
    if (moved[i] == head || written.IndexOf(moved[i]) >= 0) continue;
    // An insertion sort by bucket, then index.
    const int key = (buckets[i] & (table_size - 1)) * 16 + i;
    int place = count++;
    for (; place > 0 && keys[place - 1] > key; --place) keys[place] = keys[place - 1];
    keys[place] = key;
  }
  CellList vacated;
  for (int i = 0; i < count; ++i) vacated.Add(moved[keys[i] % 16]);
  return vacated;
}

// MOVE-1 to MOVE-7.
bool Move(Grid& grid, CellId base, const StateInfo& piston, bool extending) {
  const Dir facing = piston.facing;
  const CellId head = grid.Step(base, facing);
  if (!extending && grid.InfoAt(head).family == Family::kPistonHead) {
    grid.Set(head, kAir, kNoShapes);
  }
  Push push(grid, base, facing, extending);
  if (!push.Resolve()) return false;
  const CellList& moved = push.moved;
  const CellList& broken = push.broken;
  std::array<BlockState, kPushLimit> carried;
  for (int i = 0; i < moved.size(); ++i) carried[i] = grid.StateAt(moved[i]);

  std::array<BlockState, kPushLimit> broken_states;
  for (int i = broken.size() - 1; i >= 0; --i) {
    broken_states[i] = grid.StateAt(broken[i]);
    grid.Set(broken[i], kAir, kNoShapes);
  }
  std::array<Block, kPushLimit> left;
  CellList written;
  for (int i = moved.size() - 1; i >= 0; --i) {
    left[i] = grid.InfoAt(moved[i]).block;
    const CellId target = grid.Step(moved[i], push.motion);
    written.Add(target);
    StartMoving(grid, target, /*sticky=*/false, kMoved, {carried[i], facing, extending});
  }
  if (extending) {
    const bool sticky = piston.family == Family::kStickyPiston;
    StartMoving(grid, head, sticky, kMoved,
                {grid.table().piston_heads[sticky][Index(facing)], facing, true, true});
  }

  // MOVE-6 has no diagonal round to send, since wire breaks instead of moving.
  CellList vacated = VacatedCells(grid, moved, written, extending ? head : kNoCell);
  for (const CellId cell : vacated) grid.Set(cell, kAir, kMoved | kNoShapes);
  for (const CellId cell : vacated) grid.ShapeRound(cell, kAir, kQuiet, kFullDepth);

  const Orientation orientation = WithFront(grid.Orient(), push.motion);
  for (int i = broken.size() - 1; i >= 0; --i) {
    const StateInfo& info = grid.Info(broken_states[i]);
    OnRemoved(grid, broken[i], info, /*moved=*/false);
    grid.DiagonalRound(broken[i], info, kQuiet, kFullDepth);
    grid.Around(broken[i], info.block, orientation);
  }
  for (int i = moved.size() - 1; i >= 0; --i) {
    const int index = Seeded(Fault::kMoveUpdatesForwards) ? moved.size() - 1 - i : i;
    grid.Around(moved[index], left[index], orientation);
  }
  if (extending) grid.Around(head, grid.table().head_block, orientation);
  return true;
}

// PIS-6.
void Retract(Grid& grid, const QueuedEvent& event, const StateInfo& piston) {
  const CellId base = event.cell;
  const Dir facing = piston.facing;
  const CellId head = grid.Step(base, facing);
  const bool sticky = piston.family == Family::kStickyPiston;
  if (const BlockEntity* entity = MovingAt(grid, head)) Land(grid, *entity, /*early=*/true);

  BlockState retracted = piston.on ? piston.toggled : piston.state();
  if (event.data != Index(facing)) retracted = retracted.WithFacing(kAllDirs[event.data % 6]);
  StartMoving(grid, base, sticky, kNoShapes, {retracted, facing, false, true});
  const StateInfo& moving = grid.Info(grid.table().moving_pistons[sticky][Index(facing)]);
  grid.Around(base, moving.block);
  grid.ShapeRound(base, moving.state(), kQuiet, kFullDepth);

  if (!sticky) return grid.Remove(head);
  const CellId pulled = grid.Step(head, facing);
  if (const BlockEntity* entity = ExtendingAt(grid, pulled, facing)) {
    if (!Seeded(Fault::kShortPulseKeepsMoving)) Land(grid, *entity, /*early=*/true);
    return;
  }
  // What is movable against its grip without breaking is normal, or a piston.
  if (event.type == kRetract && grid.InfoAt(pulled).family != Family::kAir &&
      IsMovable(grid, pulled, Opposite(facing), facing, /*may_break=*/false)) {
    Move(grid, base, piston, /*extending=*/false);
  } else {
    grid.Remove(head);
  }
}

}  // namespace

// PIS-2 and PIS-3.
void CheckPiston(Grid& grid, CellId cell, const StateInfo& self) {
  if (self.on == WantsToExtend(grid, cell, self.facing)) return;
  EventType type = self.on ? kRetract : kExtend;
  if (!self.on) {
    if (!Push(grid, cell, self.facing, /*extending=*/true).Resolve()) return;
  } else {
    // Unlike PIS-6, this goes by the facing of the block and not of its block entity.
    const CellId ahead = grid.Step(cell, self.facing, self.facing);
    const BlockEntity* pushed = MovingAt(grid, ahead);
    if (pushed != nullptr && pushed->moving.extending && grid.InfoAt(ahead).facing == self.facing &&
        (pushed->previous_progress == 0 || pushed->last_ticked == grid.now() ||
         grid.handling_tick())) {
      type = kRetractWithoutPulling;
    }
  }
  grid.QueueEvent({cell, self.block, type, static_cast<uint8_t>(Index(self.facing))});
}

// PIS-4 and PIS-5.
void RunPistonEvent(Grid& grid, const QueuedEvent& event) {
  const StateInfo& piston = grid.InfoAt(event.cell);
  const BlockState extended = piston.on ? piston.state() : piston.toggled;
  if (!WantsToExtend(grid, event.cell, piston.facing)) {
    if (event.type != kExtend) Retract(grid, event, piston);
  } else if (event.type != kExtend) {
    grid.Set(event.cell, extended, kQuiet);
  } else if (Move(grid, event.cell, piston, /*extending=*/true)) {
    grid.Set(event.cell, extended, kMoved | kNotify);
  }
}

// LAND-2.
void TickMovingPiston(Grid& grid, BlockEntity& entity) {
  entity.last_ticked = grid.now();
  entity.previous_progress = entity.moving.progress;
  if (entity.moving.progress >= 2) return Land(grid, entity, /*early=*/false);
  ++entity.moving.progress;
  grid.entities().Wake(entity);
  OnMovingChanged(grid, entity.cell);
}

// HEAD-1.
bool IsHeadAttached(Grid& grid, CellId cell, const StateInfo& self) {
  const StateInfo& base = grid.InfoAt(grid.Step(cell, Opposite(self.facing)));
  return base.IsPiston() && base.on && base.facing == self.facing &&
         (base.family == Family::kStickyPiston) == self.sticky;
}

bool CanHeadStay(Grid& grid, CellId cell, const StateInfo& self) {
  const StateInfo& base = grid.InfoAt(grid.Step(cell, Opposite(self.facing)));
  if (base.family == Family::kMovingPiston) return base.facing == self.facing;
  return IsHeadAttached(grid, cell, self);
}

}  // namespace redstep::engine::REDSTEP_BUILD
