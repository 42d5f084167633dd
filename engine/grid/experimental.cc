// The experimental controller: EXP.

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/grid/recorder.h"
#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

// EXP-7: the places at which an offer would queue a wire.
inline uint32_t OffersTaken(const Cells& cells, const WireNode& node, int power, bool falling) {
  uint32_t taken = 0;
  for (uint32_t places = node.offers_to; places != 0; places &= places - 1) {
    const int place = std::countr_zero(places);
    const int level = LevelOf(cells[node.near[place]]);
    taken |= static_cast<uint32_t>(falling ? level > 0 : level < power - 1) << place;
  }
  return taken;
}

// Whether a run from this wire would end after its first step, with no change.
inline bool IsSettled(Grid& grid, CellId cell) {
  const WireNode& node = grid.wires().Get(cell, WireNode::kLinks);
  const int power = LevelOf(grid.WordAt(cell));
  return power == std::max(PowerFromOutside(grid, node), PowerFromWire(grid, node)) &&
         OffersTaken(grid.cells(), node, power, /*falling=*/false) == 0;
}

// EXP-3 to EXP-7. A wire's table power is kept in the level of its cell's word
// until the entry is taken out: no other rule runs before then.
class NetworkSearch {
 public:
  explicit NetworkSearch(Grid& grid) : grid_(grid), cells_(grid.cells()), run_(grid.wire_run()) {}

  // Appends the table to WireRun::tables, with the stored powers.
  void Run(CellId start, Orientation orientation) {
    run_.off_queue.clear();
    run_.on_queue.clear();
    if (grid_.IsWire(start)) {
      Enqueue(start, orientation, /*falling=*/true);
    } else {
      WireNode gone = {.orientation = orientation};
      grid_.wires().FindLinks(start, gone);
      Spread(gone, 0, /*falling=*/true);
    }
    DrainOffQueue();
    DrainOnQueue();
  }

 private:
  WireNode& NodeAt(CellId cell) { return grid_.wires().Get(cell, WireNode::kLinks); }
  void SetLevel(CellId cell, int level) { cells_.Replace(cell, WithLevel(cells_[cell], level)); }

  void DrainOffQueue() {
    for (size_t next = 0; next < run_.off_queue.size(); ++next) {
      const CellId cell = run_.off_queue[next];
      WireNode& node = NodeAt(cell);
      grid_.wires().PrefetchOffers(node);
      node.in_off_queue = false;
      const int outside = PowerFromOutside(grid_, node);
      const int target = std::max(outside, PowerFromWire(grid_, node));
      const bool falling = target < LevelOf(cells_[cell]);
      if (falling && outside > 0 && !node.in_on_queue) {
        node.in_on_queue = true;
        run_.on_queue.push_back(cell);
      }
      SetLevel(cell, falling ? 0 : target);
      Spread(node, falling ? 0 : target, falling);
    }
  }

  void DrainOnQueue() {
    for (size_t next = 0; next < run_.on_queue.size(); ++next) {
      if (Seeded(Fault::kOnQueueReversed)) std::swap(run_.on_queue[next], run_.on_queue.back());
      const CellId cell = run_.on_queue[next];
      WireNode& node = NodeAt(cell);
      grid_.wires().PrefetchOffers(node);
      node.in_on_queue = false;
      const int target = std::max(PowerFromOutside(grid_, node), PowerFromWire(grid_, node));
      if (target < LevelOf(cells_[cell])) {
        grid_.Halt(cell, grid_.table().wire_block, "a wire lost power while it was turning on",
                   Stop::Kind::kGameCrash);
        continue;
      }
      SetLevel(cell, target);
      Spread(node, target, /*falling=*/false);
    }
  }

  [[gnu::always_inline]] void Spread(const WireNode& node, int power, bool falling) {
    const uint32_t taken = OffersTaken(cells_, node, power, falling);
    if (taken == 0) return;
    if ((taken & (taken - 1)) != 0) return OfferInOrder(node, taken, falling);
    const int place = std::countr_zero(taken);
    Enqueue(node.near[place], WithFront(node.orientation, kHorizontalDirs[place % 4]), falling);
  }

  // EXP-6.
  void OfferInOrder(const WireNode& node, uint32_t taken, bool falling) {
    // An offer can move the nodes in memory.
    const std::array<CellId, 12> near = node.near;
    const Orientation orientation = node.orientation;
    for (int tier = 0; taken >> 4 * tier != 0; ++tier) {
      for (int i = 0; i < 4; ++i) {
        const Dir side = SequenceOf(orientation)[i];
        const int place = WireNode::Place(tier, side);
        if ((taken >> place & 1) != 0) Enqueue(near[place], WithFront(orientation, side), falling);
      }
    }
  }

  // A falling offer has power 0, so it never leads to the on queue.
  [[gnu::always_inline]] void Enqueue(CellId cell, Orientation orientation, bool falling) {
    WireNode& node = NodeAt(cell);
    if (!std::exchange(falling ? node.in_off_queue : node.in_on_queue, true)) {
      (falling ? run_.off_queue : run_.on_queue).push_back(cell);
    }
    if (Seeded(Fault::kOrientationOverwritten)) node.orientation = orientation;
    if (node.in_table) return;
    node.in_table = true;
    node.orientation = orientation;
    Append(run_.tables, {cell, orientation, static_cast<uint8_t>(LevelOf(cells_[cell]))});
  }

