#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "generators/shrink/passes.h"
#include "generators/shrink/surgery.h"
#include "generators/support.h"
#include "model/rules/model.h"
#include "model/rules/trace.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

using Cells = absl::flat_hash_set<Pos>;

// A log of causes grows with the run.
constexpr int64_t kMostTicksToTrace = 2000;
// How far one component can act on another: through a block, and one more for a piston (PIS-1).
constexpr int kReach = 3;
// Shortcuts are tried between all pairs of blocks.
constexpr size_t kMostBlocksToShortcut = 100;

Case Cut(const Case& test_case, CellFilter keep) {
  Case cut = WithOnlyCellsAndSupports(test_case, keep);
  cut.steps = WithOnlyStepsAt(test_case.steps, keep);
  return cut;
}

void ForEachWithin(Pos centre, int distance, absl::FunctionRef<void(Pos)> visit) {
  for (int y = -distance; y <= distance; ++y) {
    const int wide = distance - std::abs(y);
    for (int x = -wide; x <= wide; ++x) {
      const int deep = wide - std::abs(x);
      for (int z = -deep; z <= deep; ++z) visit(centre + Pos{x, y, z});
    }
  }
}

Case CutAround(const Case& test_case, const Cells& centres, int distance) {
  Cells near;
  for (const Pos centre : centres)
    ForEachWithin(centre, distance, [&](Pos pos) { near.insert(pos); });
  return Cut(test_case, [&](Pos pos) { return near.contains(pos); });
}

// Orders cells along a Z-shaped curve, so that a run of them is a compact lump.
uint64_t ZOrder(Pos offset) {
  uint64_t key = 0;
  for (int bit = 20; bit >= 0; --bit) {
    for (const int32_t coordinate : {offset.x, offset.z, offset.y}) {
      key = key << 1 | (coordinate >> bit & 1);
    }
  }
  return key;
}

std::vector<Pos> InZOrder(const Snapshot& world) {
  const Pos corner = world.Bounds().value_or(Box{}).from;
  std::vector<std::pair<uint64_t, Pos>> keyed;
  for (const Cell& cell : world.blocks) keyed.emplace_back(ZOrder(cell.pos - corner), cell.pos);
  std::ranges::sort(keyed);
  std::vector<Pos> positions;
  for (const auto& [key, pos] : keyed) positions.push_back(pos);
  return positions;
}

// Takes out one slice and closes the gap, by moving one side or the other.
bool TrySqueeze(Search& search, int32_t Pos::* axis, int32_t slice, int32_t thickness) {
  const auto outside = [&](Pos pos) { return pos.*axis < slice || pos.*axis >= slice + thickness; };
  Case candidate = WithOnlyCells(search.best(), outside);
  candidate.steps = WithOnlyStepsAt(candidate.steps, outside);
  MovePositions(candidate, [&](Pos pos) {
    if (pos.*axis > slice) pos.*axis = std::max(pos.*axis - thickness, slice);
    return pos;
  });
  if (search.TrySettled(candidate)) return true;
  candidate.origin.*axis += thickness;
  return search.TrySettled(candidate);
}

bool PassesPowerOn(BlockState state) {
  return state.Is(Family::kWire) || state.Is(Family::kRepeater) || state.Is(Family::kComparator);
}

// Moves a block, with its edits, into the place of another. If it has edits, a lever is tried in
// its stead too.
bool TryShortcut(Search& search, Pos from, Cell to) {
  const auto elsewhere = [&](Pos pos) { return pos != to.pos; };
  Case candidate = WithOnlyCells(search.best(), elsewhere);
  candidate.steps = WithOnlyStepsAt(candidate.steps, elsewhere);
  MovePositions(candidate, [&](Pos pos) { return pos == from ? to.pos : pos; });
  if (search.TrySettled(candidate)) return true;

  bool has_edits = false;
  for (Step& step : candidate.steps) {
    auto* edit = std::get_if<Edit>(&step);
    if (edit == nullptr || edit->pos != to.pos) continue;
    edit->action = UseEdit{};
    has_edits = true;
  }
  if (!has_edits) return false;
  const bool is_on = to.state.Is(Property::kPower) || to.state.Is(Property::kPowered);
  PutBlock(candidate.world, to.pos, State("lever[face=floor]").With(Property::kPowered, is_on));
  return search.TrySettled(candidate);
}

}  // namespace

int64_t RunCost(const Case& test_case) {
  return std::ssize(test_case.world.blocks) * std::max<int64_t>(TotalTicks(test_case.steps), 1);
}

bool TryNeighbourhoods(Search& search, const std::vector<Case>& cases, int64_t most_cost) {
  const std::optional<Pos> centre = search.failure().pos;
  if (!centre) return false;
  const Box extent = Extent(search.best());
  size_t affordable = cases.size();
  for (int64_t radius = 1; radius < Distance(extent.from, extent.to); radius += (radius + 1) / 2) {
    for (size_t index = 0; index < affordable && !search.stopped(); ++index) {
      const Case cut = Cut(cases[index], [&](Pos pos) { return Distance(pos, *centre) <= radius; });
      // A cut that keeps nearly all costs as much to judge and gains little.
      if (cut.world.blocks.size() * 4 > cases[index].world.blocks.size() * 3) return false;
      if (RunCost(cut) > most_cost) {
        affordable = index;
      } else if (search.TrySettled(cut) || search.TrySettled(CompiledAtOnce(cut))) {
        return true;
      }
    }
  }
  return false;
}

void CutByDistance(Search& search) {
  TryNeighbourhoods(search, {search.best()}, RunCost(search.best()));
}

