#include "corpus/formats/exporter.h"

#include <array>

#include "corpus/formats/cells.h"
#include "corpus/formats/game_versions.h"
#include "corpus/formats/input_limits.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

Nbt ItemTag(std::string_view name, int count) {
  return Nbt::Compound({{"id", Nbt::String(Namespaced(name))}, {"count", Nbt::Int(count)}});
}

}  // namespace

void NoteWhatIsLeftOut(const Case& test_case, Expressible kept, Notes& notes) {
  const Snapshot& world = test_case.world;
  const auto note = [&](bool applies, std::string_view what) {
    notes.AddIf(applies, absl::StrFormat("the format cannot express %s", what));
  };
  note(!kept.origin && test_case.origin != Pos{},
       absl::StrFormat("the origin %s, on which update order depends", ToString(test_case.origin)));
  note(test_case.controller == Controller::kExperimental,
       "the controller; use a world with the experiment Redstone Experiments");
  note(world.activity.random_state != RandomStateOfSeed(0), "the seed");
  note(test_case.start != Start::kAsIs,
       absl::StrFormat("the start \"%s\"; it holds the blocks before the paste",
                       Name(test_case.start)));
  note(!kept.pending && !world.activity.pending.empty(), "pending ticks; a .litematic can");
  note(!world.activity.torch_history.empty(), "torch history");
  note(!world.activity.events.empty(), "queued block events");
  note(!kept.tick_order && !world.tick_order.empty(), "the order of block entities");
  note(!kept.frames && !world.frames.empty(), "item frames");
  note(!world.occupants.empty(), "entities on pressure plates");
  note(!kept.steps && (!test_case.steps.empty() || test_case.watch), "steps");
}

absl::StatusOr<Box> BoxToSave(const Snapshot& world, Notes& notes) {
  std::optional<Box> bounds = world.Bounds();
  for (const ItemFrame& frame : world.frames) {
    bounds = bounds.value_or(Box{frame.pos, frame.pos}).Including(frame.pos);
  }
  const Box tight = bounds.value_or(Box{});
  const Box padded = tight.Including(Pos{});
  constexpr double kHarmlessVolume = 64 * 64 * 64;
  const double allowed =
      std::clamp<double>(4 * VolumeOf(SizeOf(tight)), kHarmlessVolume, kMaxVolume);
  const bool keep_corner = padded.from == Pos{} && VolumeOf(SizeOf(padded)) <= allowed &&
                           std::ranges::max(Coordinates(padded.to)) < kMaxSide;
  const Box box = keep_corner ? padded : tight;
  if (absl::Status status = CheckSchematicSize(SizeOf(box)); !status.ok()) return status;
  notes.AddIf(box.from != Pos{},
              absl::StrFormat("positions shift: %s becomes 0,0,0", ToString(box.from)));
  return box;
}

StateIndex::StateIndex(const Snapshot& world)
    : world_(world), states_{kAir}, indices_(BlockState::Count()) {
  for (const Cell& cell : world.blocks) {
    uint16_t& index = indices_[cell.state.id()];
    if (index != 0) continue;
    index = static_cast<uint16_t>(states_.size());
    states_.push_back(cell.state);
  }
}

void StateIndex::ForEachLayer(const Box& box,
                              absl::FunctionRef<void(const std::vector<uint16_t>&)> visit) const {
  const Pos size = SizeOf(box);
  std::vector<uint16_t> layer;
  auto cell = world_.blocks.begin();
  for (int y = box.from.y; y <= box.to.y; ++y) {
    layer.assign(static_cast<size_t>(size.x) * size.z, 0);
    for (; cell != world_.blocks.end() && cell->pos.y == y; ++cell) {
      const Pos pos = cell->pos - box.from;
      layer[static_cast<size_t>(pos.z) * size.x + pos.x] = (*this)[cell->state];
    }
    visit(layer);
  }
}

Nbt StateTag(BlockState state) {
  Nbt tag = Nbt::Compound({{"Name", Nbt::String(Namespaced(state.block().name()))}});
  Nbt properties = Nbt::Compound();
  const std::vector<NamedProperty> named = PropertiesOf(state);
  for (const auto& [name, value] : named) properties.Put(name, Nbt::String(value));
  if (!named.empty()) tag.Put("Properties", properties);
  return tag;
}

Nbt IntsTag(Nbt sequence, Pos pos) {
  for (const int coordinate : Coordinates(pos)) sequence.Append(Nbt::Int(coordinate));
  return sequence;
}

