#include "generators/growth.h"

#include <cstdlib>
#include <optional>

#include "generators/parts.h"

namespace redstep {
namespace {

constexpr int kAttempts = 8;
constexpr int kTapKinds = 5;

bool IsDiode(BlockState state) {
  return state.Is(Family::kRepeater) || state.Is(Family::kComparator);
}

class Grower {
 public:
  explicit Grower(Draft& draft) : draft_(draft), swarm_(draft.swarm()), random_(draft.random()) {}

  void LayNets() {
    PutSource({{}, swarm_.AnyHorizontal()});
    if (draft_.pieces().empty() || !swarm_.Has(Piece::kWire)) return;
    if (random_.OneIn(5)) return AddFanOut();
    for (int nets = random_.Skewed(1, 2); nets > 0; --nets) random_.OneIn(4) ? AddMesh() : AddBus();
    for (int drivers = random_.Between(0, 2); drivers > 0; --drivers) AddDriver();
  }

  void Grow(int additions) {
    if (draft_.pieces().empty()) PutSource({{}, swarm_.AnyHorizontal()});
    ChooseHabits();
    for (int tries = 3 * additions; additions > 0 && tries > 0; --tries) {
      const size_t before = draft_.pieces().size();
      if (before == 0) {
        const Piece piece = swarm_.AnyPiece();
        draft_.Put({{}, swarm_.AnyHorizontal()}, piece);
      } else {
        (this->*random_.Pick(habits_))();
      }
      if (draft_.pieces().size() > before) --additions;
    }
  }

  // Gives some piece one more input: a lock, a comparator's side, a second source on a net.
  void AddDriver() {
    std::optional<Port> port = FindInlet();
    if (!port) return;
    const bool locks = draft_.At(port->next()).Is(Family::kRepeater);
    if (IsHorizontal(port->flow) && random_.Percent(locks ? 85 : 30) &&
        draft_.PutOneOf(*port, kDiodes)) {
      port->pos = port->pos - port->flow;
    }
    if (random_.OneIn(2) && RouteTo(port->pos)) return;
    for (int wires = random_.Skewed(0, 4); wires > 0 && IsHorizontal(port->flow); --wires) {
      if (draft_.PutOneOf(*port, {Piece::kWire})) port->pos = port->pos - port->flow;
    }
    PutSource(*port);
  }

 private:
  using Habit = void (Grower::*)();

  void ChooseHabits() {
    const auto add = [&](Habit habit, int percent, int weight) {
      if (random_.Percent(percent)) habits_.insert(habits_.end(), weight, habit);
    };
    blueprints_ = BlueprintsFor(swarm_);
    add(&Grower::AddElement, 100, 3);
    if (!blueprints_.empty()) add(&Grower::AddPart, 85, 7);
    if (swarm_.Has(Piece::kWire)) add(&Grower::AddRun, 70, 3);
    if (swarm_.Has(Piece::kWire)) add(&Grower::AddMesh, 35, 2);
    if (swarm_.Has(Piece::kWire)) add(&Grower::AddBus, 20, 3);
    add(&Grower::AddDriver, 70, 3);
    add(&Grower::AddStray, 40, 2);
    if (swarm_.Has(Piece::kObserver)) add(&Grower::AddWatcher, 80, 3);
    if (swarm_.HasAny(kAnalogSources | kItemMovers)) add(&Grower::AddReader, 60, 2);
    if (swarm_.Features(kPistons)) add(&Grower::AddPush, 90, 8);
    if (swarm_.HasAny(kRails)) add(&Grower::AddTrack, 90, 8);
    if (swarm_.Features(kJoiners)) add(&Grower::AddClump, 90, 8);
    if (swarm_.HasAny(kItemMovers)) add(&Grower::AddPipe, 70, 5);
  }

  // Recent pieces are the likelier, which makes chains as well as clumps.
  Port AnyPiece() {
    const int last = static_cast<int>(draft_.pieces().size()) - 1;
    const int age =
        random_.OneIn(2) ? random_.Skewed(0, std::min(last, 2)) : random_.Below(last + 1);
    return draft_.pieces()[last - age];
  }

