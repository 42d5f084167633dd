// Sponge schematics (.schem), as WorldEdit saves them: versions 1 to 3 in, 3 out.

#include "corpus/formats/exporter.h"
#include "corpus/formats/game_versions.h"
#include "corpus/formats/importer.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

constexpr int kVersion = 3;

// Seven bits a byte, lowest first; the top bit says that more follow.
class Varints {
 public:
  explicit Varints(NbtValue array) : bytes_(array.ArrayBytes(NbtType::kByteArray)) {}

  int64_t Next() {
    int64_t number = 0;
    for (int shift = 0; shift < 35 && !bytes_.AtEnd(); shift += 7) {
      const auto byte = static_cast<uint8_t>(bytes_.Take(1).front());
      number |= int64_t{byte & 0x7f} << shift;
      if (byte < 0x80) return number;
    }
    return -1;
  }

  // Some writers pad the array with zeros.
  bool HasMore() { return !bytes_.RestIsZero(); }

  static void Append(uint32_t number, std::string& bytes) {
    for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
    bytes += static_cast<char>(number);
  }

 private:
  ArrayReader bytes_;
};

// An unsigned short.
int Side(NbtValue length) {
  return length.type() == NbtType::kShort ? static_cast<uint16_t>(length.Integer())
                                          : length.Int(0, INT32_MAX);
}

// Version 3 wraps the tags of entities and block entities in Data.
NbtValue Unwrapped(NbtValue tag) {
  const std::optional<NbtValue> data = tag.Find("Data");
  return data && data->type() == NbtType::kCompound ? *data : tag;
}

// WorldEdit records where the selection was: as Offset, or in version 3 as
// Offset from the player's Origin.
std::optional<Pos> SavedAt(NbtValue schematic, int version) {
  const std::optional<NbtValue> metadata = schematic.Find("Metadata");
  const std::optional<NbtValue> offset = schematic.Find("Offset");
  if (!metadata || !offset) return std::nullopt;
  if (version < 3) {
    return metadata->Find("WEOffsetX") ? std::optional(offset->Position()) : std::nullopt;
  }
  const std::optional<NbtValue> world_edit = metadata->Find("WorldEdit");
  const std::optional<NbtValue> origin = world_edit ? world_edit->Find("Origin") : std::nullopt;
  return origin ? std::optional(origin->Position() + offset->Position()) : std::nullopt;
}

void ReadBlocks(NbtValue holder, std::string_view key, Pos size, Importer& importer) {
  const std::optional<NbtValue> entries = holder.Find("Palette");
  if (!entries) {
    holder.Fail(BadInput("without a Palette the blocks are numeric ids, which are not read"));
    return;
  }
  Palette palette;
  entries->ForEachMember([&](std::string_view state, NbtValue index) {
    const size_t entry = index.Int(0, kMaxPaletteEntries - 1);
    palette.resize(std::max(palette.size(), entry + 1));
    palette[entry] = state;
  });
  const NbtValue data = holder[key];
  const std::vector<BlockState> states =
      importer.CountBox(data, Pos{}, size, palette, Varints(data));
  if (!data.ok()) return;
  importer.AddBox(Pos{}, size, states, Varints(data));
  importer.EndBlocks();
  for (const char* list : {"BlockEntities", "TileEntities"}) {
    holder.ForEachIn(list, [&](NbtValue tag) {
      importer.AddBlockEntity(tag["Pos"].Position(), Unwrapped(tag));
    });
  }
}

}  // namespace

