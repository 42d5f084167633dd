// The part of the importer that reads block entities: items, outputs and moving blocks.

#include <array>
#include <map>

#include "corpus/formats/case_reader.h"
#include "corpus/formats/game_versions.h"
#include "corpus/formats/importer.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

void NoteDroppedData(std::string_view key, NbtValue value, Notes& notes) {
  constexpr std::array<std::string_view, 7> kBookkeeping = {"id", "Id", "Pos",       "x",
                                                            "y",  "z",  "keepPacked"};
  constexpr std::array<std::string_view, 7> kSign = {"back_text", "Color", "GlowingText", "Text2",
                                                     "Text3",     "Text4", "is_waxed"};
  if (value.is_blank() || std::ranges::contains(kBookkeeping, key) ||
      std::ranges::contains(kSign, key))
    return;
  if (key == "front_text" || key == "Text1") {
    notes.Add("sign text is left out");
  } else if (key == "LootTable") {
    notes.Add("loot that was not yet generated is left out");
  } else {
    notes.Add("block entity data that is not simulated is left out", key);
  }
}

}  // namespace

std::optional<ItemStack> Importer::StackOf(NbtValue tag) {
  std::optional<NbtValue> id;
  std::optional<NbtValue> limit;
  ItemStack stack;
  tag.ForEachMember([&](std::string_view key, NbtValue value) {
    if (key == "id") id = value;
    if (key == "Slot") stack.slot = value.Int(INT32_MIN, INT32_MAX);
    if (key == "Count" || key == "count") stack.count = value.Int(INT32_MIN, INT32_MAX);
    if ((key != "tag" && key != "components") || value.is_blank()) return;
    notes_.Add("item tags are left out");
    limit = value.Find("minecraft:max_stack_size");
  });
  if (id && id->is_integer()) {
    id->Fail(
        BadInput("numeric item ids are from before 1.13; save the file again in a newer game"));
  }
  if (!id || stack.count <= 0 || WithoutNamespace(id->Text()) == "air") return std::nullopt;

  auto known = items_.find(absl::string_view(id->Text().data(), id->Text().size()));
  if (known == items_.end()) {
    const absl::StatusOr<Item> item = SavedItem(id->Text(), data_version_);
    id->Fail(item.status());
    known = items_.emplace(id->Text(), item.value_or(Item{})).first;
  }
  stack.item = known->second;
  // Either would change what a comparator reads (ANA-2).
  if (limit && limit->Integer() != stack.item.stack_limit()) {
    limit->Fail(
        BadInput("a stack limit of its own is not modelled; use plain %s", stack.item.name()));
  }
  tag.Fail(CheckStack(stack));
  return stack;
}

Items Importer::ItemsOf(NbtValue list, int slots) {
  std::map<int, ItemStack> by_slot;
  list.ForEachElement([&](NbtValue tag) {
    const std::optional<ItemStack> stack = StackOf(tag);
    // The game ignores these too.
    if (stack && stack->slot >= 0 && stack->slot < slots) by_slot[stack->slot] = *stack;
  });
  Items items;
  items.reserve(by_slot.size());
  for (const auto& [slot, stack] : by_slot) items.push_back(stack);
  return items;
}

// A full stack counts (ANA-1) and refuses items (CRAFT-4) as a disabled slot
// does, and a crafter that ticks on it stops the run (CRAFT-2).
void Importer::FillDisabledSlots(Pos pos, NbtValue slots, Items& items) {
  if (world_.StateAt(pos + Dir::kDown).Is(Family::kHopper)) {
    slots.Fail(BadInput("disabled slots in a crafter above a hopper are not modelled"));
  }
  const Item filler = Item::Named("structure_void");
  slots.ForEachElement([&](NbtValue number) {
    const int slot = number.Int(0, 8);
    const auto place = std::ranges::lower_bound(items, slot, {}, &ItemStack::slot);
    if (place != items.end() && place->slot == slot) return;
    items.insert(place, {slot, filler, filler.stack_limit()});
    notes_.Add("a crafter's disabled slot is read as a full stack of structure_void");
  });
}

MovingBlock Importer::MovingOf(NbtValue tag) const {
  const double progress = tag["progress"].Real();
  const MovingBlock moving{.carried = StateOf(tag["blockState"]),
                           .facing = static_cast<Dir>(tag["facing"].Int(0, 5)),
                           .extending = !tag["extending"].is_blank(),
                           .source = !tag["source"].is_blank(),
                           .progress = progress >= 1     ? 2
                                       : progress >= 0.5 ? 1
                                                         : 0};
  if (moving.carried.Is(Family::kMovingPiston)) {
    tag.Fail(BadInput("a moving_piston cannot carry another"));
  }
  return moving;
}

void Importer::AddBlockEntity(Pos pos, NbtValue tag) {
  const BlockState state = world_.StateAt(pos);
  if (!state.Is(Trait::kBlockEntity)) {
    notes_.Add("block entities without their block are left out");
    return;
  }
  BlockData data;
  std::optional<NbtValue> disabled_slots;
  if (state.Is(Family::kMovingPiston)) {
    data.moving = MovingOf(tag);
  } else {
    tag.ForEachMember([&](std::string_view key, NbtValue value) {
      if (key == "OutputSignal" && state.Is(Family::kComparator)) {
        data.output = value.Int(0, 15);
      } else if (key == "Items" && state.facts().slots > 0) {
        data.items = ItemsOf(value, state.facts().slots);
      } else if (key == "TransferCooldown" && state.Is(Family::kHopper)) {
        data.cooldown = static_cast<int>(std::clamp<int64_t>(value.Integer(), 0, kMaxCount));
      } else if (key == "disabled_slots" && state.Is(Family::kCrafter) && !value.is_blank()) {
        disabled_slots = value;
      } else {
        NoteDroppedData(key, value, notes_);
      }
    });
  }
  if (disabled_slots) FillDisabledSlots(pos, *disabled_slots, data.items);
  world_.data.push_back({pos, std::move(data)});
}

}  // namespace redstep