  // A piece that can power the free cell next to it.
  std::optional<Port> FindOutlet() {
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
      Port port = AnyPiece();
      const BlockState state = draft_.At(port.pos);
      if (!state.Is(Trait::kSignalSource) && !state.Is(Trait::kConductor)) continue;
      if (IsDiode(state) || state.Is(Family::kObserver)) {
        port.flow = Opposite(state.facing());
      } else if (random_.OneIn(3) || !draft_.IsFree(port.next())) {
        port.flow = state.Is(Family::kWire) ? swarm_.AnyHorizontal() : swarm_.AnyDir();
      }
      if (draft_.IsFree(port.next())) return port;
    }
    return std::nullopt;
  }

  // An outlet, or else a new source beside the circuit.
  Port NeedOutlet() {
    const bool own_source =
        !swarm_.Has(Piece::kWire) && draft_.pieces().size() > 1 && random_.OneIn(2);
    if (const std::optional<Port> outlet = FindOutlet(); outlet && !own_source) return *outlet;
    Port port = {AnyPiece().pos, swarm_.AnyHorizontal()};
    while (!draft_.IsFree(port.pos) || !draft_.IsFree(port.next())) port.pos = port.next();
    PutSource(port);
    return port;
  }

  // A free cell from which a piece would take power.
  std::optional<Port> FindInlet() {
    for (int attempt = 0; attempt < kAttempts && !draft_.pieces().empty(); ++attempt) {
      Pos pos = random_.Pick(draft_.pieces()).pos;
      const BlockState state = draft_.At(pos);
      if (HearsFromAbove(state) && random_.OneIn(2)) pos = pos + Dir::kUp;
      const bool flat = IsDiode(state) || state.Is(Family::kWire);
      if (!flat && !state.Is(Trait::kConductor) && !kConsumers.Has(PieceOf(state))) continue;
      const Dir flow = flat || !random_.OneIn(4) ? swarm_.AnyHorizontal() : swarm_.AnyDir();
      if (IsDiode(state) && flow == state.facing()) continue;
      if (draft_.IsFree(pos - flow)) return Port{pos - flow, flow};
    }
    return std::nullopt;
  }

  void PutSource(Port port) {
    const bool first = draft_.pieces().empty();
    if (swarm_.HasAny(kAnalogSources) && IsHorizontal(port.flow) && random_.OneIn(3) &&
        draft_.PutOneOf(port, {Piece::kComparator})) {
      PutAnalogSource({port.pos - port.flow, port.flow});
      return;
    }
    if (!first && random_.OneIn(4) &&
        draft_.PutOneOf(port, {Piece::kRedstoneBlock, Piece::kTorch, Piece::kObserver})) {
      return;
    }
    const std::optional<Piece> piece = swarm_.OneOf(kSwitches);
    if (!piece) {
      draft_.PutOneOf(port, {Piece::kRedstoneBlock, Piece::kTorch});
      return;
    }
    Dir stands = random_.OneIn(3) ? swarm_.AnyDir() : Dir::kUp;
    if (stands == Opposite(port.flow) && draft_.IsFree(port.next())) stands = Dir::kUp;
    const BlockState state = swarm_.Draw(*piece, stands);
    const bool on = *piece == Piece::kLever && random_.OneIn(3);
    draft_.Put(port, state.With(Property::kPowered, on));
  }

  // For a comparator at the port's next cell to read, perhaps through a block.
  void PutAnalogSource(Port port) {
    if (random_.OneIn(3) && draft_.PutOneOf(port, {Piece::kSolid})) {
      port.pos = port.pos - port.flow;
      if (random_.OneIn(3)) {
        draft_.PutFrame(port.pos, Opposite(port.flow));
        if (!random_.OneIn(4)) return;
      }
    }
    draft_.PutOneOf(port, kAnalogSources);
  }

