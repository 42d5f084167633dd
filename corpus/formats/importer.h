#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "corpus/formats/cells.h"
#include "corpus/formats/input_limits.h"
#include "corpus/formats/nbt.h"
#include "corpus/formats/notes.h"
#include "model/world/case.h"

namespace redstep {

// The states that a file's numbers stand for, as the file spells them.
using Palette = std::vector<std::optional<std::string>>;
void AddToPalette(Palette& palette, NbtValue state);  // A string, or Name and Properties.
Palette PaletteOf(NbtValue list);

// Builds a case from the parts that all kinds of schematic share. Errors go to
// the document of the value at fault.
class Importer {
 public:
  Importer(std::optional<NbtValue> data_version, int if_unstated, Notes& notes);

  Notes& notes() { return notes_; }
  // The states of the entries that have `uses`; the others need not be
  // understood. Room is made for the cells that are not air.
  std::vector<BlockState> Resolve(NbtValue where, const Palette& palette,
                                  const std::vector<int64_t>& uses, std::vector<Cell>& cells);

  // Fills a box by ascending y, then z, then x. `indices.Next()` gives each
  // cell's palette index, or a negative number if there is none left, and
  // `HasMore()` whether data is left over.
  template <typename Indices>
  void AddBox(NbtValue where, Pos corner, Pos size, const Palette& palette, Indices indices);
  void AddCells(std::vector<Cell> cells);  // In any order.
  // Of two blocks at one position the later stays. All else comes after this.
  void EndBlocks();

  void AddBlockEntity(Pos pos, NbtValue tag);
  void AddEntity(Pos pos, std::string_view id, NbtValue tag);
  void AddPendingTick(Pos pos, NbtValue block, int delay, int priority);

  // `saved_at` is the world position of the lowest corner, if known.
  Case Finish(std::optional<Pos> saved_at) &&;

 private:
  static void AppendSortedByX(const std::vector<Cell>& layer, int least_x, int width,
                              std::vector<Cell>& cells);
  BlockState StateOf(NbtValue state) const;
  Items ItemsOf(NbtValue list, int slots);
  std::optional<ItemStack> StackOf(NbtValue tag);
  void FillDisabledSlots(Pos pos, NbtValue slots, Items& items);
  MovingBlock MovingOf(NbtValue tag) const;
  void KeepOneFrameInEachCell();

  int data_version_;
  Notes& notes_;
  Snapshot world_;
  std::set<std::pair<Pos, Block>> scheduled_;
  absl::flat_hash_map<std::string, Item> items_;
};

template <typename Indices>
void Importer::AddBox(NbtValue where, Pos corner, Pos size, const Palette& palette,
                      Indices indices) {
  where.Fail(CheckSchematicSize(size));
  if (!where.ok() || VolumeOf(size) == 0) return;
  // Counting first refuses a box before it takes memory, and takes no more than it needs.
  std::vector<int64_t> uses(palette.size());
  Indices counted = indices;
  for (auto left = static_cast<int64_t>(VolumeOf(size)); left > 0; --left) {
    const int64_t index = counted.Next();
    if (index < 0 || index >= std::ssize(uses)) {
      where.Fail(index < 0 ? BadInput("the last %d cells of the box are missing", left)
                           : BadInput("the palette has no entry %d", index));
      return;
    }
    ++uses[index];
  }
  if (counted.HasMore())
    where.Fail(BadInput("there are more cells than the box of %s has", ToString(size)));
  std::vector<Cell> cells;
  const std::vector<BlockState> states = Resolve(where, palette, uses, cells);
  if (!where.ok()) return;

  std::vector<Cell> layer;
  for (int y = 0; y < size.y; ++y) {
    layer.clear();
    for (int z = 0; z < size.z; ++z) {
      for (int x = 0; x < size.x; ++x) {
        const BlockState state = states[indices.Next()];
        if (state != kAir) layer.push_back({corner + Pos{x, y, z}, state});
      }
    }
    AppendSortedByX(layer, corner.x, size.x, cells);
  }
  AddCells(std::move(cells));
}

// One for each kind of file. Errors go to the document.
Case ReadSponge(NbtValue schematic, Notes& notes);
Case ReadLitematic(NbtValue root, Notes& notes);
Case ReadStructure(NbtValue root, Notes& notes);

}  // namespace redstep
