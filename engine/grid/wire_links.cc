#include "engine/grid/wire_links.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

// The 18 cells two steps from the one that has these neighbours.
template <typename Visit>
void ForEachTwoStepsAway(Grid& grid, const std::array<CellId, 6>& neighbours, Visit visit) {
#pragma GCC unroll 6
  for (const Dir first : kAllDirs) {
#pragma GCC unroll 6
    for (const Dir second : kAllDirs) {
      if (second == first || AxisOf(second) > AxisOf(first)) {
        visit(grid.Step(neighbours[Index(first)], second));
      }
    }
  }
}

// Only its wiring is of use here.
const StateInfo& WiringAt(Grid& grid, CellId cell) {
  return grid.Info(StateOf(grid.cells()[cell]));
}

}  // namespace

void MarkSurroundings(Grid& grid, CellId cell) {
  const auto mark = [&](CellId near) { grid.cells().Mark(near, kNearWire); };
  const std::array<CellId, 6> neighbours = grid.cells().Neighbours(cell);
  mark(cell);
  for (const CellId next : neighbours) mark(next);
  ForEachTwoStepsAway(grid, neighbours, mark);
}

void WireLinks::Reset() {
  index_.Clear();
  used_ = 1;
  free_.clear();
}

void WireLinks::Invalidate(CellId cell, int far_parts) {
  bool any_wire = false;
  const auto forget = [&](CellId near, int parts) {
    if (!grid_.IsWire(near)) return;
    any_wire = true;
    if (Seeded(Fault::kStaleConnections)) parts &= ~WireNode::kRawSides;
    nodes_[index_.Get(near)].known &= ~parts;
    grid_.cells().Unmark(near, kInShape);
  };
  forget(cell, WireNode::kAllParts);
  const std::array<CellId, 6> neighbours = grid_.cells().Neighbours(cell);
#pragma GCC unroll 6
  for (const CellId next : neighbours) forget(next, WireNode::kAllParts);
  if (far_parts == 0) return;
  ForEachTwoStepsAway(grid_, neighbours, [&](CellId far) { forget(far, far_parts); });
  if (!any_wire) grid_.cells().Unmark(cell, kNearWire);
}

void WireLinks::Release(CellId cell) {
  grid_.cells().Unmark(cell, kInShape);
  if (index_.Get(cell) != 0) free_.push_back(std::exchange(index_[cell], 0));
}

WireNode& WireLinks::WorkOut(CellId cell, WireNode::Part part) {
  uint32_t& index = index_[cell];
  const bool recycled = index == 0 && !free_.empty();
  if (index == 0) {
    if (free_.empty()) free_.push_back(used_++);
    index = free_.back();
    free_.pop_back();
    if (index == nodes_.size()) nodes_.emplace_back();
    WireNode& fresh = nodes_[index];
    fresh.known = 0;
    fresh.in_table = fresh.in_off_queue = fresh.in_on_queue = false;
    MarkSurroundings(grid_, cell);
  }
  WireNode& node = nodes_[index];
  node.known |= part;
  if (part == WireNode::kRawSides) {
    node.raw_sides = FindRawSides(cell);
  } else if (part == WireNode::kLinks) {
    FindLinks(cell, node);
  } else if (grid_.experimental()) {
    CountShapeRequests(cell, node);
    ListListeners(cell, node, WithUp(Orientation{}, Dir::kUp));
  } else {
    FindListeners(cell, node);
  }

  if (Seeded(Fault::kSelfLinkHang) && recycled) {
    FindLinks(cell, node);
    // With three links the search steps to itself for its next cell.
    volatile CellId next = std::popcount(node.takes_from) >= 3 ? cell : kNoCell;
    while (next == cell) next = cell;
  }
  return node;
}

void WireLinks::FindLinks(CellId cell, WireNode& node) {
  node.takes_from = node.offers_to = 0;
  const auto link = [&](int place, CellId other, bool takes, bool offers) {
    if (!grid_.IsWire(other)) return;
    node.near[place] = other;
    if (takes) node.takes_from |= 1U << place;
    if (offers) node.offers_to |= 1U << place;
  };
  const bool covered = grid_.Conducts(grid_.Step(cell, Dir::kUp));
#pragma GCC unroll 4
  for (const Dir side : kHorizontalDirs) {
    const CellId beside = grid_.Step(cell, side);
    const bool solid = grid_.Conducts(beside);
    link(WireNode::Place(0, side), beside, true, true);
    link(WireNode::Place(1, side), grid_.Step(beside, Dir::kDown), !solid, !solid);
    link(WireNode::Place(2, side), grid_.Step(beside, Dir::kUp),
         solid && (!covered || Seeded(Fault::kStepNotCut)), !covered);
  }
  FindFeeders(cell, node);
  node.fed = !node.feeders.empty();
  const CellId below = grid_.Step(cell, Dir::kDown);
  node.supported = CarriesWire(grid_, below, WiringAt(grid_, below));
}