  // Lays wire from some outlet to this cell, heedless of what it touches on the way.
  bool RouteTo(Pos goal) {
    const std::optional<Port> outlet = FindOutlet();
    if (!outlet || !swarm_.Has(Piece::kWire) || Distance(outlet->next(), goal) > 7) return false;
    Port port = {outlet->next(), outlet->flow};
    for (int length = 0; length < 10 && draft_.Put(port, Piece::kWire); ++length) {
      if (port.pos == goal) return true;
      const Pos from = port.pos;
      const Pos climb = {0, (goal.y > from.y) - (goal.y < from.y), 0};
      std::optional<Port> best;
      for (const Dir dir : kHorizontalDirs) {
        const Pos pos = from + dir + climb;
        if (!draft_.IsFree(pos)) continue;
        if (!best || Distance(pos, goal) < Distance(best->pos, goal)) best = Port{pos, dir};
      }
      if (!best) break;
      port = *best;
    }
    return false;
  }

  void AddElement() {
    const Port outlet = NeedOutlet();
    const Port port = {outlet.next(), outlet.flow};
    if (!random_.OneIn(3)) {
      draft_.PutOneOf(port, random_.OneIn(2) ? kDiodes : kDiodes | kConsumers | kConductors);
    } else if (draft_.PutOneOf(port, kConductors)) {
      const Dir side = swarm_.AnyDir();
      if (random_.OneIn(3) && IsHorizontal(side)) draft_.PutOneOf({port.pos + side, side}, kDiodes);
      if (side == Dir::kDown) return;
      draft_.PutOneOf({port.pos + side, side},
                      {side == Dir::kUp ? Piece::kTorch : Piece::kWallTorch});
    }
  }

  void AddPart() {
    const Blueprint& blueprint = *random_.Pick(blueprints_);
    for (int attempt = 0; attempt < 3; ++attempt) {
      if (BuildPart(blueprint, NeedOutlet(), draft_)) return;
    }
  }

  // Wire with turns and steps, some of them covered. A long run ends near the limit of its reach.
  void AddRun() {
    Port port = NeedOutlet();
    const int length = random_.OneIn(20) ? random_.Between(13, 16) : random_.Skewed(1, 6);
    const int step_percent = random_.Pick({0, 25, 60});
    for (int laid = 0; laid < length; ++laid) {
      Port next = {port.next(), IsHorizontal(port.flow) ? port.flow : swarm_.AnyHorizontal()};
      if (laid > 0 && random_.Percent(step_percent)) {
        const bool up = random_.OneIn(2);
        const Pos cover = up ? port.pos + Dir::kUp : next.pos;
        next.pos = next.pos + (up ? Dir::kUp : Dir::kDown);
        if (random_.OneIn(4)) draft_.PutScenery(cover, swarm_.DrawSupport());
      }
      if (laid + 1 < length && random_.OneIn(4)) {
        next.flow = random_.OneIn(2) ? Clockwise(next.flow) : Anticlockwise(next.flow);
      }
      if (!draft_.Put(next, Piece::kWire)) break;
      port = next;
    }
    if (!random_.OneIn(4)) draft_.PutOneOf({port.next(), port.flow}, kDiodes | kConsumers);
  }

  // A patch of wire has many paths to each cell, and the order of its updates shows in those
  // around.
  void AddMesh() {
    const Port outlet = NeedOutlet();
    const Dir along = IsHorizontal(outlet.flow) ? outlet.flow : swarm_.AnyHorizontal();
    const int width = random_.Between(2, 3);
    Pos row = outlet.next() + (width == 3 ? Offset(Anticlockwise(along)) : Pos{});
    const size_t first = draft_.pieces().size();
    for (int rows = random_.Between(2, 3); rows > 0; --rows, row = row + along) {
      Pos pos = row;
      for (int i = 0; i < width; ++i, pos = pos + Clockwise(along)) {
        // A diode in the mesh has one net on several of its sides.
        const bool inner = draft_.pieces().size() > first + 1 && random_.OneIn(4);
        if (inner && draft_.PutOneOf({pos, random_.OneIn(2) ? along : Clockwise(along)}, kDiodes))
          continue;
        draft_.Put({random_.OneIn(10) ? pos + Dir::kUp : pos, along}, Piece::kWire);
      }
    }
    for (size_t i = first, end = draft_.pieces().size(); i < end; ++i) {
      const Port edge = {draft_.pieces()[i].pos, swarm_.AnyHorizontal()};
      draft_.PutOneOf({edge.next(), edge.flow}, kDiodes | kConsumers);
    }
  }

