// Writes and the neighbour updater: SET, UPD and SHAPE.

#include <algorithm>
#include <bit>

#include "engine/grid/recorder.h"
#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

constexpr int kRequestsPerChain = 1'000'000;  // UPD-6.

// Whether two states are the same to a recording.
bool AreAlike(const StateInfo& a, const StateInfo& b) {
  return a.block == b.block && a.wiring == b.wiring && a.outline.rigid == b.outline.rigid &&
         a.outline.centre == b.outline.centre;
}

}  // namespace

// The new block entity is made here, ahead of SET-2 step 6: until then it would
// read as empty, and nothing else can join the list in between.
[[gnu::always_inline]] inline void Grid::SwapBlock(CellId cell, const StateInfo& old_info,
                                                   const StateInfo& new_info) {
  scheduler_.OnBlockChanged(cell, old_info.block);
  if (old_info.has_entity) entities_.Discard(cell);
  if (old_info.family == Family::kWire) wires_.Release(cell);
  // A moving piston's faces are not in its state.
  if (old_info.family == Family::kMovingPiston) Rewire(cell, 0);
  if (old_info.meets_items) WakeHoppers(*this, cell);
  if (new_info.slots == 0) return;
  BlockEntity& entity = entities_.Create(cell, new_info.slots);
  if (new_info.family == Family::kHopper || new_info.family == Family::kCrafter) {
    entities_.Enlist(entity);
  }
}

void Grid::Store(CellId cell, const StateInfo& info) {
  if (seam_ != nullptr) seam_->BeforeStore(cell, InfoAt(cell), info);
  const CellWord old_word = cells_[cell];
  const StateInfo& old_info = Info(StateOf(old_word));
  Log(cell);
  CellWord word = info.word | (cells_[cell] & kMarkBits);
  if (info.block == old_info.block) {
    if (info.family == Family::kComparator) word |= old_word & kLevelBits;
    cells_.Replace(cell, word);
  } else {
    cells_.Put(cell, word);
    SwapBlock(cell, old_info, info);
  }
  if (experimental_ && (old_word & kNearWire) != 0 && !AreAlike(old_info, info)) {
    recorder_->Forget();
  }
  if (info.wiring != old_info.wiring) Rewire(cell, WireLinks::FarParts(old_info, info));
  if (info.meets_items) WakeHoppers(*this, cell);
}

bool Grid::Set(CellId cell, BlockState state, int flags, int depth) {
  const StateInfo& old_info = InfoAt(cell);
  const StateInfo& new_info = Info(state);
  if (&old_info == &new_info) return false;
  Store(cell, new_info);

  const bool new_block = old_info.block != new_info.block;
  const bool moved = (flags & kMoved) != 0;
  if (old_info.has_removal && (new_block || new_info.IsRail()) &&
      (flags & (kNotify | kMoved)) != 0) {
    OnRemoved(*this, cell, old_info, moved);
    if (InfoAt(cell).block != new_info.block) return false;
  }
  if (new_info.has_placement) OnPlaced(*this, cell, new_info, new_block, moved);
  if (StateAt(cell) != state) return true;

  if ((flags & kNotify) != 0) {
    Around(cell, old_info.block);
    if (new_info.analog != Analog::kNone) AnalogNotice(cell);
  }
  if ((flags & kNoShapes) == 0 && depth > 0) {
    flags &= ~kNotify;
    if (old_info.wire.connected != 0) DiagonalRound(cell, old_info, flags, depth - 1);
    ShapeRound(cell, state, flags, depth - 1);
    if (new_info.wire.connected != 0) DiagonalRound(cell, new_info, flags, depth - 1);
  }
  return true;
}

// Repeated updates: a rule that looks only at the world, and whose other
// effects are merged (SCHED-2, EVENT-1), does nothing new if nothing has been
// written since it last ran in this cell.
inline bool Grid::IsRepeat(CellId cell) {
  LastUpdate& last = last_updates_[cell * 0x9e3779b1U >> 26];
  if (last.cell == cell && last.version + (Seeded(Fault::kRepeatOutdated) ? 1 : 0) >= version_) {
    return true;
  }
  last = {version_, cell};
  return false;
}

[[gnu::always_inline]] inline void Grid::Run(const Request& request) {
  if (request.kind != Request::Kind::kReshape) {
    if (recorder_->recording()) recorder_->NoteUpdate(request.cell);
    const BlockState present = StateAt(request.cell);
    const StateInfo& self = Info(request.kind == Request::Kind::kUpdate ? present : request.state);
    const NeighbourUpdate update = {request.source, request.orientation, request.flags != 0};
    if (self.family == Family::kWire) {
      if (experimental_ || !IsRepeat(request.cell)) UpdateWire(*this, request.cell, self, update);
    } else if (!self.ignores_repeats || self.state() != present || !IsRepeat(request.cell)) {
      OnNeighbourUpdate(*this, request.cell, self, update);
    }
    return;
  }
  const StateInfo& self = InfoAt(request.cell);
  const ShapeUpdate update = {request.from, Info(request.state)};
  const BlockState result = self.family == Family::kWire
                                ? ReshapeWire(*this, request.cell, self, update)
                                : OnShapeUpdate(*this, request.cell, self, update);
  if (recorder_->recording()) recorder_->NoteShapeUpdate(request.cell, update.neighbour, result);
  if (result == self.state()) return;
  const bool silent = Seeded(Fault::kSupportBreakSilent) && self.weak != 0;
  Set(request.cell, result, result == kAir && !silent ? int{kNotify} : request.flags,
      request.depth);
}

