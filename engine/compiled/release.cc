// Showing compiled state to the grid, and handing blocks back to it.

#include <algorithm>

#include "engine/compiled/list_store.h"
#include "engine/compiled/netlist.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

void Netlist::CatchUp(NodeId id) {
  if (!Follows(id)) return;
  const Node& leader = nodes_[leaders_[id]];
  Node& follower = nodes_[id];
  follower.state = leader.state;
  follower.inputs[kRear] = leader.inputs[kRear];
  outputs_[id] = outputs_[leaders_[id]];
  if (KindOf(id) == Kind::kTorch) torches_.Copy(TorchPage(leader), TorchPage(follower));
}

void Netlist::ShowNode(NodeId id) {
  if (!parts_[id].adopted) return;
  CatchUp(id);
  const CellId cell = parts_[id].cell;
  const Status status = StatusOf(id);
  const StateInfo& shown = InfoAt(cell);
  const bool on = (status.output > 0) != (shown.family == Family::kHopper);
  BlockState state = shown.on == on ? shown.state() : shown.toggled;
  if (shown.family == Family::kRepeater && shown.locked != (status.wanted == kWantsToHold)) {
    state = state.With(Property::kLocked, !shown.locked);
  } else if (shown.family == Family::kTrapdoor && shown.on != on) {
    state = state.With(Property::kOpen, on);
    grid_.Rewire(cell);
  }
  CellWord word = grid_.Info(state).word;
  if (shown.family == Family::kComparator) word = WithLevel(word, status.output);
  if (word != (cells_[cell] & ~kMarkBits)) grid_.StoreAlike(cell, word);
}

// Fills net_, and zeroes the `local` of each wire in it.
void Netlist::FloodNet(WireId start) {
  const uint32_t visit = wires_[start].visit = NewVisit();
  net_.assign(1, start);
  for (size_t next = 0; next < net_.size(); ++next) {
    const WireId id = net_[next];
    wires_[id].local = 0;
    for (const Wire::List list : {Wire::kFrom, Wire::kTo}) {
      for (const WireId other : ListOf(id, list)) {
        if (std::exchange(wires_[other].visit, visit) != visit) net_.push_back(other);
      }
    }
  }
}

void Netlist::Raise(WireId id, uint32_t level) {
  if (level <= wires_[id].local) return;
  wires_[id].local = level;
  for (const WireId to : ListOf(id, Wire::kTo)) Raise(to, level - 1);
}

const std::vector<WireId>& Netlist::ShowNet(WireId start) {
  FloodNet(start);
  for (const WireId id : net_) {
    for (const NodeId feeder : ListOf(id, Wire::kFeeders)) {
      Raise(id, outputs_[Seeded(Fault::kFollowerReadStale) ? feeder : leaders_[feeder]]);
    }
  }
  for (const WireId id : net_) {
    const CellId cell = wires_[id].cell;
    const auto power = static_cast<int>(wires_[id].local);
    if (power == LevelOf(cells_[cell])) continue;
    if (Seeded(Fault::kMergedNotWritten) && power > 0 && power < 13) continue;
    grid_.StoreAlike(cell, grid_.Info(grid_.table().Wire(InfoAt(cell).wire, power)).word);
  }
  return net_;
}

void Netlist::ShowNets(std::span<const WireId> wires) {
  for (const WireId id : wires) {
    if (!wires_[id].adopted || wires_[id].round == round_) continue;
    for (const WireId member : ShowNet(id)) wires_[member].round = round_;
  }
}

void Netlist::ShowAll() {
  BeginShowing();
  for (NodeId id = 0; id < nodes_.size(); ++id) ShowNode(id);
  for (WireId id = 0; id < wires_.size(); ++id) ShowNets({{id}});
}

void Netlist::UnhookAll() {
  for (const Wire& wire : wires_) cells_.Unmark(wire.cell, kHooked);
  for (const Part& part : parts_) {
    if (part.mirrored) cells_.Unmark(part.cell, kHooked);
  }
}

void Netlist::ReleaseAll() {
  round_ = NewVisit();
  for (WireId id = 0; id < wires_.size(); ++id) {
    wires_[id].calm = false;
    if (wires_[id].adopted) ReleaseNet(id);
  }
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    if (parts_[id].adopted) ReleaseNode(id);
  }
}

void Netlist::ReleaseAround(CellId cell, bool becomes_chest) {
  round_ = NewVisit();
  ReleaseSurrounding(cell);
  // A comparator on one half of a chest sees the other, and what is on top (ANA-1).
  for (const CellId half : {cell, cells_.Step(cell, Dir::kDown)}) {
    if (InfoAt(half).family != Family::kChest && !(becomes_chest && half == cell)) continue;
    ReleaseSurrounding(half);
    for (const Dir dir : kHorizontalDirs) ReleaseSurrounding(cells_.Step(half, dir));
  }
}