  // A line of wire with drivers and readers along both sides. Readers of one
  // kind are due in the same tick, so their order depends on who drives.
  void AddBus() {
    Port port = NeedOutlet();
    if (!IsHorizontal(port.flow)) return;
    if (random_.OneIn(2) && draft_.PutOneOf({port.next(), port.flow}, kDiodes))
      port.pos = port.next();
    const int usual = random_.Below(kTapKinds - 1);
    twin_ = swarm_.Draw(swarm_.OneOf(kDiodes).value_or(Piece::kWire));
    for (int length = random_.Between(2, 5); length > 0; --length) {
      port.pos = port.next();
      if (!draft_.Put(port, Piece::kWire)) return;
      for (const Dir side : {Clockwise(port.flow), Anticlockwise(port.flow)}) {
        if (random_.OneIn(4)) continue;
        Tap({port.pos + side, side},
            random_.OneIn(2) ? usual : random_.Pick({0, 0, 0, 1, 2, 2, 3, 3, 4}));
      }
    }
    Tap({port.next(), port.flow}, random_.Below(kTapKinds));
  }

  // A line of wire with one driver and many readers, most of them alike. Engines
  // merge such twins, and must mind who comes between them.
  void AddFanOut() {
    Port port = NeedOutlet();
    if (!IsHorizontal(port.flow)) return;
    twin_ = swarm_.Draw(swarm_.OneOf(kDiodes).value_or(Piece::kWire));
    for (int length = random_.Between(2, 4); length > 0; --length) {
      port.pos = port.next();
      if (!draft_.Put(port, Piece::kWire)) return;
      for (const Dir side : {Clockwise(port.flow), Anticlockwise(port.flow)}) {
        const Port reader = {port.pos + side, side};
        if (random_.OneIn(3)) {
          draft_.PutOneOf({reader.pos + Dir::kDown, side}, {Piece::kWallTorch});
        } else if (random_.OneIn(4)) {
          draft_.PutOneOf(reader, kDiodes);
        } else if (draft_.Put(reader, Aimed(twin_, side)) && random_.OneIn(2)) {
          draft_.PutOneOf({reader.next(), side}, kDiodes);
        }
      }
    }
  }

  // The port is beside a wire, and points away from it.
  void Tap(Port port, int kind) {
    const Port back = {port.next(), Opposite(port.flow)};
    if (kind == 0) {  // A driver.
      if (random_.OneIn(4)) {
        PutSource({port.pos, back.flow});
      } else if (draft_.PutOneOf({port.pos, back.flow}, kDiodes)) {
        Feed(back);
      }
    } else if (kind == 1) {  // A comparator that has the wire at its side.
      const Dir flow = random_.OneIn(2) ? Clockwise(port.flow) : Anticlockwise(port.flow);
      if (draft_.PutOneOf({port.pos, flow}, {Piece::kComparator})) Feed({port.pos - flow, flow});
    } else if (kind == 2) {  // A torch on the block under the wire.
      draft_.PutOneOf({port.pos + Dir::kDown, port.flow}, {Piece::kWallTorch});
    } else if (kind == 3) {
      draft_.Put(port, Aimed(twin_, port.flow));
    } else {
      // Beside the wire, or diagonally below, where it is notified but not fed.
      if (random_.OneIn(2)) port.pos = port.pos + Dir::kDown;
      draft_.PutOneOf(port, random_.OneIn(2) ? kConsumers : EnumSet{Piece::kLamp});
    }
  }

