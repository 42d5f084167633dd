// The structure starts of docs/case-format.md.

#include <algorithm>
#include <array>
#include <tuple>
#include <vector>

#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

struct PastedBlock {
  CellId cell;
  BlockState state;
  const BlockData* data;  // Null unless it is written as an object.
};

std::vector<PastedBlock> InPasteOrder(Grid& grid, const Snapshot& world) {
  std::array<std::vector<PastedBlock>, 3> groups;
  auto data = world.data.begin();
  for (const auto& [pos, state] : world.blocks) {
    while (data != world.data.end() && data->pos < pos) ++data;
    const CellId cell = grid.cells().At(pos);
    if (state.Is(Family::kAir) || !grid.InWorld(grid.WorldPos(cell).y)) continue;
    const bool is_object = data != world.data.end() && data->pos == pos;
    const int group = is_object ? 2 : (state.Is(Trait::kFullCube) ? 0 : 1);
    groups[group].push_back({cell, state, is_object ? &data->data : nullptr});
  }
  groups[0].insert(groups[0].end(), groups[1].begin(), groups[1].end());
  groups[0].insert(groups[0].end(), groups[2].begin(), groups[2].end());
  return std::move(groups[0]);
}

// No block moves during a paste, so the cell outside holds air, which has no shape rule.
void UpdateFace(Grid& grid, CellId cell, Dir dir) {
  const StateInfo& info = grid.InfoAt(cell);
  const BlockState result = OnShapeUpdate(grid, cell, info, {dir, grid.Info(kAir)});
  if (result != info.state()) grid.Set(cell, result, kQuiet);
}

// Pass 2.
void UpdateSurface(Grid& grid, const std::vector<PastedBlock>& blocks) {
  CellMap<uint8_t> pasted;
  for (const PastedBlock& block : blocks) pasted[block.cell] = 1;
  std::vector<std::tuple<std::array<int, 3>, Dir, CellId>> faces;
  for (const Dir first : {Dir::kNorth, Dir::kDown, Dir::kWest}) {
    faces.clear();
    for (const PastedBlock& block : blocks) {
      const auto [x, y, z] = grid.cells().PosOf(block.cell);
      const std::array<int, 3> key = first == Dir::kNorth  ? std::array{x, y, z}
                                     : first == Dir::kDown ? std::array{z, x, y}
                                                           : std::array{y, z, x};
      for (const Dir dir : {first, Opposite(first)}) {
        if (Has(grid.InfoAt(block.cell).shape_sides, dir) &&
            pasted.Get(grid.Step(block.cell, dir)) == 0) {
          faces.emplace_back(key, dir, block.cell);
        }
      }
    }
    std::ranges::sort(faces);
    for (const auto& [key, dir, cell] : faces) UpdateFace(grid, cell, dir);
  }
}

}  // namespace

void Paste(Grid& grid, const Snapshot& world, bool known_shape) {
  const std::vector<PastedBlock> blocks = InPasteOrder(grid, world);
  for (const auto& [cell, state, data] : blocks) {
    grid.Set(cell, state, kNotify);
    if (data != nullptr) LoadData(grid, cell, data->output, &data->items);
  }
  if (!known_shape) UpdateSurface(grid, blocks);
  for (const PastedBlock& block : blocks) {
    if (!known_shape) {
      const BlockState state = grid.StateAt(block.cell);
      const BlockState settled = grid.Settle(block.cell, state);
      if (settled != state) grid.Set(block.cell, settled, kNoShapes);
      grid.Around(block.cell, settled.block());
    }
    if (block.data != nullptr && grid.InfoAt(block.cell).has_entity) grid.AnalogNotice(block.cell);
  }
}

}  // namespace redstep::engine::REDSTEP_BUILD