  Grid& grid_;
  Cells& cells_;
  Grid::WireRun& run_;
};

// Gives the entry its table power, and the cell its stored one.
inline void TakeOut(Grid& grid, Grid::WireEntry& entry, WireNode& node) {
  const CellWord word = grid.cells()[entry.cell];
  grid.cells().Replace(entry.cell, WithLevel(word, entry.power));
  node.in_table = false;
  entry.orientation = node.orientation;
  entry.power = static_cast<uint8_t>(LevelOf(word));
}

// EXP-8. Returns whether the entry stays.
bool WriteBack(Grid& grid, Grid::WireEntry entry, int flags) {
  const StateInfo& wire = grid.InfoAt(entry.cell);
  if (wire.family != Family::kWire || LevelOf(wire.word) == entry.power) return false;
  grid.Set(entry.cell, grid.table().Wire(wire.wire, entry.power), flags);
  if (grid.recorder().recording()) grid.recorder().NoteWire(entry.cell);
  return true;
}

// TakeOut and WriteBack within a chain that will accept every request. Quiet
// wires: requests that no block hears are only counted, which then has the same
// effect at any time. Returns whether the entry has updates left to send.
inline bool WriteBackQuietly(Grid& grid, Grid::WireEntry& entry) {
  WireNode& node = grid.wires().Get(entry.cell, WireNode::kAudience);
  const int stored = entry.power;
  TakeOut(grid, entry, node);
  if (entry.power == stored) return false;
  const bool heard = node.updates_heard;
  if (!heard) grid.CountRequests(node.update_requests);
  if (node.shapes_heard) return WriteBack(grid, entry, kSkipWire) && heard;
  grid.CountRequests(node.shape_requests);
  const BlockState state = grid.table().Wire(grid.InfoAt(entry.cell).wire, entry.power);
  grid.StoreAlike(entry.cell, grid.Info(state).word);
  if (grid.recorder().recording()) grid.recorder().NoteWire(entry.cell);
  return heard;
}

// EXP-9.
void SendUpdates(Grid& grid, Grid::WireEntry entry) {
  const Block wire = grid.table().wire_block;
  if (!grid.IsWire(entry.cell)) {
    return grid.Halt(entry.cell, wire, "a wire was gone before its updates were sent",
                     Stop::Kind::kGameCrash);
  }
  WireNode& node = grid.wires().Get(entry.cell, WireNode::kAudience);
  if (!node.updates_heard) return grid.CountRequests(node.update_requests);
  if (!grid.ChainAccepts(node.update_requests)) {
    return ForEachUpdateOfWire(
        grid, entry.cell, entry.orientation, [&](CellId target, bool handed) {
          if (!handed) return grid.Update(target, wire, Orientation::kNone);
          grid.UpdateAs(target, grid.StateAt(target), wire, Orientation::kNone);
        });
  }
  // Within a chain nothing runs between the requests, so the cached list stands for them.
  grid.CountRequests(node.update_requests);
  if (node.listeners.size() > 1 && node.listed_for != entry.orientation) {
    grid.wires().ListListeners(entry.cell, node, entry.orientation);
  }
  for (const CellId listener : node.listeners) {
    const CellId target = listener & ~WireNode::kHanded;
    if (target == listener) {
      grid.NoteUpdate(target, wire);
    } else {
      grid.NoteUpdateAs(target, grid.StateAt(target), wire);
    }
  }
}

}  // namespace

void RunExperimentalController(Grid& grid, CellId cell, Orientation orientation, bool placement) {
  if (orientation == Orientation::kNone) orientation = grid.Orient();
  if (grid.IsWire(cell) && IsSettled(grid, cell)) return;
  std::vector<Grid::WireEntry>& tables = grid.wire_run().tables;
  const size_t first = tables.size();
  NetworkSearch(grid).Run(cell, WithUp(orientation, Dir::kUp));

  // Runs that start meanwhile use the space above, and may move it.
  const size_t end = tables.size();
  size_t kept = first;
  constexpr int kMostRequestsPerWire = 22 + 30;  // EXP-8 and EXP-9.
  if (!placement && grid.ChainAccepts(static_cast<int>(end - first) * kMostRequestsPerWire)) {
    for (size_t i = first; i < end; ++i) {
      Grid::WireEntry entry = tables[i];
      if (WriteBackQuietly(grid, entry)) tables[kept++] = entry;
    }
  } else {
    for (size_t i = first; i < end; ++i) {
      TakeOut(grid, tables[i], grid.wires().Get(tables[i].cell, WireNode::kLinks));
    }
    for (size_t i = first; i < end; ++i) {
      const Grid::WireEntry entry = tables[i];
      if (WriteBack(grid, entry, placement && i == first ? kQuiet : kSkipWire))
        tables[kept++] = entry;
    }
  }
  for (size_t i = first; i < kept; ++i) SendUpdates(grid, tables[i]);
  tables.resize(first);
}

}  // namespace redstep::engine::REDSTEP_BUILD
