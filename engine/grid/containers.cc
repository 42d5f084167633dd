// Containers and what moves their items: ANA, INV, HOP, DISP and CRAFT.

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

constexpr int kHopperCooldown = 8;

constexpr int kFullSlot = 64;

bool IsEmpty(const BlockEntity& container) { return container.filled == 0; }
bool IsFull(const BlockEntity& container) {
  return container.filled == kFullSlot * std::ssize(container.slots);
}
bool IsSlotFull(Slot slot) { return slot.count > 0 && slot.count >= slot.item.stack_limit(); }

// The one way in which a count changes.
void AddItems(BlockEntity& container, Slot& slot, int count) {
  slot.count = static_cast<int16_t>(slot.count + count);
  container.filled =
      static_cast<int16_t>(container.filled + count * kFullSlot / slot.item.stack_limit());
}

// INV-4. Up for a single chest.
Dir PartnerSide(const StateInfo& chest) {
  const Word type = chest.state().GetWord(Property::kType);
  if (type == Word::kSingle) return Dir::kUp;
  return type == Word::kLeft ? Clockwise(chest.facing) : Anticlockwise(chest.facing);
}

bool ArePartners(const StateInfo& chest, Dir side, const StateInfo& other) {
  return other.block == chest.block && other.facing == chest.facing && IsHorizontal(side) &&
         PartnerSide(other) == Opposite(side);
}

// The blocks whose slots make up the container at a cell, in order (INV-1).
// Updates never make or discard a container, so it outlives a mark.
class Inventory {
 public:
  Inventory(Grid& grid, CellId cell) {
    const StateInfo& info = grid.InfoAt(cell);
    if (info.slots == 0) return;
    parts_[size_++] = &grid.entities().At(cell);
    if (info.family != Family::kChest) return;
    const Dir side = PartnerSide(info);
    const CellId partner = grid.Step(cell, side);
    if (!ArePartners(info, side, grid.InfoAt(partner))) return;
    parts_[size_++] = &grid.entities().At(partner);
    if (side == Clockwise(info.facing)) std::swap(parts_[0], parts_[1]);
  }

  bool exists() const { return size_ > 0; }
  BlockEntity* const* begin() const { return parts_.data(); }
  BlockEntity* const* end() const { return parts_.data() + size_; }

 private:
  std::array<BlockEntity*, 2> parts_{};
  int size_ = 0;
};

bool IsHopper(Grid& grid, const BlockEntity& container) {
  return grid.InfoAt(container.cell).family == Family::kHopper;
}

// INV-2.
void Mark(Grid& grid, const Inventory& inventory) {
  for (const BlockEntity* part : inventory) grid.AnalogNotice(part->cell);
}
void MarkUnlessHopper(Grid& grid, const BlockEntity& part) {
  if (!IsHopper(grid, part)) grid.AnalogNotice(part.cell);
}

void OnContentsChanged(Grid& grid, CellId cell) {
  grid.Log(cell);
  WakeHoppers(grid, cell);
}

// CRAFT-4.
bool CrafterRefuses(std::span<const Slot> from_slot) {
  const Slot slot = from_slot.front();
  return slot.count > 0 && std::ranges::any_of(from_slot.subspan(1), [&](Slot later) {
           return later.count == 0 || (later.item == slot.item && later.count < slot.count);
         });
}

// The slot of this block that takes one item (INV-3), or null.
Slot* FindRoom(Grid& grid, BlockEntity& part, Item item) {
  const Family family = grid.InfoAt(part.cell).family;
  if (family == Family::kShulkerBox && item.is_shulker_box()) return nullptr;
  const auto tops_up = [&](Slot slot) {
    return slot.count > 0 && slot.item == item && !IsSlotFull(slot);
  };
  if (Seeded(Fault::kInsertPrefersMatch)) {
    if (const auto match = std::ranges::find_if(part.slots, tops_up); match != part.slots.end()) {
      return &*match;
    }
  }
  for (size_t i = 0; i < part.slots.size(); ++i) {
    if (part.slots[i].count > 0 && !tops_up(part.slots[i])) continue;
    if (family == Family::kCrafter && CrafterRefuses(std::span(part.slots).subspan(i))) continue;
    return &part.slots[i];
  }
  return nullptr;
}