  // A source, perhaps weakened by wire and passed on by a comparator.
  void Feed(Port port) {
    if (random_.OneIn(2) && draft_.PutOneOf(port, {Piece::kComparator}))
      port.pos = port.pos - port.flow;
    for (int wires = random_.Skewed(0, 3); wires > 0 && draft_.Put(port, Piece::kWire); --wires) {
      port.pos = port.pos - port.flow;
    }
    PutSource(port);
  }

  // Blocks that pass changes of shape to each other, beside and above something that moves.
  void AddClump() {
    const Port outlet = NeedOutlet();
    const size_t first = draft_.pieces().size();
    draft_.PutOneOf({outlet.next(), outlet.flow}, kConsumers);
    for (int count = random_.Between(5, 14); count > 0 && first < draft_.pieces().size(); --count) {
      const Pos pos =
          draft_.pieces()[first + random_.Below(std::ssize(draft_.pieces()) - first)].pos;
      const Dir side = swarm_.AnyDir();
      draft_.PutOneOf({pos + side, side}, kJoiners);
      if (random_.OneIn(2)) draft_.PutOneOf({pos - side, side}, kJoiners);
    }
  }

  // Anything, one or two cells from a piece. Many rules look along its facing.
  void AddStray() {
    Pos pos = AnyPiece().pos;
    const BlockState near = draft_.At(pos);
    const bool in_line = near.Has(Property::kFacing) && random_.OneIn(2);
    for (int steps = 0; steps < 2 && !draft_.IsFree(pos); ++steps) {
      pos = pos + (in_line ? near.facing() : swarm_.AnyDir());
    }
    const Dir flow = swarm_.AnyDir();
    draft_.Put({pos, flow}, swarm_.AnyPiece());
  }

  void AddWatcher() {
    const Port watched = {AnyPiece().pos, swarm_.AnyDir()};
    draft_.Put({watched.next(), watched.flow}, Piece::kObserver);
  }

  void AddReader() {
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
      Port port = {random_.Pick(draft_.pieces()).pos, swarm_.AnyHorizontal()};
      if (draft_.At(port.pos).facts().analog == Analog::kNone) continue;
      port.pos = port.next();
      if (random_.OneIn(4) && draft_.PutOneOf(port, {Piece::kSolid})) port.pos = port.next();
      if (draft_.PutOneOf(port, {Piece::kComparator})) return;
    }
  }

  // A piston and its load: a line, or a lump that clings together. Some weigh about the limit.
  void AddPush() {
    const Port outlet = NeedOutlet();
    const Dir push = random_.OneIn(2) ? outlet.flow : swarm_.AnyDir();
    if (push == Opposite(outlet.flow) || !draft_.PutOneOf({outlet.next(), push}, kPistons)) return;
    const int size = random_.OneIn(4) ? random_.Pick({11, 12, 12, 13}) : random_.Skewed(1, 8);
    const bool lump = swarm_.HasAny(kSticky) && !random_.OneIn(3);
    const EnumSet<Piece> glue = {lump ? swarm_.OneOf(kSticky).value() : Piece::kSolid};
    std::vector<Pos> load;
    Pos pos = outlet.next() + push;
    for (int tries = 0; std::ssize(load) < size && tries < 3 * size; ++tries) {
      const bool glued = random_.Percent(size > 8 ? 92 : lump ? 70 : 40);
      if (draft_.PutOneOf({pos, swarm_.AnyDir()}, glued ? glue : kPayloads)) load.push_back(pos);
      if (load.empty()) return;
      pos = load.back() + push;
      if (!lump) continue;
      pos = load[load.size() - 1 - random_.Skewed(0, static_cast<int>(load.size()) - 1)];
      pos = pos + swarm_.AnyDir();
    }
    for (const Pos carried : load) {
      if (random_.OneIn(8)) draft_.Put({carried + Dir::kUp, push}, swarm_.AnyPiece());
      if (!random_.OneIn(10)) draft_.PutScenery(carried + push, kAir);
    }
  }

