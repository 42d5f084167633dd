#include "generators/script.h"

#include <algorithm>
#include <utility>

#include "generators/support.h"

namespace redstep {
namespace {

// Long enough for a torch that has burnt out to light again (TORCH-4).
constexpr int kBurnoutRecovery = 170;

class Writer {
 public:
  Writer(Swarm& swarm, const Sites& sites)
      : swarm_(swarm),
        random_(swarm.random()),
        sites_(sites),
        pending_(sites.world.activity.pending) {}

  void ChooseControls() {
    if (HasTorches() && !IsCostly() && random_.OneIn(3)) rattles_ = 1;
    Allow(&Writer::Flip, EditKind::kUse, !sites_.switches.empty(), 100, 8);
    Allow(&Writer::Stand, EditKind::kStand, !sites_.plates.empty(), 100, 4);
  }

  // Some cases leave the circuit intact, so that an engine's caches live long.
  void ChooseEvents(int intact_percent) {
    ChooseControls();
    Allow(&Writer::Fill, EditKind::kFill, !sites_.containers.empty(), 85, 4);
    Allow(&Writer::TurnFrame, EditKind::kFrame, !sites_.frames.empty(), 40, 2);
    if (sites_.live.empty() || (!events_.empty() && random_.Percent(intact_percent))) return;
    for (int tries = 0; tries == 0 || (events_.empty() && tries < 8); ++tries) {
      Allow(&Writer::Adjust, EditKind::kUse, !sites_.adjustable.empty(), 45, 2);
      Allow(&Writer::Break, EditKind::kBreak, true, 60, 3);
      Allow(&Writer::Add, EditKind::kPlace, true, 60, 3);
      Allow(&Writer::Rewrite, EditKind::kSet, true, 45, 2);
      Allow(&Writer::Power, EditKind::kSet, swarm_.palette().Has(Piece::kRedstoneBlock), 40, 3);
      Allow(&Writer::Witness, EditKind::kSet, swarm_.palette().Has(Piece::kLamp), 20, 3);
      Allow(&Writer::Update, EditKind::kUpdate, true, 30, 1);
    }
  }

  // A case without hints stays on an engine's first tier, unless it is long.
  void WriteScript() {
    hinted_ = random_.Percent(85);
    if (hinted_ && random_.Percent(80)) Compile();
    if (random_.Percent(65)) Pause();
    if (hinted_ && compiles_ == 0 && random_.Percent(70)) Compile();
    for (int events = random_.Between(4, IsCostly() ? 6 : 12); events > 0; --events) WriteEvent();
    if (!hinted_ && !IsCostly() && random_.OneIn(10)) {
      steps_ = {Repeat{random_.Between(4, 16), std::move(steps_)}};
    }
    WaitFor(HasTorches() && random_.OneIn(25) ? kBurnoutRecovery + random_.Below(40)
                                              : random_.Skewed(4, 40));
  }

  void WriteUpheaval() {
    hinted_ = random_.OneIn(4);
    if (const std::optional<Box> box = sites_.world.Bounds(); box && random_.OneIn(3)) {
      Do({box->from, UpdateEdit{box->to}});
    }
    for (int events = random_.Between(8, 22); events > 0; --events) {
      if (!events_.empty()) (this->*random_.Pick(events_))();
      WaitFor(random_.Skewed(0, 6));
      if (hinted_) MaybeHint();
    }
    WaitFor(random_.Between(2, 10));
  }

  void WriteWorkout() {
    Compile();
    const int pace = random_.Pick({2, 4, 6});
    for (int events = random_.Between(8, 22); events > 0 && !events_.empty(); --events) {
      (this->*random_.Pick(events_))();
      WaitFor(random_.Between(0, pace));
    }
    WaitFor(8);
  }

  void WorkControls() {
    hinted_ = random_.Percent(85);
    if (hinted_) Compile();
    // Some of a build's controls reset it, or set off what is not modelled.
    const int percent = random_.Pick({25, 50, 50, 100});
    std::erase_if(switches_, [&](const Cell&) { return !random_.Percent(percent); });
    if (switches_.empty() && !sites_.switches.empty()) switches_ = {random_.Pick(sites_.switches)};
    // A build may need many ticks, or several inputs at once, to get anywhere.
    const int pace = random_.Pick({2, 6, 16, 40});
    for (int events = random_.Between(4, 24); events > 0; --events) {
      for (int burst = random_.Skewed(1, 4); burst > 0 && !events_.empty(); --burst) {
        (this->*random_.Pick(events_))();
      }
      WaitFor(random_.Between(1, pace));
      if (hinted_ && random_.OneIn(24)) steps_.emplace_back(Hint::kFallBack);
      if (hinted_ && random_.OneIn(12)) Compile();
    }
    WaitFor(random_.Between(10, 60));
  }