// Works off the requests that have been noted, the first of which began the chain (UPD-4).
void Grid::RunChain() {
  in_chain_ = true;
  if (!in_rule_) ++version_;
  budget_ = kRequestsPerChain - 1;
  for (size_t layer = 0; !requests_.empty();) {
    std::reverse(requests_.begin() + static_cast<ptrdiff_t>(layer), requests_.end());
    const Request request = requests_.back();
    requests_.pop_back();
    layer = requests_.size();
    Run(request);
  }
  in_chain_ = false;
  if (budget_ < 0) {
    requests_dropped_ = true;
    recorder_->Forget();
  }
  budget_ = stop_ ? 0 : kIdleBudget;
}

[[gnu::always_inline]] inline void Grid::Submit(const Request& request) {
  Append(requests_, request);
  if (!in_chain_) RunChain();
}

[[gnu::always_inline]] inline bool Grid::Hears(CellId cell, Block source) const {
  const CellWord word = cells_[cell];
  if ((word & kHearsUpdates) == 0) return false;
  return !experimental_ || (word & kIsWire) == 0 || source != table_.wire_block;  // WIRE-11.
}

void Grid::Update(CellId cell, Block source, Orientation orientation) {
  if (Accept() && Hears(cell, source)) {
    Submit({.cell = cell, .source = source, .orientation = orientation});
  }
}

void Grid::UpdateAs(CellId cell, BlockState state, Block source, Orientation orientation,
                    bool moved) {
  const CellWord word = Info(state).word;
  // Only EXP-9 hands over a wire, which ignores it.
  if (!Accept() || (word & (kHearsUpdates | kIsWire)) != kHearsUpdates) return;
  Submit({.cell = cell,
          .source = source,
          .state = state,
          .kind = Request::Kind::kUpdateAs,
          .orientation = orientation,
          .flags = moved});
}

// Its targets go on the stack one by one, which runs them as UPD-4 would.
void Grid::Around(CellId cell, Block source, Orientation orientation, Sides sides) {
  if (!Accept()) return;
  const std::array<CellId, 6> targets = cells_.Neighbours(cell);
  for (uint32_t left = cells_.Having(kHearsUpdates, targets, kUpdateOrder); left != 0;
       left &= left - 1) {
    const Dir dir = kUpdateOrder[std::countr_zero(left)];
    const CellId target = targets[Index(dir)];
    if (!Hears(target, source) || !Has(sides, dir)) continue;
    const Orientation handed =
        Seeded(Fault::kOrientationNotTurned) ? orientation : WithFront(orientation, dir);
    Append(requests_, {.cell = target, .source = source, .orientation = handed});
  }
  if (!in_chain_ && !requests_.empty()) RunChain();
}

void Grid::Around(CellId cell, Block source) {
  if (Seeded(Fault::kUnheardDrawSkipped) &&
      std::ranges::none_of(cells_.Neighbours(cell), [&](CellId c) { return Hears(c, source); })) {
    return CountRequests(1);
  }
  Around(cell, source, Orient());
}

void Grid::AnalogNotice(CellId cell) {
  for (const Dir dir : kCompassOrder) {
    CellId target = Step(cell, dir);
    if (Conducts(target)) target = Step(target, dir);
    if (Info(StateOf(cells_[target])).family == Family::kComparator) {
      UpdateAs(target, StateAt(target), Block{}, Orientation::kNone);
    }
  }
}

// The request has been accepted.
[[gnu::always_inline]] inline void Grid::Reshape(CellId cell, Dir from, BlockState neighbour,
                                                 int flags, int depth) {
  const CellWord word = cells_[cell];
  if (!Has(Info(StateOf(word)).shape_sides, from)) return;
  if ((word & kIsWire) != 0) {
    if ((flags & kSkipWire) != 0 || (Seeded(Fault::kDeafAfterShape) && from == Dir::kUp)) return;
  }
  Submit({.cell = cell,
          .state = neighbour,
          .kind = Request::Kind::kReshape,
          .from = from,
          .flags = static_cast<uint8_t>(flags),
          .depth = depth});
}

void Grid::ShapeRound(CellId cell, BlockState state, int flags, int depth) {
  const std::array<CellId, 6> targets = cells_.Neighbours(cell);
  const int64_t accepted = std::clamp<int64_t>(budget_, 0, 6);
  budget_ -= 6;
  uint32_t left = cells_.Having(kHearsShapes, targets, kShapeOrder) & ((1U << accepted) - 1);
  for (; left != 0; left &= left - 1) {
    const Dir dir = kShapeOrder[std::countr_zero(left)];
    Reshape(targets[Index(dir)], Opposite(dir), state, flags, depth);
  }
}

void Grid::DiagonalRound(CellId cell, const StateInfo& wire, int flags, int depth) {
#pragma GCC unroll 4
  for (const Dir side : kCompassOrder) {
    if (!Has(wire.wire.connected, side)) continue;
    const CellId beside = Step(cell, side);
    if (IsWire(beside)) continue;
    for (const Dir vertical : {Dir::kDown, Dir::kUp}) {
      const CellId target = Step(beside, vertical);
      if (IsWire(target) && Accept()) {
        Reshape(target, Opposite(side), StateAt(Step(cell, vertical)), flags, depth);
      }
    }
  }
}

BlockState Grid::Settle(CellId cell, BlockState state) {
  if (Info(state).shape_sides == 0) return state;
  for (const Dir dir : kShapeOrder) {
    const StateInfo& self = Info(state);
    if (Has(self.shape_sides, dir)) {
      state = OnShapeUpdate(*this, cell, self, {dir, InfoAt(Step(cell, dir))});
    }
  }
  return state;
}

}  // namespace redstep::engine::REDSTEP_BUILD
