// The game's structures. In a .snbt file the game calls the list of blocks
// `data`, and spells each state out as name{property:value}.

#include "absl/strings/str_replace.h"
#include "corpus/formats/exporter.h"
#include "corpus/formats/game_versions.h"
#include "corpus/formats/importer.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

Palette FirstPalette(NbtValue root, Notes& notes) {
  if (const std::optional<NbtValue> only = root.Find("palette")) return PaletteOf(*only);
  std::optional<Palette> first;
  root.ForEachIn("palettes", [&](NbtValue list) {
    notes.AddIf(first.has_value(), "palettes after the first are left out");
    if (!first) first = PaletteOf(list);
  });
  return std::move(first).value_or(Palette());
}

void ReadBlocks(NbtValue root, Importer& importer) {
  const Pos size = root["size"].Position();
  root.Fail(CheckSchematicSize(size));
  const NbtValue list = root.Find("blocks") ? root["blocks"] : root["data"];
  Palette palette = FirstPalette(root, importer.notes());
  std::vector<PaletteUse> uses(palette.begin(), palette.end());
  const auto numbered = static_cast<int64_t>(palette.size());
  absl::flat_hash_map<std::string, size_t> spelled;
  const auto index_of = [&](NbtValue state) -> size_t {
    if (state.type() != NbtType::kString) {
      const int64_t index = state.Integer();
      if (index < 0 || index >= numbered)
        state.Fail(BadInput("the palette has no entry %d", index));
      return index;
    }
    const auto [entry, is_new] = spelled.try_emplace(std::string(state.Text()), palette.size());
    if (is_new) {
      AddToPalette(palette, state);
      uses.emplace_back(palette.back());
    }
    return entry->second;
  };

  list.ForEachElement([&](NbtValue block) {
    const Pos pos = block["pos"].Position();
    const size_t index = index_of(block["state"]);
    if (!Box{Pos{}, size - Pos{1, 1, 1}}.Contains(pos)) {
      block.Fail(BadInput("%s is outside the size %s", ToString(pos), ToString(size)));
    }
    if (block.ok()) importer.Count(list, pos, uses[index]);
  });
  const std::vector<BlockState> states = importer.Resolve(list, palette, uses);

  std::vector<std::pair<Pos, NbtValue>> block_entities;
  list.ForEachElement([&](NbtValue block) {
    const Pos pos = block["pos"].Position();
    importer.AddCell({pos, states[index_of(block["state"])]});
    if (const std::optional<NbtValue> tag = block.Find("nbt"))
      block_entities.emplace_back(pos, *tag);
  });
  importer.EndBlocks();
  for (const auto& [pos, tag] : block_entities) importer.AddBlockEntity(pos, tag);
}

Nbt SpelledState(BlockState state) {
  return Nbt::String(
      Namespaced(absl::StrReplaceAll(ToString(state), {{"[", "{"}, {"]", "}"}, {"=", ":"}})));
}

}  // namespace

Case ReadStructure(NbtValue root, Notes& notes) {
  Importer importer(root.Find("DataVersion"), kDataVersion, notes);
  ReadBlocks(root, importer);
  root.ForEachIn("entities", [&](NbtValue entity) {
    const NbtValue tag = entity["nbt"];
    importer.AddEntity(entity["pos"].Position(), tag["id"].Text(), tag);
  });
  return std::move(importer).Finish(std::nullopt);
}

Nbt StructureTag(const Case& test_case, const Box& box, bool as_text, Notes& notes) {
  NoteWhatIsLeftOut(test_case, {}, notes);
  const Snapshot& world = test_case.world;
  const StateIndex index(world);
  Nbt palette = Nbt::List();
  std::vector<Nbt> references;
  for (const BlockState state : index.states()) {
    palette.Append(as_text ? SpelledState(state) : StateTag(state));
    references.push_back(as_text ? SpelledState(state) : Nbt::Int(index[state]));
  }
  Nbt blocks = Nbt::List();
  for (const auto& [pos, state] : world.blocks) {
    Nbt block = Nbt::Compound();
    block.Put("pos", IntsTag(Nbt::List(), pos - box.from));
    block.Put("state", references[index[state]]);
    if (const BlockData* data = state.Is(Trait::kBlockEntity) ? world.DataAt(pos) : nullptr) {
      Nbt tag = BlockEntityTag(state, *data);
      tag.Put("id", Nbt::String(BlockEntityId(state)));
      block.Put("nbt", tag);
    }
    blocks.Append(block);
  }
  Nbt entities = Nbt::List();
  for (const ItemFrame& frame : world.frames) {
    const Pos pos = frame.pos - box.from;
    entities.Append(Nbt::Compound({{"blockPos", IntsTag(Nbt::List(), pos)},
                                   {"pos", CentreTag(pos)},
                                   {"nbt", PlacedFrameTag(frame, pos)}}));
  }
  Nbt root = Nbt::Compound({{"DataVersion", Nbt::Int(kDataVersion)},
                            {"size", IntsTag(Nbt::List(), SizeOf(box))},
                            {"palette", palette},
                            {"entities", entities}});
  root.Put(as_text ? "data" : "blocks", blocks);
  return root;
}

}  // namespace redstep