Nbt CentreTag(Pos pos) {
  return Nbt::List({Nbt::Double(pos.x + 0.5), Nbt::Double(pos.y + 0.5), Nbt::Double(pos.z + 0.5)});
}

Nbt FreeTextTag(std::string_view text) {
  constexpr size_t kLongest = 1000;
  std::string safe;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<uint8_t>(text[at]);
    if (safe.size() >= kLongest && (byte & 0xc0) != 0x80) break;
    safe += byte == 0 || byte >= 0xf0 ? '?' : text[at];
    if (byte >= 0xf0) at += 3;
  }
  return Nbt::String(safe);
}

std::string BlockEntityId(BlockState state) {
  // By the end of a block's name. Other block entities have the name of their block.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 18> kIds = {{
      {"_hanging_sign", "hanging_sign"},
      {"_sign", "sign"},
      {"_banner", "banner"},
      {"_bed", "bed"},
      {"_head", "skull"},
      {"_skull", "skull"},
      {"_shulker_box", "shulker_box"},
      {"_shelf", "shelf"},
      {"copper_chest", "chest"},
      {"copper_golem_statue", "copper_golem_statue"},
      {"_command_block", "command_block"},
      {"soul_campfire", "campfire"},
      {"bee_nest", "beehive"},
      {"suspicious_sand", "brushable_block"},
      {"suspicious_gravel", "brushable_block"},
      {"moving_piston", "piston"},
      {"trial_spawner", "trial_spawner"},
      {"spawner", "mob_spawner"},
  }};
  if (!state.Is(Trait::kBlockEntity)) return "";
  const std::string_view name = state.block().name();
  for (const auto& [ending, id] : kIds) {
    if (name.ends_with(ending)) return Namespaced(id);
  }
  return Namespaced(name);
}

Nbt BlockEntityTag(BlockState state, const BlockData& data) {
  if (state.Is(Family::kMovingPiston) && data.moving) {
    return Nbt::Compound({{"blockState", StateTag(data.moving->carried)},
                          {"facing", Nbt::Int(Index(data.moving->facing))},
                          {"progress", Nbt::Float(static_cast<float>(data.moving->progress) / 2)},
                          {"extending", Nbt::Byte(data.moving->extending ? 1 : 0)},
                          {"source", Nbt::Byte(data.moving->source ? 1 : 0)}});
  }
  Nbt tag = Nbt::Compound();
  if (state.Is(Family::kComparator)) tag.Put("OutputSignal", Nbt::Int(data.output));
  if (state.Is(Family::kHopper) && data.cooldown > 0)
    tag.Put("TransferCooldown", Nbt::Int(data.cooldown));
  if (state.facts().slots == 0) return tag;
  Nbt items = Nbt::List();
  for (const ItemStack& stack : data.items) {
    if (stack.slot >= state.facts().slots) continue;  // EDIT-5.
    Nbt item = ItemTag(stack.item.name(), stack.count);
    item.Put("Slot", Nbt::Byte(stack.slot));
    items.Append(item);
  }
  tag.Put("Items", items);
  return tag;
}

void ForEachBlockEntity(const Snapshot& world,
                        absl::FunctionRef<void(Pos, const std::string& id, Nbt tag)> visit) {
  for (const auto& [pos, data] : world.data) {
    const BlockState state = world.StateAt(pos);
    if (state.Is(Trait::kBlockEntity))
      visit(pos, BlockEntityId(state), BlockEntityTag(state, data));
  }
}

Nbt FrameTag(Dir facing, std::optional<int> rotation) {
  Nbt tag = Nbt::Compound({{"Facing", Nbt::Byte(Index(facing))}});
  if (rotation) {
    // An arrow shows its rotation plainly.
    tag.Put("Item", ItemTag("arrow", 1));
    tag.Put("ItemRotation", Nbt::Byte(*rotation));
  }
  return tag;
}

Nbt PlacedFrameTag(const ItemFrame& frame, Pos pos) {
  Nbt tag = FrameTag(frame.facing, frame.rotation);
  tag.Put("id", Nbt::String(kFrameId));
  tag.Put("Pos", CentreTag(pos));
  tag.Put("block_pos", IntsTag(Nbt::Array(NbtType::kIntArray), pos));
  tag.Put("Rotation", Nbt::List({Nbt::Float(0), Nbt::Float(0)}));
  return tag;
}

}  // namespace redstep
