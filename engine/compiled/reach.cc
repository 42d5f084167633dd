#include "engine/compiled/reach.h"

#include <algorithm>
#include <utility>

namespace redstep::engine::REDSTEP_BUILD::compiled {
namespace {

constexpr uint32_t kNoListener = ~0U;

}  // namespace

void Surveyor::Begin(NodeId driver) {
  reach_.driver = driver;
  reach_.kind = netlist_.KindOf(driver);
  reach_.wires.clear();
  reach_.distances.clear();
  reach_.listeners.clear();
  reach_.taps.clear();
  script_.clear();
  met_.clear();
  obstacles_.clear();
  hopeless_ = false;
  visit_ = netlist_.NewVisit();
}

const Reach& Surveyor::SurveyFed(NodeId source) {
  Begin(source);
  for (const CellId cell : netlist_.Surrounding(netlist_.part(source).cell)) {
    const Tag tag = netlist_.TagAt(cell);
    if (netlist_.IsAdopted(tag)) Meet(tag);
  }
  FollowWires();
  FindListeners();
  return reach_;
}

bool Surveyor::Survey(NodeId driver) {
  Begin(driver);
  const CellId cell = netlist_.part(driver).cell;
  WriteScript(cell, netlist_.InfoAt(cell));
  for (const Notice& notice : script_) Meet(notice.tag);
  FollowWires();
  hopeless_ |= reach_.wires.size() > limits_.reach;
  if (!hopeless_) FindListeners();

  // What a lamp or follower writes must go unnoticed, but by its watchers.
  const size_t script_size = script_.size();
  for (const Listener& listener : reach_.listeners) {
    const Kind kind = listener.setting.kind;
    if ((kind != Kind::kLamp && kind != Kind::kFollower) || !listener.inputs[kRear].fed()) continue;
    const CellId written = netlist_.part(listener.node).cell;
    NoteShapeRound(written, netlist_.InfoAt(written), 0);
  }
  script_.resize(script_size);

  if (hopeless_) obstacles_.clear();
  return !hopeless_ && obstacles_.empty();
}

void Surveyor::WriteScript(CellId cell, const StateInfo& self) {
  Grid& grid = netlist_.grid();
  switch (reach_.kind) {
    case Kind::kTorch:  // TORCH-2, then flag 1.
      for (const Dir dir : kAllDirs) NoteAround(grid.Step(cell, dir), kAllSides, 0);
      NoteAround(cell, kAllSides, 0);
      return NoteShapeRound(cell, self, 0);
    case Kind::kButton:
    case Kind::kLever:  // LEVER-3.
      NoteAround(cell, kAllSides, 0);
      NoteShapeRound(cell, self, 0);
      NoteAround(cell, kAllSides, 0);
      return NoteAround(grid.Step(cell, self.support), kAllSides, 0);
    case Kind::kObserver:  // OBS-2.
      NoteShapeRound(cell, self, 0);
      script_.push_back({NodeTag(reach_.driver), Reach::kOnRise});
      return NoteFront(cell, self, 0);
    case Kind::kLamp:
    case Kind::kFollower:
      return NoteShapeRound(cell, self, 0);
    default:  // DIODE-4. The second notice of CMP-5 finds nothing left to change.
      NoteFront(cell, self, 0);
      return NoteShapeRound(cell, self, Reach::kOnFlip);
  }
}

// The tag of a block that must be adopted; 0 if it is not.
Tag Surveyor::Require(CellId cell) {
  const Tag tag = netlist_.TagAt(cell);
  if (netlist_.IsAdopted(tag)) return tag;
  obstacles_.push_back(cell);
  hopeless_ |= !Netlist::IsAdoptable(netlist_.InfoAt(cell).family);
  return 0;
}

void Surveyor::NoteUpdate(CellId cell, Reach::Item condition) {
  if ((netlist_.grid().cells()[cell] & kHearsUpdates) == 0) return;
  if (const Tag tag = Require(cell); tag != 0) script_.push_back({tag, condition});
}

void Surveyor::NoteAround(CellId cell, Sides sides, Reach::Item condition) {
  const std::array<CellId, 6> around = netlist_.grid().cells().Neighbours(cell);
  for (const Dir dir : kUpdateOrder) {
    if (Has(sides, dir)) NoteUpdate(around[Index(dir)], condition);
  }
}

// DIODE-3 and OBS-3.
void Surveyor::NoteFront(CellId cell, const StateInfo& self, Reach::Item condition) {
  const CellId front = netlist_.grid().Step(cell, Opposite(self.facing));
  NoteUpdate(front, condition);
  NoteAround(front, kAllSides & ~SideBit(self.facing), condition);
}

void Surveyor::NoteShapeRound(CellId cell, const StateInfo& self, Reach::Item condition) {
  const std::array<CellId, 6> around = netlist_.grid().cells().Neighbours(cell);
  for (const Dir dir : kShapeOrder) {
    const CellId next = around[Index(dir)];
    if ((netlist_.grid().cells()[next] & kHearsShapes) == 0) continue;
    const StateInfo& info = netlist_.InfoAt(next);
    if (!Has(info.shape_sides, Opposite(dir))) continue;
    if (!Netlist::IsAdoptable(info.family) || info.family == Family::kLever ||
        info.family == Family::kButton) {
      hopeless_ |= !netlist_.IgnoresShapeUpdate(next, Opposite(dir), self);
      continue;
    }
    const Tag tag = Require(next);
    if (tag == 0) continue;
    hopeless_ |= IsWireTag(tag) && Has(netlist_.wire(IdOf(tag)).misshapen, Opposite(dir));
    if (info.family == Family::kObserver) script_.push_back({tag, condition});
    const bool is_driver = cell == netlist_.part(reach_.driver).cell;
    if (info.family == Family::kRepeater && is_driver && self.IsDiode() &&
        dir == Opposite(self.facing)) {
      NoteLock(next);
    }
  }
}

// A repeater writes its `locked` (REP-4), which lamps and observers can notice.
void Surveyor::NoteLock(CellId repeater) {
  const size_t first = script_.size();
  const StateInfo& info = netlist_.InfoAt(repeater);
  NoteFront(repeater, info, Reach::kOnFlip);
  NoteShapeRound(repeater, info, Reach::kOnFlip);
  const auto unnoticed = [&](const Notice& notice) {
    const Family family = netlist_.InfoAt(netlist_.CellOf(notice.tag)).family;
    return family != Family::kLamp && family != Family::kObserver;
  };
  script_.erase(std::remove_if(script_.begin() + first, script_.end(), unnoticed), script_.end());
  // With two locks, whether it writes depends on the other.
  const auto ties = netlist_.TiesOf(IdOf(netlist_.TagAt(repeater)));
  hopeless_ |= script_.size() > first && std::ranges::count(ties, kSideInput, RoleOfTie) > 1;
}

// For an adopted block that the driver itself notifies.
void Surveyor::Meet(Tag tag) {
  const uint32_t id = IdOf(tag);
  if (!IsWireTag(tag)) {
    if (std::exchange(netlist_.part(id).visit, visit_) != visit_) met_.push_back(id);
    return;
  }
  Wire& wire = netlist_.wire(id);
  const auto feeders = netlist_.ListOf(id, Wire::kFeeders);
  if (wire.visit == visit_ || std::ranges::find(feeders, reach_.driver) == feeders.end()) return;
  wire.visit = visit_;
  wire.local = static_cast<uint32_t>(reach_.wires.size());
  reach_.wires.push_back(id);
  reach_.distances.push_back(0);
}

// Whether a write of one wire changes the other's shape (SHAPE-1, SHAPE-2).
bool Surveyor::Reshapes(const Wire& written, const Wire& other) {
  Grid& grid = netlist_.grid();
  return std::ranges::any_of(kAllDirs, [&](Dir dir) {
    if (!Has(other.misshapen, Opposite(dir))) return false;
    const CellId next = grid.Step(written.cell, dir);
    if (grid.IsWire(next)) return next == other.cell;
    return Has(netlist_.InfoAt(written.cell).wire.connected, dir) &&
           (grid.Step(next, Dir::kDown) == other.cell || grid.Step(next, Dir::kUp) == other.cell);
  });
}

void Surveyor::FollowWires() {
  for (size_t next = 0; next < reach_.wires.size(); ++next) {
    const WireId id = reach_.wires[next];
    hopeless_ |= netlist_.wire(id).disturbs;
    for (const Tag tag : netlist_.ListOf(id, Wire::kNearby)) {
      if (!netlist_.IsAdopted(tag)) {
        if (!netlist_.IsCalm(tag)) obstacles_.push_back(netlist_.CellOf(tag));
      } else if (!IsWireTag(tag)) {
        Meet(tag);
      } else if (netlist_.wire(IdOf(tag)).misshapen != 0) {
        hopeless_ |= Reshapes(netlist_.wire(id), netlist_.wire(IdOf(tag)));
      }
    }
    const uint8_t distance = reach_.distances[next];
    if (distance == kWireRange) continue;
    for (const WireId to : netlist_.ListOf(id, Wire::kTo)) {
      Wire& wire = netlist_.wire(to);
      if (std::exchange(wire.visit, visit_) == visit_) continue;
      wire.local = static_cast<uint32_t>(reach_.wires.size());
      reach_.wires.push_back(to);
      reach_.distances.push_back(distance + 1);
    }
  }
}

void Surveyor::FindListeners() {
  for (const NodeId id : met_) {
    Part& part = netlist_.part(id);
    Listener listener = {netlist_.StatusOf(id).setting, part.levels[kRear], {}, id};
    for (const Port port : kPorts) {
      Listener::Input& input = listener.inputs[port];
      input.first_tap = static_cast<uint16_t>(reach_.taps.size());
      for (const uint32_t tie : netlist_.TiesOf(id)) {
        const Tag tag = TagOfTie(tie);
        if (RoleOfTie(tie) != static_cast<Role>(port)) continue;
        if (tag == NodeTag(reach_.driver)) {
          input.direct = true;
          input.distance = 0;
        } else if (IsWireTag(tag) && netlist_.wire(IdOf(tag)).visit == visit_) {
          const uint32_t tap = netlist_.wire(IdOf(tag)).local;
          reach_.taps.push_back(static_cast<Reach::Item>(tap));
          input.distance = std::min(input.distance, reach_.distances[tap]);
        }
      }
      input.end_tap = static_cast<uint16_t>(reach_.taps.size());
    }
    auto& [rear, side] = listener.inputs;
    if (Seeded(Fault::kSideLinkCancelled) && rear.fed() && side.distance > rear.distance) {
      side.distance = Listener::kUnfed;
    }
    const Kind kind = listener.setting.kind;
    const bool hears_anyway = kind == Kind::kObserver || kind == Kind::kLamp;
    part.local = kNoListener;
    if (!rear.fed() && !side.fed() && !hears_anyway) continue;
    for (const Port port : kPorts) {
      listener.inputs[port].link = netlist_.LinkTo(id, port, 0, 0);
      if (!listener.IsFedTwice()) continue;
      const uint16_t own = netlist_.LevelsGivenBy(reach_.driver, listener.inputs[port].distance);
      listener.others[port] = (part.levels[port] & ~own) | part.shared_levels[port];
    }
    part.local = static_cast<uint32_t>(reach_.listeners.size());
    reach_.listeners.push_back(listener);
  }
}

void Surveyor::MapUpdates() {
  reach_.items.clear();
  reach_.bounds.assign(1, 0);
  const auto end_list = [&] {
    reach_.bounds.push_back(static_cast<uint32_t>(reach_.items.size()));
  };
  const auto add = [&](Tag tag, Reach::Item condition) {
    if (IsWireTag(tag)) {
      const Wire& wire = netlist_.wire(IdOf(tag));
      if (wire.visit == visit_) reach_.items.push_back(wire.local | condition);
    } else if (const uint32_t local = netlist_.part(IdOf(tag)).local; local != kNoListener) {
      reach_.items.push_back((reach_.wires.size() + local) | condition);
    }
  };
  for (const WireId id : reach_.wires) {
    for (const WireId from : netlist_.ListOf(id, Wire::kFrom)) add(WireTag(from), 0);
    end_list();
    for (const Tag tag : netlist_.ListOf(id, Wire::kAudience)) add(tag, 0);
    end_list();
  }
  for (const Notice& notice : script_) add(notice.tag, notice.condition);
  end_list();
}

void Surveyor::FindRivals(Rivals& rivals) {
  // Walks from `frontier_` as far as a level carries.
  const auto spread = [&](Wire::List list, const auto& visit_wire) {
    const uint32_t visit = netlist_.NewVisit();
    for (const WireId id : frontier_) netlist_.wire(id).visit = visit;
    size_t next = 0;
    for (int distance = 0; distance <= kWireRange && next < frontier_.size(); ++distance) {
      for (const size_t end = frontier_.size(); next < end; ++next) {
        visit_wire(frontier_[next], distance);
        for (const WireId id : netlist_.ListOf(frontier_[next], list)) {
          if (std::exchange(netlist_.wire(id).visit, visit) != visit) frontier_.push_back(id);
        }
      }
    }
  };

  rivals.nodes.clear();
  feeds_.clear();
  const uint32_t found = netlist_.NewVisit();
  frontier_ = reach_.wires;
  spread(Wire::kFrom, [&](WireId wire, int /*distance*/) {
    for (const NodeId feeder : netlist_.ListOf(wire, Wire::kFeeders)) {
      if (feeder == reach_.driver) continue;
      Part& part = netlist_.part(feeder);
      if (std::exchange(part.visit, found) != found) {
        part.local = static_cast<uint32_t>(rivals.nodes.size());
        rivals.nodes.push_back(feeder);
      }
      feeds_.push_back({part.local, wire});
    }
  });

  rivals.stride = (reach_.wires.size() + 15) / 16 * 16;
  rivals.distances.assign(rivals.nodes.size() * rivals.stride, Rivals::kOutOfRange);
  std::ranges::sort(feeds_, {}, &Feed::rival);
  for (auto feed = feeds_.begin(); feed != feeds_.end();) {
    const uint32_t rival = feed->rival;
    frontier_.clear();
    for (; feed != feeds_.end() && feed->rival == rival; ++feed) frontier_.push_back(feed->wire);
    spread(Wire::kTo, [&](WireId wire, int distance) {
      const uint32_t local = netlist_.wire(wire).local;
      if (local < reach_.wires.size() && reach_.wires[local] == wire) {
        rivals.distances[rival * rivals.stride + local] = distance;
      }
    });
  }
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