Case ReadSponge(NbtValue schematic, Notes& notes) {
  const int version = schematic["Version"].Int(1, INT32_MAX);
  if (version > kVersion) {
    schematic.Fail(BadInput("Sponge version %d is too new; use 1 to %d", version, kVersion));
  }
  Importer importer(schematic.Find("DataVersion"), version == 1 ? kDataVersion113 : kDataVersion,
                    notes);
  const Pos size = {Side(schematic["Width"]), Side(schematic["Height"]), Side(schematic["Length"])};
  schematic.Fail(CheckSchematicSize(size));
  if (const std::optional<NbtValue> blocks = schematic.Find("Blocks")) {
    ReadBlocks(*blocks, "Data", size, importer);
  } else if (version < 3 || schematic.Find("BlockData")) {
    ReadBlocks(schematic, "BlockData", size, importer);
  }

  const std::optional<Pos> saved_at = SavedAt(schematic, version);
  const Box box = {Pos{}, size - Pos{1, 1, 1}};
  schematic.ForEachIn("Entities", [&](NbtValue tag) {
    // Against the specification, WorldEdit's version 2 has world positions.
    const Pos pos = tag["Pos"].Position();
    const bool in_world =
        saved_at && box.Contains(pos - *saved_at) && (version < 3 || !box.Contains(pos));
    importer.AddEntity(in_world ? pos - *saved_at : pos, tag["Id"].Text(), Unwrapped(tag));
  });
  notes.AddIf(schematic.Find("Biomes") || schematic.Find("BiomeData"), "biomes are left out");
  return std::move(importer).Finish(saved_at);
}

Nbt SpongeTag(const Case& test_case, const Box& box, Notes& notes) {
  NoteWhatIsLeftOut(test_case, {.origin = true}, notes);
  const auto ints = [](Pos pos) { return IntsTag(Nbt::Array(NbtType::kIntArray), pos); };
  const StateIndex index(test_case.world);
  Nbt palette = Nbt::Compound();
  for (const BlockState state : index.states()) {
    palette.Put(Namespaced(ToString(state)), Nbt::Int(index[state]));
  }
  std::string data;
  index.ForEachLayer(box, [&](const std::vector<uint16_t>& layer) {
    for (const uint16_t entry : layer) Varints::Append(entry, data);
  });
  Nbt block_entities = Nbt::List();
  ForEachBlockEntity(test_case.world, [&](Pos pos, const std::string& id, const Nbt& tag) {
    block_entities.Append(
        Nbt::Compound({{"Id", Nbt::String(id)}, {"Pos", ints(pos - box.from)}, {"Data", tag}}));
  });
  Nbt entities = Nbt::List();
  for (const ItemFrame& frame : test_case.world.frames) {
    entities.Append(Nbt::Compound({{"Id", Nbt::String(kFrameId)},
                                   {"Pos", CentreTag(frame.pos - box.from)},
                                   {"Data", PlacedFrameTag(frame, test_case.origin + frame.pos)}}));
  }

  const Nbt world_edit = Nbt::Compound({{"Origin", ints(test_case.origin + box.from)}});
  const Pos size = SizeOf(box);
  Nbt schematic = Nbt::Compound({{"Version", Nbt::Int(kVersion)},
                                 {"DataVersion", Nbt::Int(kDataVersion)},
                                 {"Metadata", Nbt::Compound({{"Name", FreeTextTag(test_case.name)},
                                                             {"WorldEdit", world_edit}})},
                                 {"Width", Nbt::Integer(NbtType::kShort, size.x)},
                                 {"Height", Nbt::Integer(NbtType::kShort, size.y)},
                                 {"Length", Nbt::Integer(NbtType::kShort, size.z)},
                                 {"Offset", ints(Pos{})},
                                 {"Entities", entities}});
  // The bulk goes in by Put, which copies it only once.
  Nbt blocks = Nbt::Compound({{"Palette", palette}, {"BlockEntities", block_entities}});
  blocks.Put("Data", Nbt::Array(NbtType::kByteArray, std::exchange(data, {})));
  schematic.Put("Blocks", std::exchange(blocks, Nbt::Compound()));
  Nbt root = Nbt::Compound();
  root.Put("Schematic", schematic);
  return root;
}

}  // namespace redstep