// INV-3 for one item. `giver` is the hopper that pushes it, if one does.
bool Insert(Grid& grid, const Inventory& inventory, Item item, const BlockEntity* giver) {
  for (BlockEntity* part : inventory) {
    Slot* slot = FindRoom(grid, *part, item);
    if (slot == nullptr) continue;
    if (IsHopper(grid, *part) && IsEmpty(*part) && part->cooldown <= kHopperCooldown) {
      // HOP-5. A hopper has ticked at this time if it stands before the giver in the list.
      const bool has_ticked = giver != nullptr && part->serial < giver->serial;
      part->cooldown =
          kHopperCooldown - (has_ticked && !Seeded(Fault::kHopperCooldownEven) ? 1 : 0);
    }
    slot->item = item;
    AddItems(*part, *slot, 1);
    OnContentsChanged(grid, part->cell);
    if (slot->count == 1) MarkUnlessHopper(grid, *part);
    Mark(grid, inventory);
    return true;
  }
  return false;
}

// INV-5: stops the run if the block at `cell` moves items by rules that are not modelled.
bool RefusesToBeModelled(Grid& grid, CellId cell, std::string_view action) {
  const StateInfo& info = grid.InfoAt(cell);
  if (!info.state().Is(Trait::kUnmodelledMoves)) return false;
  grid.Halt(cell, info.block, action);
  return true;
}

// HOP-3.
bool PushItem(Grid& grid, BlockEntity& hopper, Dir facing) {
  const CellId cell = grid.Step(hopper.cell, facing);
  if (!grid.InfoAt(cell).meets_items || RefusesToBeModelled(grid, cell, "would be given an item")) {
    return false;
  }
  const Inventory target(grid, cell);
  for (Slot& slot : hopper.slots) {
    if (slot.count == 0) continue;
    AddItems(hopper, slot, -1);
    if (Insert(grid, target, slot.item, &hopper)) {
      OnContentsChanged(grid, hopper.cell);
      Mark(grid, target);
      return true;
    }
    AddItems(hopper, slot, 1);
  }
  return false;
}

// HOP-4.
bool PullItem(Grid& grid, BlockEntity& hopper) {
  const CellId cell = grid.Step(hopper.cell, Dir::kUp);
  if (!grid.InfoAt(cell).meets_items) return false;
  const Inventory source(grid, cell);
  const bool has_items =
      source.exists() ? !std::ranges::all_of(source, [](auto* part) { return IsEmpty(*part); })
                      : grid.StateAt(cell).Get(Property::kLevel) == 8;  // A composter (INV-5).
  if (!has_items) return false;
  if (RefusesToBeModelled(grid, cell, "would be asked for an item")) return false;
  const Inventory own(grid, hopper.cell);
  for (BlockEntity* part : source) {
    for (Slot& slot : part->slots) {
      if (slot.count == 0) continue;
      AddItems(*part, slot, -1);
      MarkUnlessHopper(grid, *part);
      if (Insert(grid, own, slot.item, nullptr)) {
        OnContentsChanged(grid, part->cell);
        Mark(grid, source);
        return true;
      }
      AddItems(*part, slot, 1);
      if (slot.count == 1) MarkUnlessHopper(grid, *part);
      // The marks of a failed pull come again in every tick.
      if (!IsHopper(grid, *part)) grid.entities().Wake(hopper);
    }
  }
  return false;
}

// ANA-2.
int Fullness(const Inventory& inventory) {
  int filled = 0;
  int capacity = 0;
  for (const BlockEntity* part : inventory) {
    capacity += kFullSlot * static_cast<int>(part->slots.size());
    filled += part->filled;
  }
  return filled == 0 ? 0 : 1 + 14 * filled / capacity;
}

int FilledSlots(const BlockEntity& container) {
  return static_cast<int>(
      std::ranges::count_if(container.slots, [](Slot slot) { return slot.count > 0; }));
}

void WakeAround(Grid& grid, CellId cell) {
  const auto wake = [&](CellId at) {
    if (grid.InfoAt(at).family != Family::kHopper) return;
    // While a case loads, a hopper may not be in the list yet.
    BlockEntity* hopper = grid.entities().Find(at);
    if (hopper != nullptr && hopper->serial != 0) grid.entities().Wake(*hopper);
  };
  wake(cell);
  for (const Dir dir : kAllDirs) {
    if (!Seeded(Fault::kHopperOversleeps) || dir != Dir::kDown) wake(grid.Step(cell, dir));
  }
}

}  // namespace

int AnalogValue(Grid& grid, CellId cell, const StateInfo& self) {
  switch (self.analog) {
    case Analog::kContents:
      return Fullness(Inventory(grid, cell));
    case Analog::kChest: {
      const Inventory chest(grid, cell);
      const bool blocked = std::ranges::any_of(
          chest, [&](auto* half) { return grid.Conducts(grid.Step(half->cell, Dir::kUp)); });
      return blocked ? 0 : Fullness(chest);
    }
    case Analog::kCrafter:
      return FilledSlots(grid.entities().At(cell));
    case Analog::kUnmodelled:
      grid.Halt(cell, self.block, "would be read by a comparator");
      return 0;
    default:
      return self.state().facts().analog_value;
  }
}

