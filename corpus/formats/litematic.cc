// Litematica's schematics (.litematic).

#include <bit>
#include <cstdlib>

#include "corpus/formats/exporter.h"
#include "corpus/formats/game_versions.h"
#include "corpus/formats/importer.h"

namespace redstep {
namespace {

constexpr int kVersion = 7;

int BitsPerCell(size_t palette_size) {
  return std::max(2, static_cast<int>(std::bit_width(std::max<size_t>(palette_size, 1) - 1)));
}

// Indices fill each long from its lowest bit, and run over into the next.
class PackedIndices {
 public:
  PackedIndices(NbtValue array, size_t palette_size)
      : longs_(array.ArrayBytes(NbtType::kLongArray)), bits_(BitsPerCell(palette_size)) {}

  int64_t Next() {
    const uint64_t mask = (uint64_t{1} << bits_) - 1;
    uint64_t index = held_;
    if (held_bits_ >= bits_) {
      held_ >>= bits_;
      held_bits_ -= bits_;
    } else {
      if (longs_.AtEnd()) return -1;
      const uint64_t word = BigEndian(longs_.Take(sizeof(word)));
      index |= word << held_bits_;
      held_ = word >> (bits_ - held_bits_);
      held_bits_ += 64 - bits_;
    }
    return static_cast<int64_t>(index & mask);
  }

  bool HasMore() { return !longs_.RestIsZero(); }