// All that a wire or node takes from the world lies within two steps of it.
void Netlist::ReleaseSurrounding(CellId cell) {
  for (const CellId near : Surrounding(cell)) {
    const Tag tag = TagAt(near);
    if (Seeded(Fault::kReleaseTooNarrow) && !IsWireTag(tag) &&
        InfoAt(cell).family == Family::kAir &&
        Distance(cells_.PosOf(cell), cells_.PosOf(near)) == 2) {
      continue;
    }
    if (IsCalm(tag)) {
      wires_[IdOf(tag)].calm = false;
      DropPlansThatReach(near, true);
    }
    if (!IsAdopted(tag)) continue;
    if (IsWireTag(tag)) {
      ReleaseNet(IdOf(tag));
    } else if (near != cell && KindOf(IdOf(tag)) == Kind::kObserver) {
      DropPlan(IdOf(tag), ListStore::kUnplannedSlots);  // Only its plan looks around.
    } else if (KindOf(IdOf(tag)) != Kind::kLamp || !IsScreenedFrom(near, cell)) {
      ReleaseNode(IdOf(tag));
    }
  }
}

// A lamp looks two steps only through a block that conducts or can change its shape. So
// one that is watched by a piston's observer stays compiled, and its drivers with it.
bool Netlist::IsScreenedFrom(CellId lamp, CellId cell) {
  const Pos pos = cells_.PosOf(cell);
  return Distance(cells_.PosOf(lamp), pos) == 2 &&
         std::ranges::all_of(cells_.Neighbours(lamp), [&](CellId between) {
           const Family family = InfoAt(between).family;
           return family == Family::kAir || family == Family::kObserver ||
                  Distance(cells_.PosOf(between), pos) != 1;
         });
}

void Netlist::Release(NodeId id) {
  round_ = NewVisit();
  ReleaseNode(id);
}

void Netlist::DropPlan(NodeId id, uint32_t slots) {
  before_dropping_plan_(id);
  ++version_;
  nodes_[id].slots = slots;
  nodes_[id].variant_mask = 0;
}

void Netlist::ReleaseNode(NodeId id) {
  DropPlan(id, ListStore::kOnGridSlots);
  Part& part = parts_[id];
  if ((cells_[part.cell] & kHooked) != 0) ShowNode(id);
  part.adopted = false;
  FreeFunnels(id);
  nodes_[id].SetKey(automaton_.Encode({.bookings = StatusOf(id).bookings}));
  DropPlansThatReach(part.cell, true);
}

void Netlist::ReleaseNet(WireId start) {
  if ((cells_[wires_[start].cell] & kHooked) != 0) {
    ShowNet(start);
  } else {
    FloodNet(start);
  }
  for (const WireId id : net_) {
    wires_[id].adopted = false;
    cells_.Unmark(wires_[id].cell, kHooked);
  }
  const auto is_released_wire = [&](uint32_t tie) {
    return IsWireTag(TagOfTie(tie)) && !IsAdopted(TagOfTie(tie));
  };
  for (const WireId id : net_) {
    DropPlansThatReach(wires_[id].cell, true);
    for (const Tag tag : ListOf(id, Wire::kNearby)) {
      if (IsWireTag(tag) || !IsAdopted(tag)) continue;
      if (std::ranges::any_of(TiesOf(IdOf(tag)), is_released_wire)) ReleaseNode(IdOf(tag));
    }
  }
}

// A plan stands only while all that its driver can notify is adopted. Drivers
// notify directly, through wire, and through the writes of lamps, followers and
// locks. An order proof also relies on the other drivers of the net.
void Netlist::DropPlansThatReach(CellId cell, bool through_writes) {
  const auto drop = [&](NodeId id) {
    if (parts_[id].adopted) DropPlan(id, ListStore::kUnplannedSlots);
  };
  const auto climb = [&](WireId id) {
    if (std::exchange(wires_[id].round, round_) != round_) frontier_.push_back(id);
  };
  for (const CellId near : Surrounding(cell)) {
    const Tag tag = TagAt(near);
    if (!IsAdopted(tag)) continue;
    if (IsWireTag(tag)) {
      frontier_.clear();
      climb(IdOf(tag));
      for (size_t next = 0; next < frontier_.size(); ++next) {
        std::ranges::for_each(ListOf(frontier_[next], Wire::kFeeders), drop);
        std::ranges::for_each(ListOf(frontier_[next], Wire::kFrom), climb);
        std::ranges::for_each(ListOf(frontier_[next], Wire::kTo), climb);
      }
      continue;
    }
    const NodeId id = IdOf(tag);
    drop(id);
    const Kind kind = KindOf(id);
    const bool is_written =
        kind == Kind::kLamp || kind == Kind::kFollower ||
        (kind == Kind::kRepeater && std::ranges::any_of(TiesOf(id), [](uint32_t tie) {
           return RoleOfTie(tie) == kSideInput;
         }));
    if (through_writes && is_written && std::exchange(parts_[id].round, round_) != round_) {
      DropPlansThatReach(near, false);
    }
  }
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