void WireLinks::FindFeeders(CellId cell, WireNode& node) {
  node.feeders.clear();
  for (const Dir dir : kAllDirs) {
    const CellId next = grid_.Step(cell, dir);
    if (Has(Grid::WeakSides(WiringAt(grid_, next)), Opposite(dir))) node.feeders.push_back(next);
    if (!grid_.Conducts(next)) continue;
    const std::array<CellId, 6> sources = grid_.cells().Neighbours(next);
#pragma GCC unroll 6
    for (const Dir beyond : kAllDirs) {
      const CellId source = sources[Index(beyond)];
      if (Has(Grid::StrongSides(WiringAt(grid_, source)), Opposite(beyond)) ||
          (Seeded(Fault::kWireFeedsItself) && beyond == Dir::kUp && grid_.IsWire(source))) {
        node.feeders.push_back(source);
      }
    }
  }
}

WireShape WireLinks::FindRawSides(CellId cell) {
  WireShape raw;
  const bool covered = grid_.Conducts(grid_.Step(cell, Dir::kUp));
#pragma GCC unroll 4
  for (const Dir side : kHorizontalDirs) {
    const CellId beside = grid_.Step(cell, side);
    const StateInfo& info = WiringAt(grid_, beside);
    if (!covered && grid_.IsWire(grid_.Step(beside, Dir::kUp)) &&
        (info.family == Family::kTrapdoor || CarriesWire(grid_, beside, info))) {
      raw.connected |= SideBit(side);
      if (grid_.OutlineAt(beside, info).Has(Opposite(side), Face::kFull)) {
        raw.climbing |= SideBit(side);
      }
    } else if (Has(info.attracts, side) ||
               (!grid_.Conducts(beside) && grid_.IsWire(grid_.Step(beside, Dir::kDown)))) {
      raw.connected |= SideBit(side);
    }
  }
  return raw;
}

std::array<CellId, 7> WireLinks::NotifiedCells(CellId cell) {
  const Pos pos = Seeded(Fault::kOrderIgnoresPosition) ? Pos{} : grid_.WorldPos(cell);
  // The bucket, then the place in the list, then the cell.
  std::array<uint64_t, 7> keys{};
  const auto key = [](Pos at, uint64_t place, CellId id) {
    return static_cast<uint64_t>(HashBucket(at)) << 40 | place << 32 | id;
  };
  keys[0] = key(pos, 0, cell);
  for (const Dir dir : kAllDirs) {
    keys[Index(dir) + 1] = key(pos + dir, Index(dir) + 1, grid_.Step(cell, dir));
  }
  std::ranges::sort(keys);
  std::array<CellId, 7> cells{};
  for (size_t i = 0; i < keys.size(); ++i) cells[i] = static_cast<CellId>(keys[i]);
  return cells;
}

void WireLinks::FindListeners(CellId cell, WireNode& node) {
  node.listeners.resize(0);
  for (const CellId centre : NotifiedCells(cell)) {
    const std::array<CellId, 6> targets = grid_.cells().Neighbours(centre);
#pragma GCC unroll 6
    for (const Dir dir : kUpdateOrder) {
      const CellId target = targets[Index(dir)];
      if ((grid_.cells()[target] & kHearsUpdates) != 0) node.listeners.push_back(target);
    }
  }
}

void WireLinks::ListListeners(CellId cell, WireNode& node, Orientation orientation) {
  node.listeners.resize(0);
  node.listed_for = orientation;
  node.update_requests = 0;
  ForEachUpdateOfWire(grid_, cell, orientation, [&](CellId target, bool handed) {
    ++node.update_requests;
    if (Seeded(Fault::kQuietWireMisjudged) && !handed &&
        grid_.WorldPos(target).y == grid_.WorldPos(cell).y) {
      return;
    }
    if ((grid_.cells()[target] & (kHearsUpdates | kIsWire)) == kHearsUpdates) {
      node.listeners.push_back(handed ? target | WireNode::kHanded : target);
    }
  });
  node.updates_heard = !node.listeners.empty();
}

void WireLinks::CountShapeRequests(CellId cell, WireNode& node) {
  const Sides connected = WiringAt(grid_, cell).wire.connected;
  node.shape_requests = 6;
  node.shapes_heard = false;
#pragma GCC unroll 6
  for (const Dir dir : kAllDirs) {
    const CellId next = grid_.Step(cell, dir);
    if (grid_.IsWire(next)) continue;
    node.shapes_heard |= Has(WiringAt(grid_, next).shape_sides, Opposite(dir));
    if (!Has(connected, dir)) continue;
    // SHAPE-2, for the old state and for the new.
    for (const Dir vertical : {Dir::kDown, Dir::kUp}) {
      if (grid_.IsWire(grid_.Step(next, vertical))) node.shape_requests += 2;
    }
  }
}

}  // namespace redstep::engine::REDSTEP_BUILD
