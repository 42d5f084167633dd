#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "corpus/formats/nbt.h"
#include "corpus/formats/notes.h"
#include "model/world/case.h"

// The parts that all writers for the game share.

namespace redstep {

// What a format can hold of a case, beyond its blocks and their data.
struct Expressible {
  bool origin = false;
  bool pending = false;
  bool tick_order = false;
  bool frames = true;
  bool steps = false;
};
void NoteWhatIsLeftOut(const Case& test_case, Expressible kept, Notes& notes);

// The box that a schematic covers. It starts at local 0,0,0, so that positions
// stay as they are, unless that would cut blocks off or add far too much air.
absl::StatusOr<Box> BoxToSave(const Snapshot& world, Notes& notes);

// Numbers the states of a world, with air as 0.
class StateIndex {
 public:
  explicit StateIndex(const Snapshot& world);
  const std::vector<BlockState>& states() const { return states_; }
  uint16_t operator[](BlockState state) const { return indices_[state.id()]; }
  // Visits each layer of the box from the bottom up: indices by ascending z, then x.
  void ForEachLayer(const Box& box,
                    absl::FunctionRef<void(const std::vector<uint16_t>&)> visit) const;

 private:
  const Snapshot& world_;
  std::vector<BlockState> states_;
  std::vector<uint16_t> indices_;
};

Nbt StateTag(BlockState state);  // Name and Properties.
Nbt IntsTag(Nbt sequence, Pos pos);
Nbt CentreTag(Pos pos);
// Java's strings have no NUL and no characters of four bytes.
Nbt FreeTextTag(std::string_view text);

// Empty if the block has no block entity.
std::string BlockEntityId(BlockState state);
// What the block can hold of `data`, without an id or a position.
Nbt BlockEntityTag(BlockState state, const BlockData& data);
// Visits the block entities that the world has data for.
void ForEachBlockEntity(const Snapshot& world,
                        absl::FunctionRef<void(Pos, const std::string& id, Nbt tag)> visit);

inline constexpr std::string_view kFrameId = "minecraft:item_frame";
Nbt FrameTag(Dir facing, std::optional<int> rotation);
// With an id and with `pos` in all the spellings that loaders look for.
Nbt PlacedFrameTag(const ItemFrame& frame, Pos pos);

// One for each kind of file.
Nbt SpongeTag(const Case& test_case, const Box& box, Notes& notes);
Nbt LitematicTag(const Case& test_case, const Box& box, Notes& notes);
Nbt StructureTag(const Case& test_case, const Box& box, bool as_text, Notes& notes);
std::string FunctionText(const Case& test_case, Notes& notes);
absl::StatusOr<std::string> FlintText(const Case& test_case, Notes& notes);

}  // namespace redstep
