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
#include "corpus/formats/sections.h"
#include "model/world/case.h"

namespace redstep {

// The states that a file's numbers stand for, as the file spells them.
using Palette = std::vector<std::optional<std::string>>;
void AddToPalette(Palette& palette, NbtValue state);  // A string, or Name and Properties.
Palette PaletteOf(NbtValue list);

// Whether a file uses an entry of its palette.
struct PaletteUse {
  explicit PaletteUse(const std::optional<std::string>& state);

  bool is_air;
  bool is_used = false;
};

// Builds a case from the parts that all kinds of schematic share. Errors go to
// the document of the value at fault.
class Importer {
 public:
  Importer(std::optional<NbtValue> data_version, int if_unstated, Notes& notes);

  Notes& notes() { return notes_; }

  // A reader goes through its blocks twice. First it counts them all, which
  // holds them to the limits before they take memory; then it adds them.
  void Count(NbtValue where, Pos pos, PaletteUse& use);
  // The states of the entries that were counted; the others need not be understood.
  std::vector<BlockState> Resolve(NbtValue where, const Palette& palette,
                                  const std::vector<PaletteUse>& uses);

  // The two passes for a box, by ascending y, then z, then x. `indices.Next()`
  // gives each cell's palette index, or a negative number if there is none
  // left, and `HasMore()` whether data is left over.
  template <typename Indices>
  std::vector<BlockState> CountBox(NbtValue where, Pos corner, Pos size, const Palette& palette,
                                   Indices indices);
  template <typename Indices>
  void AddBox(Pos corner, Pos size, const std::vector<BlockState>& states, Indices indices);
  void AddCell(Cell cell);  // In any order.
  // Of two blocks at one position the later stays. All else comes after this.
  void EndBlocks();

  void AddBlockEntity(Pos pos, NbtValue tag);
  void AddEntity(Pos pos, std::string_view id, NbtValue tag);
  void AddPendingTick(Pos pos, NbtValue block, int delay, int priority);

  // `saved_at` is the world position of the lowest corner, if known.
  Case Finish(std::optional<Pos> saved_at) &&;

 private:
  // Of one cube and one height, as `pos` is.
  void CountBlocks(NbtValue where, Pos pos, int count);
  void AddSortedByX(const std::vector<Cell>& layer, int least_x, int width);
  BlockState StateOf(NbtValue state) const;
  Items ItemsOf(NbtValue list, int slots);
  std::optional<ItemStack> StackOf(NbtValue tag);
  void FillDisabledSlots(Pos pos, NbtValue slots, Items& items);
  MovingBlock MovingOf(NbtValue tag) const;
  void KeepOneFrameInEachCell();

  int data_version_;
  Notes& notes_;
  // Of the blocks that were counted.
  int64_t block_count_ = 0;
  std::optional<Box> bounds_;
  SectionCounter sections_;

  Snapshot world_;
  std::set<std::pair<Pos, Block>> scheduled_;
  absl::flat_hash_map<std::string, Item> items_;
};

template <typename Indices>
std::vector<BlockState> Importer::CountBox(NbtValue where, Pos corner, Pos size,
                                           const Palette& palette, Indices indices) {
  where.Fail(CheckSchematicSize(size));
  if (!where.ok() || VolumeOf(size) == 0) return {};
  std::vector<PaletteUse> uses(palette.begin(), palette.end());
  auto left = static_cast<int64_t>(VolumeOf(size));
  for (int y = 0; y < size.y; ++y) {
    for (int z = 0; z < size.z && where.ok(); ++z) {
      int blocks = 0;
      for (int x = corner.x; x < corner.x + size.x; ++x, --left) {
        const int64_t index = indices.Next();
        if (index < 0 || index >= std::ssize(uses)) {
          where.Fail(index < 0 ? BadInput("the last %d cells of the box are missing", left)
                               : BadInput("the palette has no entry %d", index));
          return {};
        }
        uses[index].is_used = true;
        blocks += uses[index].is_air ? 0 : 1;
        // One look serves for all of the row that lies in one cube.
        if (((x & 15) == 15 || x + 1 == corner.x + size.x) && blocks > 0) {
          CountBlocks(where, {x & ~15, corner.y + y, corner.z + z}, std::exchange(blocks, 0));
        }
      }
    }
  }
  if (where.ok() && indices.HasMore())
    where.Fail(BadInput("there are more cells than the box of %s has", ToString(size)));
  return Resolve(where, palette, uses);
}

template <typename Indices>
void Importer::AddBox(Pos corner, Pos size, const std::vector<BlockState>& states,
                      Indices indices) {
  if (VolumeOf(size) == 0) return;
  std::vector<Cell> layer;
  for (int y = 0; y < size.y; ++y) {
    layer.clear();
    for (int z = 0; z < size.z; ++z) {
      for (int x = 0; x < size.x; ++x) {
        const BlockState state = states[indices.Next()];
        if (state != kAir) layer.push_back({corner + Pos{x, y, z}, state});
      }
    }
    AddSortedByX(layer, corner.x, size.x);
  }
}

// One for each kind of file. Errors go to the document.
Case ReadSponge(NbtValue schematic, Notes& notes);
Case ReadLitematic(NbtValue root, Notes& notes);
Case ReadStructure(NbtValue root, Notes& notes);

}  // namespace redstep