// INV-4.
BlockState ReshapeChest(const StateInfo& self, ShapeUpdate update) {
  const Dir side = PartnerSide(self);
  if (IsHorizontal(side)) {
    const bool left_alone = update.from == side && update.neighbour.block != self.block;
    return left_alone ? self.state().With(Property::kType, Word::kSingle) : self.state();
  }
  if (!ArePartners(self, update.from, update.neighbour)) return self.state();
  return self.state().With(Property::kType,
                           update.from == Clockwise(self.facing) ? Word::kLeft : Word::kRight);
}

bool LoadItems(Grid& grid, CellId cell, const Items& items) {
  BlockEntity& container = grid.entities().At(cell);
  bool changed = false;
  auto stack = items.begin();
  for (int index = 0; index < std::ssize(container.slots); ++index) {
    Slot& slot = container.slots[index];
    const bool given = stack != items.end() && stack->slot == index;
    const ItemStack wanted = given ? *stack++ : ItemStack{index, slot.item, 0};
    if (slot.count == wanted.count && slot.item == wanted.item) continue;
    changed = true;
    AddItems(container, slot, -slot.count);
    slot.item = wanted.item;
    AddItems(container, slot, wanted.count);
  }
  if (changed) OnContentsChanged(grid, cell);
  return changed;
}

void WakeHoppers(Grid& grid, CellId cell) {
  WakeAround(grid, cell);
  const StateInfo& info = grid.InfoAt(cell);
  if (info.family == Family::kChest) WakeAround(grid, grid.Step(cell, PartnerSide(info)));
}

// HOP-2. Sleeping hoppers: a tick that changes nothing and marks nothing would
// do the same again, until this hopper or a container that it reaches is
// written or its contents change. Each of those calls WakeHoppers.
void TickHopper(Grid& grid, BlockEntity& hopper) {
  if (hopper.cooldown > 0) {
    grid.Log(hopper.cell);
    if (--hopper.cooldown > 0) return grid.entities().Wake(hopper);
  }
  const StateInfo& self = grid.InfoAt(hopper.cell);
  if (!self.on) return;
  const bool pushed = !IsEmpty(hopper) && PushItem(grid, hopper, self.facing);
  const bool pulled = !IsFull(hopper) && PullItem(grid, hopper);
  if (!pushed && !pulled) return;
  hopper.cooldown = kHopperCooldown;
  grid.AnalogNotice(hopper.cell);
}

// DISP-1 and CRAFT-1.
void UpdateDispenser(Grid& grid, CellId cell, const StateInfo& self) {
  const bool crafter = self.family == Family::kCrafter;
  const bool quasi =
      !crafter && !(Seeded(Fault::kDropperQuasiIgnored) && self.family == Family::kDropper);
  const bool powered = grid.IsPowered(cell) || (quasi && grid.IsPowered(grid.Step(cell, Dir::kUp)));
  if (powered == self.on) return;
  if (powered) grid.Schedule(cell, self.block, 4);
  grid.Set(cell, crafter && !powered ? self.toggled.With(Property::kCrafting, false) : self.toggled,
           kQuiet);
}

// DISP-2 to DISP-4.
void TickDispenser(Grid& grid, CellId cell, const StateInfo& self) {
  Slot* chosen = nullptr;
  int seen = 0;
  for (Slot& slot : grid.entities().At(cell).slots) {
    if (slot.count > 0 && grid.random().Draw(++seen) == 0) chosen = &slot;
  }
  if (chosen == nullptr) return;
  bool taken = true;
  if (self.family == Family::kDropper) {
    const CellId front = grid.Step(cell, self.facing);
    if (RefusesToBeModelled(grid, front, "would be given an item")) return;
    const Inventory target(grid, front);
    taken = !target.exists() || Insert(grid, target, chosen->item, nullptr);
  } else if (chosen->item.dispensing() == Dispensing::kUnmodelled) {
    return grid.Halt(cell, self.block, "would use " + std::string(chosen->item.name()));
  }
  if (taken) {
    AddItems(grid.entities().At(cell), *chosen, -1);
    OnContentsChanged(grid, cell);
  }
  grid.AnalogNotice(cell);
}

// CRAFT-2.
void TickCrafter(Grid& grid, CellId cell, const StateInfo& self) {
  static const Item kCobblestone = Item::Named("cobblestone");
  const BlockEntity& crafter = grid.entities().At(cell);
  const bool other_items = std::ranges::any_of(
      crafter.slots, [](Slot slot) { return slot.count > 0 && slot.item != kCobblestone; });
  if (other_items || FilledSlots(crafter) > 1) grid.Halt(cell, self.block, "would try to craft");
}

}  // namespace redstep::engine::REDSTEP_BUILD