 private:
  ArrayReader longs_;
  int bits_;
  uint64_t held_ = 0;
  int held_bits_ = 0;
};

Nbt PackedTag(const StateIndex& index, const Box& box) {
  const int bits = BitsPerCell(index.states().size());
  Nbt longs = Nbt::Array(NbtType::kLongArray);
  uint64_t word = 0;
  int used = 0;
  index.ForEachLayer(box, [&](const std::vector<uint16_t>& layer) {
    for (const uint64_t entry : layer) {
      word |= entry << used;
      used += bits;
      if (used < 64) continue;
      longs.Append(Nbt::Long(static_cast<int64_t>(word)));
      used -= 64;
      word = entry >> (bits - used);
    }
  });
  if (used > 0) longs.Append(Nbt::Long(static_cast<int64_t>(word)));
  return longs;
}

// A region reaches from its Position in the direction of its Size's signs.
// Entities are relative to that corner, and all else to the lowest.
struct Region {
  NbtValue tag;
  Pos position;
  Pos lowest;
  Pos size;
};

std::vector<Region> RegionsOf(NbtValue root) {
  std::vector<Region> regions;
  double volume = 0;
  root["Regions"].ForEachMember([&](std::string_view /*name*/, NbtValue tag) {
    const Pos position = tag["Position"].Position();
    const Pos reach = tag["Size"].Position();
    const Pos back = {std::min(reach.x + 1, 0), std::min(reach.y + 1, 0), std::min(reach.z + 1, 0)};
    const Pos size = {std::abs(reach.x), std::abs(reach.y), std::abs(reach.z)};
    tag.Fail(CheckSchematicSize(size));
    volume += VolumeOf(size);
    if (volume > kMaxVolume)
      tag.Fail(BadInput("the regions are over the limit of %d cells", kMaxVolume));
    regions.push_back({tag, position, position + back, size});
  });
  if (regions.empty()) return regions;
  Box corners = {regions[0].lowest, regions[0].lowest};
  for (const Region& region : regions) corners = corners.Including(region.lowest);
  for (Region& region : regions) {
    region.position = region.position - corners.from;
    region.lowest = region.lowest - corners.from;
  }
  return regions;
}

void ReadBlocks(const std::vector<Region>& regions, Importer& importer) {
  std::vector<std::vector<BlockState>> states;
  for (const Region& region : regions) {
    const Palette palette = PaletteOf(region.tag["BlockStatePalette"]);
    const NbtValue data = region.tag["BlockStates"];
    states.push_back(importer.CountBox(data, region.lowest, region.size, palette,
                                       PackedIndices(data, palette.size())));
    if (!data.ok()) return;
  }
  for (size_t index = 0; index < regions.size(); ++index) {
    const Region& region = regions[index];
    importer.AddBox(region.lowest, region.size, states[index],
                    PackedIndices(region.tag["BlockStates"], states[index].size()));
  }
  importer.EndBlocks();
}

void ReadPendingTicks(const std::vector<Region>& regions, Importer& importer) {
  struct Saved {
    int64_t sequence;
    Pos pos;
    NbtValue tag;
  };
  std::vector<Saved> ticks;
  for (const Region& region : regions) {
    region.tag.ForEachIn("PendingBlockTicks", [&](NbtValue tag) {
      const std::optional<NbtValue> sequence = tag.Find("SubTick");  // Since 1.18.
      ticks.push_back({sequence ? sequence->Integer() : 0, region.lowest + tag.Position(), tag});
    });
    region.tag.ForEachIn("PendingFluidTicks", [&](NbtValue /*tag*/) {
      importer.notes().Add("pending fluid ticks are left out");
    });
  }
  std::ranges::stable_sort(ticks, {}, &Saved::sequence);
  for (const auto& [sequence, pos, tag] : ticks) {
    const std::optional<NbtValue> priority = tag.Find("Priority");
    const int64_t delay = std::clamp<int64_t>(tag["Time"].Integer(), -kMaxCount, kMaxCount);
    importer.AddPendingTick(pos, tag["Block"], static_cast<int>(delay),
                            priority ? priority->Int(-3, 3) : 0);
  }
}

Nbt WithPosition(Nbt tag, Pos pos) {
  tag.Put("x", Nbt::Int(pos.x));
  tag.Put("y", Nbt::Int(pos.y));
  tag.Put("z", Nbt::Int(pos.z));
  return tag;
}

Nbt RegionTag(const Snapshot& world, const Box& box) {
  const StateIndex index(world);
  Nbt palette = Nbt::List();
  for (const BlockState state : index.states()) palette.Append(StateTag(state));
  Nbt block_entities = Nbt::List();
  ForEachBlockEntity(world, [&](Pos pos, const std::string& id, Nbt tag) {
    tag.Put("id", Nbt::String(id));
    block_entities.Append(WithPosition(std::move(tag), pos - box.from));
  });
  Nbt entities = Nbt::List();
  for (const ItemFrame& frame : world.frames)
    entities.Append(PlacedFrameTag(frame, frame.pos - box.from));
  Nbt ticks = Nbt::List();
  int64_t sequence = 0;
  for (const PendingTick& tick : world.activity.pending) {
    ticks.Append(WithPosition(Nbt::Compound({{"Block", Nbt::String(Namespaced(tick.block.name()))},
                                             {"Priority", Nbt::Int(tick.priority)},
                                             {"SubTick", Nbt::Long(sequence++)},
                                             {"Time", Nbt::Int(tick.delay)}}),
                              tick.pos - box.from));
  }
  return Nbt::Compound({{"Position", WithPosition(Nbt::Compound(), Pos{})},
                        {"Size", WithPosition(Nbt::Compound(), SizeOf(box))},
                        {"BlockStatePalette", palette},
                        {"TileEntities", block_entities},
                        {"Entities", entities},
                        {"PendingBlockTicks", ticks},
                        {"PendingFluidTicks", Nbt::List()},
                        {"BlockStates", PackedTag(index, box)}});
}

}  // namespace

Case ReadLitematic(NbtValue root, Notes& notes) {
  const int version = root["Version"].Int(1, INT32_MAX);
  if (version > kVersion) {
    root.Fail(BadInput("Litematica version %d is too new; use up to %d", version, kVersion));
  }
  // Files from before 1.13 state no data version.
  Importer importer(root.Find("MinecraftDataVersion"), version < 5 ? 0 : kDataVersion, notes);
  const std::vector<Region> regions = RegionsOf(root);
  ReadBlocks(regions, importer);
  for (const Region& region : regions) {
    region.tag.ForEachIn("TileEntities", [&](NbtValue tag) {
      importer.AddBlockEntity(region.lowest + tag.Position(), tag);
    });
    region.tag.ForEachIn("Entities", [&](NbtValue tag) {
      importer.AddEntity(region.position + tag["Pos"].Position(), tag["id"].Text(), tag);
    });
  }
  ReadPendingTicks(regions, importer);
  return std::move(importer).Finish(std::nullopt);
}

Nbt LitematicTag(const Case& test_case, const Box& box, Notes& notes) {
  NoteWhatIsLeftOut(test_case, {.pending = true}, notes);
  const Nbt metadata =
      Nbt::Compound({{"Name", FreeTextTag(test_case.name)},
                     {"Author", Nbt::String("")},
                     {"Description", FreeTextTag(test_case.note)},
                     {"RegionCount", Nbt::Int(1)},
                     {"TotalBlocks", Nbt::Int(std::ssize(test_case.world.blocks))},
                     {"TotalVolume", Nbt::Int(static_cast<int64_t>(VolumeOf(SizeOf(box))))},
                     {"EnclosingSize", WithPosition(Nbt::Compound(), SizeOf(box))},
                     {"TimeCreated", Nbt::Long(0)},
                     {"TimeModified", Nbt::Long(0)}});
  return Nbt::Compound({{"Version", Nbt::Int(kVersion)},
                        {"SubVersion", Nbt::Int(1)},
                        {"MinecraftDataVersion", Nbt::Int(kDataVersion)},
                        {"Metadata", metadata},
                        {"Regions", Nbt::Compound({{"main", RegionTag(test_case.world, box)}})}});
}

}  // namespace redstep