  // Rails with slopes and corners. Power carries along eight of them (RAIL-4).
  void AddTrack() {
    const Port outlet = NeedOutlet();
    Port port = {outlet.next(), swarm_.AnyHorizontal()};
    const BlockState usual = swarm_.Draw(swarm_.OneOf(kRails).value());
    const int length = random_.OneIn(3) ? random_.Between(9, 11) : random_.Between(2, 5);
    const int climb = random_.Pick({0, 1, -1});
    for (int laid = 0; laid < length; ++laid) {
      const bool put = random_.OneIn(14) ? draft_.PutOneOf(port, kRails)
                                         : draft_.Put(port, Aimed(usual, port.flow));
      if (!put) return;
      if (random_.OneIn(usual.Is(Family::kRail) ? 3 : 20)) port.flow = Clockwise(port.flow);
      port.pos = port.next() + Pos{0, random_.OneIn(2) ? climb : 0, 0};
    }
  }

  // Hoppers and droppers, each pointing into the next.
  void AddPipe() {
    Port port = NeedOutlet();
    for (int length = random_.Between(1, 4); length > 0; --length) {
      const Dir flow = random_.OneIn(2) ? port.flow : swarm_.AnyDir();
      port = {port.next(), flow};
      if (!draft_.PutOneOf(port, kItemMovers)) return;
      if (random_.OneIn(4)) draft_.PutOneOf({port.pos + Dir::kUp, flow}, {Piece::kContainer});
    }
    draft_.PutOneOf({port.next(), port.flow}, {Piece::kContainer, Piece::kHopper});
  }

  Draft& draft_;
  Swarm& swarm_;
  Random& random_;
  BlockState twin_;            // The reader that a bus has most of.
  std::vector<Habit> habits_;  // Each as often as its weight.
  std::vector<const Blueprint*> blueprints_;
};

// Most cells of a box, lowest first.
std::vector<Pos> SomeCellsOf(Pos size, Random& random) {
  const int density = random.Pick({55, 70, 90});
  std::vector<Pos> cells;
  for (int i = 0; i < size.x * size.y * size.z; ++i) {
    if (!random.Percent(density)) continue;
    cells.push_back({i % size.x, i / (size.x * size.z), i / size.x % size.z});
  }
  return cells;
}

}  // namespace

void Grow(Draft& draft, int additions) { Grower(draft).Grow(additions); }

void LayNets(Draft& draft) { Grower(draft).LayNets(); }

void StirSoup(Draft& draft) {
  Swarm& swarm = draft.swarm();
  Random& random = draft.random();
  const Pos size = {random.Between(2, 4), random.Skewed(1, 4), random.Between(2, 4)};
  for (const Pos pos : SomeCellsOf(size, random)) {
    const Port port = {pos, random.OneIn(4) ? swarm.AnyDir() : swarm.AnyHorizontal()};
    if (draft.Put(port, swarm.AnyPiece())) continue;
    // What cannot stand here makes way for something that the next layer can stand on.
    if (random.OneIn(2)) draft.PutScenery(pos, swarm.DrawSupport());
  }
  Grower grower(draft);
  for (int inputs = random.Between(1, 3); inputs > 0; --inputs) grower.AddDriver();
}

void StirWildSoup(Draft& draft) {
  Swarm& swarm = draft.swarm();
  Random& random = draft.random();
  const Pos size = {random.Between(4, 5), random.Between(2, 4), random.Between(3, 5)};
  for (const Pos pos : SomeCellsOf(size, random)) {
    const BlockState state = swarm.DrawStale(swarm.AnyPiece());
    if (draft.Put({pos}, state)) continue;
    draft.PutScenery(pos, random.OneIn(3) ? state : swarm.DrawSupport());
  }
}

}  // namespace redstep