  void WriteEvent() {
    disturbed_ = false;
    if (!events_.empty()) (this->*random_.Pick(events_))();
    if (hinted_ && random_.OneIn(2)) MaybeHint();
    if (!random_.OneIn(7)) Pause();
    if (hinted_) MaybeHint();
  }

  bool idle() const { return events_.empty(); }
  Steps Finish() { return std::move(steps_); }

 private:
  using Event = void (Writer::*)();

  bool Can(EditKind kind) const { return swarm_.palette().capabilities().edits.Has(kind); }

  size_t CountOf(Family family) const {
    return sites_.live_by_family[static_cast<int>(family)].size();
  }
  bool HasTorches() const { return CountOf(Family::kTorch) + CountOf(Family::kWallTorch) > 0; }
  // Wire that loses its power costs the square of its length (DEF-5).
  bool IsCostly() const { return CountOf(Family::kWire) > 10; }

  void Allow(Event event, EditKind kind, bool possible, int percent, int weight) {
    if (possible && Can(kind) && random_.Percent(percent)) {
      events_.insert(events_.end(), weight, event);
    }
  }

  void Compile() {
    steps_.emplace_back(Hint::kCompile);
    ++compiles_;
    disturbed_ = false;
  }

  void MaybeHint() {
    if (random_.OneIn(30)) {
      steps_.emplace_back(Hint::kFallBack);
      disturbed_ = true;
    } else if (compiles_ < 4 && random_.Percent(disturbed_ || compiles_ == 0 ? 45 : 3)) {
      Compile();
    }
  }

  void WaitFor(int ticks) {
    if (ticks <= 0) return;
    now_ += ticks;
    steps_.emplace_back(Wait{ticks});
  }

  // Mostly until just before, at or just after the moment when a tick is due.
  void Pause() {
    if (now_ == 0 && !pending_.empty() && random_.OneIn(2)) {
      const int due = random_.Pick(pending_).delay;
      WaitFor(due - random_.Below(2));
    } else if (random_.OneIn(2)) {
      int ticks = random_.Pick(sites_.delays);
      if (random_.OneIn(3)) ticks += random_.Pick(sites_.delays);
      WaitFor(ticks + random_.Pick({-1, 0, 0, 1}));
    } else {
      WaitFor(random_.OneIn(2) ? random_.Between(1, 4) : random_.Skewed(5, 20));
    }
  }

  // Does one thing and then another, once or many times, as a pulse or a clock.
  void Pulse(const Edit& rise, const Edit& fall) {
    const int high = random_.Skewed(0, 6);
    if (random_.OneIn(IsCostly() ? 40 : 10)) {
      const Wait low = {random_.Between(1, 4)};
      steps_.emplace_back(Repeat{random_.Between(3, 10), {rise, Wait{high / 2 + 1}, fall, low}});
      return;
    }
    steps_.emplace_back(rise);
    WaitFor(high);
    steps_.emplace_back(fall);
  }

  void Flip() {
    // Often in turn, so that every input is tried.
    flipped_ += random_.OneIn(2) ? random_.Below(std::ssize(switches_)) : 1;
    const Cell cell = switches_[flipped_ % switches_.size()];
    const Edit use = {cell.pos, UseEdit{}};
    if (cell.state.Is(Family::kLever) && rattles_ > 0 && random_.OneIn(4)) {
      --rattles_;  // As fast as a torch can follow, until about when it burns out (TORCH-4).
      steps_.emplace_back(Repeat{random_.Between(14, 18), {use, Wait{2}}});
    } else if (cell.state.Is(Family::kLever) && random_.OneIn(3)) {
      Pulse(use, use);
    } else {
      steps_.emplace_back(use);
    }
  }

  void Stand() {
    const Pos pos = random_.Pick(sites_.plates).pos;
    const Edit stand = {pos, StandEdit{random_.Pick({0, 1, 1, 3}),
                                       random_.Pick({0, 0, 1, 7, 10, 11, 16, 64, 150})}};
    if (random_.OneIn(2)) {
      Pulse(stand, {pos, StandEdit{}});
    } else {
      steps_.emplace_back(stand);
    }
  }

  void Fill() {
    const Cell cell = random_.OneIn(30) ? Target() : random_.Pick(sites_.containers);
    steps_.emplace_back(Edit{cell.pos, FillEdit{swarm_.DrawItems(cell.state)}});
  }