void CutByCause(Search& search) {
  const std::optional<Pos> pos = search.failure().pos;
  if (TotalTicks(search.best().steps) > kMostTicksToTrace) return;
  CauseLog log;
  const std::unique_ptr<Simulator> model = MakeModel(&log);
  model->Load(search.best(), Plan::kWatchEnd);
  RunSteps(*model, search.best().steps);

  Cells chain;
  Cells changed;
  if (pos) chain = changed = {*pos};
  // Where only the engine acts, the model's nearest deed stands in.
  std::optional<CauseId> nearest;
  const std::vector<Cause>& causes = log.causes();
  for (CauseId id = 0; id < std::ssize(causes); ++id) {
    if (!causes[id].IsEffect() && causes[id].kind != Cause::Kind::kEdit) continue;
    changed.insert(causes[id].pos);
    if (!nearest || !pos ||
        Distance(causes[id].pos, *pos) <= Distance(causes[*nearest].pos, *pos)) {
      nearest = id;
    }
  }
  if (!nearest) return;
  for (const Cause& cause : log.ChainTo(*nearest)) chain.insert(cause.pos);
  for (const Cells* centres : {&chain, &changed}) {
    for (int distance = 0; distance <= kReach; ++distance) {
      if (search.TrySettled(CutAround(search.best(), *centres, distance))) return;
    }
  }
}

void CutUnconnected(Search& search) {
  const std::optional<Pos> start = search.failure().pos;
  if (!start) return;
  Cells unreached;
  for (const auto& [pos, state] : search.best().world.blocks) {
    if (!state.Is(Family::kInert) || state.facts().analog != Analog::kNone) unreached.insert(pos);
  }
  ForEachEdit(search.best().steps, [&](const Edit& edit) { unreached.insert(edit.pos); });
  Cells circuit = {*start};
  for (std::vector<Pos> frontier = {*start}; !frontier.empty();) {
    const Pos reached = frontier.back();
    frontier.pop_back();
    ForEachWithin(reached, kReach, [&](Pos pos) {
      if (unreached.erase(pos) > 0 && circuit.insert(pos).second) frontier.push_back(pos);
    });
  }
  for (int distance = 1; distance <= kReach; ++distance) {
    if (search.Try(CutAround(search.best(), circuit, distance))) return;
  }
}

void DropBlocks(Search& search) {
  std::vector<Pos> cells = InZOrder(search.best().world);
  for (ChunkCursor chunk(cells.size()); !chunk.done() && !search.stopped();) {
    const Cells doomed(cells.begin() + chunk.begin(), cells.begin() + chunk.end());
    const auto is_spared = [&](Pos pos) { return !doomed.contains(pos); };
    if (search.TrySettled(WithOnlyCellsAndSupports(search.best(), is_spared))) {
      std::erase_if(cells, [&](Pos pos) { return search.best().world.StateAt(pos) == kAir; });
      chunk.Removed(cells.size());
    } else {
      chunk.Keep();
    }
  }
  // A block may also go with all that it holds up. Parts that need each other can go no other way.
  for (const Pos doomed : cells) {
    const Snapshot& world = search.best().world;
    search.TrySettled(WithOnlyCells(search.best(), [&](Pos pos) {
      if (Distance(pos, doomed) != 1) return pos != doomed;
      return std::ranges::none_of(SupportSides(world.StateAt(pos)),
                                  [&](Dir side) { return pos + side == doomed; });
    }));
  }
}

void DropState(Search& search) {
  search.DropChunks([](auto& test_case) -> auto& { return test_case.world.activity.pending; });
  search.DropChunks([](auto& test_case) -> auto& { return test_case.world.activity.events; });
  search.DropChunks(
      [](auto& test_case) -> auto& { return test_case.world.activity.torch_history; });
  search.DropChunks([](auto& test_case) -> auto& { return test_case.world.frames; });
  search.DropChunks([](auto& test_case) -> auto& { return test_case.world.occupants; });
  search.DropChunks([](auto& test_case) -> auto& { return test_case.world.tick_order; });
}

void Squeeze(Search& search) {
  for (const auto axis : {&Pos::x, &Pos::z, &Pos::y}) {
    std::vector<int32_t> slices;
    for (const Cell& cell : search.best().world.blocks) slices.push_back(cell.pos.*axis);
    ForEachEdit(search.best().steps, [&](const Edit& edit) { slices.push_back(edit.pos.*axis); });
    std::ranges::sort(slices, std::greater());
    slices.erase(std::unique(slices.begin(), slices.end()), slices.end());
    // From the far end, so that what is still to be tried stays where it is.
    for (size_t index = 1; index < slices.size(); ++index) {
      const int32_t gap = slices[index - 1] - slices[index] - 1;
      if (gap > 0 && !TrySqueeze(search, axis, slices[index] + 1, gap) && gap > 1) {
        TrySqueeze(search, axis, slices[index] + 1, gap / 2);
      }
      // A block and the wire that it feeds, or two torches, go only together.
      for (int32_t thickness = 1; thickness <= 4 && index + 1 < slices.size(); ++thickness) {
        if (TrySqueeze(search, axis, slices[index], thickness)) break;
      }
    }
  }
}

void Shortcut(Search& search) {
  const std::vector<Cell> blocks = search.best().world.blocks;
  if (blocks.size() > kMostBlocksToShortcut) return;
  std::set<Pos> movers;
  for (const auto& [pos, state] : blocks) {
    if (!state.Is(Family::kInert) && !state.Is(Family::kWire)) movers.insert(pos);
  }
  ForEachEdit(search.best().steps, [&](const Edit& edit) { movers.insert(edit.pos); });
  for (const Pos from : movers) {
    for (const Cell& to : blocks) {
      if (to.pos == from || !PassesPowerOn(to.state) || !TryShortcut(search, from, to)) continue;
      return;  // What it has cut off should go before the next is sought.
    }
  }
}

}  // namespace redstep
