#include "engine/compiled/netlist.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

Netlist::Netlist(Grid& grid, const Limits& limits)
    : grid_(grid), cells_(grid.cells()), limits_(limits) {
  nodes_[NewNode()].turn = Node::kNeverTicks;  // kNoNode.
}

uint32_t Netlist::NewVisit() {
  if (++last_visit_ != 0) return last_visit_;
  for (Part& part : parts_) part.visit = part.round = 0;
  for (Wire& wire : wires_) wire.visit = wire.round = wire.attempt = 0;
  return ++last_visit_;
}

NodeId Netlist::NewNode() {
  if (free_nodes_.empty()) {
    nodes_.emplace_back();
    parts_.emplace_back();
    outputs_.push_back(0);
    leaders_.push_back(static_cast<NodeId>(leaders_.size()));
    return static_cast<NodeId>(nodes_.size() - 1);
  }
  const NodeId id = free_nodes_.back();
  free_nodes_.pop_back();
  return id;
}

void Netlist::FreeNode(NodeId id) {
  nodes_[id] = {};
  parts_[id] = {.context = parts_[id].context};
  free_nodes_.push_back(id);
}

NodeId Netlist::FindNode(CellId cell, Block block) const {
  const Tag tag = TagAt(cell);
  if (tag != 0 && !IsWireTag(tag) && parts_[IdOf(tag)].block == block) return IdOf(tag);
  if (strays_.empty()) return kNoNode;
  const auto stray = strays_.find(StrayKey(cell, block));
  return stray != strays_.end() ? stray->second : kNoNode;
}

NodeId Netlist::MakeNode(CellId cell, Block block) {
  NodeId id = FindNode(cell, block);
  if (id != kNoNode && TagAt(cell) == NodeTag(id)) return id;
  if (id == kNoNode) {
    id = NewNode();
    parts_[id].cell = cell;
    parts_[id].block = block;
  }
  const StateInfo& info = InfoAt(cell);
  if (info.block == block && info.family != Family::kWire && info.family != Family::kAir) {
    tags_[cell] = NodeTag(id);
    if (!strays_.empty()) strays_.erase(StrayKey(cell, block));
  } else {
    strays_[StrayKey(cell, block)] = id;
  }
  return id;
}

WireId Netlist::MakeWire(CellId cell) {
  Tag& tag = tags_[cell];
  if (tag != 0) return IdOf(tag);
  if (free_wires_.empty()) {
    tag = WireTag(static_cast<WireId>(wires_.size()));
    wires_.push_back({.cell = cell});
  } else {
    tag = WireTag(free_wires_.back());
    free_wires_.pop_back();
    wires_[IdOf(tag)] = {.cell = cell};
  }
  return IdOf(tag);
}

Tag Netlist::MakeTag(CellId cell) {
  if (const Tag tag = TagAt(cell); tag != 0) return tag;
  const StateInfo& info = InfoAt(cell);
  if (info.family == Family::kWire) return WireTag(MakeWire(cell));
  return NodeTag(MakeNode(cell, info.block));
}

NodeId Netlist::Mirror(CellId cell) {
  const NodeId id = IdOf(MakeTag(cell));
  if (!parts_[id].mirrored) {
    parts_[id].mirrored = true;
    outputs_[id] = OutputOnGrid(cell);
    cells_.Mark(cell, kHooked);
  }
  return id;
}

void Netlist::AddBookings(NodeId id, int change) {
  Status status = StatusOf(id);
  status.bookings += change;
  nodes_[id].SetKey(automaton_.Encode(status));
}

void Netlist::FreeIfSpent(NodeId id) {
  const Part& part = parts_[id];
  if (part.cell == kNoCell || TagAt(part.cell) == NodeTag(id) || StatusOf(id).bookings > 0) return;
  strays_.erase(StrayKey(part.cell, part.block));
  FreeNode(id);
}

void Netlist::Forget(CellId cell) {
  const Tag tag = TagAt(cell);
  if (tag == 0) return;
  tags_[cell] = 0;
  cells_.Unmark(cell, kHooked);
  if (IsWireTag(tag)) return free_wires_.push_back(IdOf(tag));
  const NodeId id = IdOf(tag);
  if (StatusOf(id).bookings == 0) return FreeNode(id);
  parts_[id].mirrored = false;
  strays_[StrayKey(cell, parts_[id].block)] = id;  // SCHED-5.
}

std::array<CellId, 25> Netlist::Surrounding(CellId centre) {
  std::array<CellId, 25> cells = {centre};
  size_t count = 1;
  for (const Dir first : kAllDirs) {
    const CellId next = cells[count++] = cells_.Step(centre, first);
    for (int second = Index(first); second < 6; ++second) {
      if (kAllDirs[second] != Opposite(first)) cells[count++] = cells_.Step(next, kAllDirs[second]);
    }
  }
  return cells;
}

Link Netlist::LinkTo(NodeId id, Port port, int from, int to) const {
  const Part& part = parts_[id];
  const Scale side_scale = IsComparator(KindOf(id)) ? Scale::kAnalog : Scale::kBinary;
  return Link::To(part.funnels[port] != kNoNode ? part.funnels[port] : id, port,
                  port == kRear ? part.rear_scale : side_scale, from, to);
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