  void TurnFrame() {
    const ItemFrame frame = random_.Pick(sites_.frames);
    FrameEdit edit;
    if (!random_.OneIn(5)) edit.facing = random_.OneIn(8) ? swarm_.AnyDir() : frame.facing;
    if (edit.facing && !random_.OneIn(5)) edit.rotation = random_.Below(8);
    steps_.emplace_back(Edit{frame.pos, edit});
  }

  // A live block: often one with a tick waiting, or the one that was last edited.
  Cell Target() {
    if (!touched_.empty() && random_.OneIn(4)) return touched_.back();
    if (!pending_.empty() && random_.OneIn(4)) {
      const Pos pos = random_.Pick(pending_).pos;
      const auto found = std::ranges::lower_bound(sites_.live, pos, {}, &Cell::pos);
      if (found != sites_.live.end()) return *found;
    }
    if (random_.OneIn(3)) return random_.Pick(sites_.live);
    // Else the many wires would hide the one torch.
    const Family family = random_.Pick(sites_.families);
    return sites_.live[random_.Pick(sites_.live_by_family[static_cast<int>(family)])];
  }

  // Where a block would matter to a live one, and the way from there to it.
  std::pair<Pos, Dir> Beside() {
    Cell cell = random_.OneIn(4) ? random_.Pick(sites_.world.blocks) : Target();
    if (HearsFromAbove(cell.state) && random_.OneIn(3)) {
      cell.pos = cell.pos + Dir::kUp;
    } else if (cell.state.Has(Property::kFacing)) {  // Many rules reach along the facing.
      const int reach = kPistons.Has(PieceOf(cell.state)) ? 3 : 1;
      for (int i = random_.Between(0, reach); i > 0; --i) cell.pos = cell.pos + cell.state.facing();
    }
    Dir side = random_.OneIn(4) ? swarm_.AnyDir() : swarm_.AnyHorizontal();
    if (cell.state.Has(Property::kFacing) && random_.OneIn(3)) side = cell.state.facing();
    Pos pos = cell.pos + side;
    if (random_.OneIn(6)) pos = pos + swarm_.AnyDir();
    return {pos, Opposite(side)};
  }

  // Likewise, and seldom a cell that is taken.
  std::pair<Pos, Dir> RoomBeside() {
    std::pair<Pos, Dir> room = Beside();
    for (int tries = 0; tries < 3 && sites_.world.StateAt(room.first) != kAir; ++tries) {
      room = Beside();
    }
    return room;
  }

  void Do(Edit edit) {
    disturbed_ = true;
    if (const BlockSpec* spec = WrittenBy(edit)) touched_.push_back({edit.pos, spec->block.state});
    steps_.emplace_back(std::move(edit));
  }

  // The properties left out come from the surroundings (EDIT-1).
  BlockSpec SpecOf(BlockState state) {
    BlockSpec spec = {{state}};
    if (random_.OneIn(3)) {
      const Block block = state.block();
      const auto mask = static_cast<PropertyMask>(
          random_.Bits() | MaskOf(block, Property::kFacing) | MaskOf(block, Property::kFace) |
          MaskOf(block, Property::kWaterlogged));
      spec.block = {CopyProperties(block.DefaultState(), state, mask), mask};
    }
    if (state.Is(Family::kComparator) && random_.OneIn(4)) spec.output = random_.Below(16);
    if (state.facts().slots > 0 && !random_.OneIn(4)) spec.items = swarm_.DrawItems(state);
    return spec;
  }

  void Write(Pos pos, BlockState state, int place_percent) {
    const bool placeable = state != kAir && !state.Is(Family::kPistonHead);
    if (placeable && (!Can(EditKind::kSet) || random_.Percent(place_percent))) {
      Do({pos, PlaceEdit{SpecOf(state)}});
    } else {
      Do({pos, SetEdit{SpecOf(state)}});
    }
  }

  void Adjust() {
    const Pos pos = (random_.OneIn(12) ? Target() : random_.Pick(sites_.adjustable)).pos;
    Do({pos, UseEdit{}});
  }

  // A live block, its support or a neighbour. Often it is put back.
  void Break() {
    Cell cell = Target();
    const auto supports = SupportSides(cell.state);
    if (!supports.empty() && random_.OneIn(3)) {
      cell = {cell.pos + supports.back(), swarm_.DrawSupport()};
    } else if (random_.OneIn(5)) {
      cell = {Beside().first, swarm_.DrawSupport()};
    }
    if (Can(EditKind::kSet) && random_.OneIn(4)) {
      Write(cell.pos, kAir, 0);
    } else {
      Do({cell.pos, BreakEdit{}});
    }
    if (random_.OneIn(4) || PieceOf(cell.state) == Piece::kNothing) return;
    WaitFor(random_.Skewed(0, 5));
    Write(cell.pos, cell.state, 75);
  }

  void Add() {
    auto [pos, flow] = RoomBeside();
    Piece piece = random_.OneIn(6) ? random_.Pick(swarm_.palette().pieces()) : swarm_.AnyPiece();
    // What hangs on a conductor is driven by it, or drives it.
    if (sites_.world.StateAt(pos + flow).Is(Trait::kConductor) && random_.OneIn(2)) {
      piece = swarm_.OneOf({flow == Dir::kDown ? Piece::kTorch : Piece::kWallTorch, Piece::kLever})
                  .value_or(piece);
    }
    if (piece == Piece::kWallTorch || piece == Piece::kLever || random_.OneIn(3))
      flow = Opposite(flow);
    if (random_.OneIn(5)) flow = swarm_.AnyDir();
    const BlockState state = swarm_.Draw(piece, flow);
    for (const Dir side : SupportSides(state)) {
      if (sites_.world.StateAt(pos + side) != kAir || random_.OneIn(5)) continue;
      Write(pos + side, swarm_.DrawSupport(), 100);
    }
    Write(pos, state, 80);
  }

  // Another state of the same block, or another block in its place.
  void Rewrite() {
    const Cell cell = Target();
    if (PieceOf(cell.state) >= Piece::kUnmodelled || random_.OneIn(3)) {
      const Pos pos = random_.OneIn(2) ? cell.pos : Beside().first;
      Write(pos, swarm_.DrawStale(swarm_.AnyPiece()), 0);
    } else {
      Write(cell.pos, Varied(cell.state, random_), 0);
    }
  }

  // A redstone block comes and goes, which drives a circuit that has no switch.
  void Power() {
    const Pos pos = RoomBeside().first;
    const BlockState source = swarm_.palette().Plainest(Piece::kRedstoneBlock);
    disturbed_ = true;
    Pulse({pos, SetEdit{{{source}}}}, {pos, SetEdit{{{kAir}}}});
  }

  // A lamp that is set lit gets no update (EDIT-1).
  void Witness() {
    const BlockState lamp = swarm_.palette().Witness();
    std::vector<Pos> lamps;
    for (int count = random_.Between(3, 8); count > 0; --count) {
      const Pos pos = RoomBeside().first;
      // Setting one would update the next.
      if (std::ranges::any_of(lamps, [&](Pos other) { return Distance(pos, other) <= 1; }))
        continue;
      lamps.push_back(pos);
      Do({pos, SetEdit{{{lamp}}}});
    }
    if (!sites_.switches.empty()) Flip();
  }

  void Update() {
    const Pos pos = Target().pos;
    if (random_.OneIn(2)) {
      Do({pos, UpdateEdit{}});
    } else {
      Do({pos - Pos{2, 1, 2}, UpdateEdit{pos + Pos{2, 1, 2}}});
    }
  }

  Swarm& swarm_;
  Random& random_;
  const Sites& sites_;
  const std::vector<PendingTick>& pending_;
  std::vector<Cell> switches_ = sites_.switches;
  std::vector<Event> events_;  // Each as often as its weight.
  std::vector<Cell> touched_;
  Steps steps_;
  size_t flipped_ = 0;
  int now_ = 0;
  bool hinted_ = true;
  bool disturbed_ = false;  // Whether the last event may have undone an engine's compiling.
  int compiles_ = 0;
  int rattles_ = 0;
};

}  // namespace

Steps WriteScript(Swarm& swarm, const Sites& sites) {
  Writer writer(swarm, sites);
  writer.ChooseEvents(35);
  writer.WriteScript();
  return writer.Finish();
}

Steps WriteUpheaval(Swarm& swarm, const Sites& sites) {
  Writer writer(swarm, sites);
  writer.ChooseEvents(0);
  writer.WriteUpheaval();
  return writer.Finish();
}

Steps WriteWorkout(Swarm& swarm, const Sites& sites) {
  Writer writer(swarm, sites);
  writer.ChooseEvents(85);
  writer.WriteWorkout();
  return writer.Finish();
}

Steps WriteEvent(Swarm& swarm, const Sites& sites) {
  Writer writer(swarm, sites);
  writer.ChooseEvents(20);
  writer.WriteEvent();
  return writer.Finish();
}

Steps WorkControls(Swarm& swarm, const Sites& sites) {
  Writer writer(swarm, sites);
  writer.ChooseControls();
  if (writer.idle()) writer.ChooseEvents(0);
  writer.WorkControls();
  return writer.Finish();
}

}  // namespace redstep
