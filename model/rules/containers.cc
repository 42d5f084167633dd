// Containers and analog values (INV, ANA).

#include "model/rules/containers.h"

#include "model/rules/behaviour.h"

namespace redstep::rules {
namespace {

// INV-4.
std::optional<Dir> TowardsPartner(BlockState chest) {
  if (chest.Is(Property::kType, Word::kLeft)) return Clockwise(chest.facing());
  if (chest.Is(Property::kType, Word::kRight)) return Anticlockwise(chest.facing());
  return std::nullopt;
}

// Whether `other`, lying on that side of a chest, would be its other half.
bool PointsBack(BlockState chest, Dir side, BlockState other) {
  return other.block() == chest.block() && other.facing() == chest.facing() &&
         TowardsPartner(other) == Opposite(side);
}

BlockState ReshapeChest(World& world, Pos /*pos*/, BlockState chest, Dir from,
                        BlockState neighbour) {
  const std::optional<Dir> partner = TowardsPartner(chest);
  if (partner == from && neighbour.block() != chest.block()) {
    world.Note(Rule::kInv4, Situation(from));
    return chest.With(Property::kType, Word::kSingle);
  }
  if (partner || !PointsBack(chest, from, neighbour)) return chest;
  world.Note(Rule::kInv4, Situation(from, 1));
  return chest.With(Property::kType,
                    neighbour.Is(Property::kType, Word::kLeft) ? Word::kRight : Word::kLeft);
}

// ANA-2. Every stack limit divides 64.
int Fullness(const World& world, const Container& container) {
  int sixty_fourths = 0;
  for (int index = 0; index < container.size(); ++index) {
    const Slot& slot = container[index];
    if (!slot.empty()) sixty_fourths += slot.count * 64 / slot.item.stack_limit();
  }
  const int value = sixty_fourths == 0 ? 0 : 1 + 14 * sixty_fourths / (64 * container.size());
  world.Note(Rule::kAna2, value);
  return value;
}

int FilledSlots(const Container& container) {
  int filled = 0;
  for (int index = 0; index < container.size(); ++index) filled += container[index].empty() ? 0 : 1;
  return filled;
}

}  // namespace

std::optional<int> AnalogValue(World& world, Pos pos) {
  const BlockState state = world.At(pos);
  const Analog analog = state.facts().analog;
  if (analog == Analog::kNone) return std::nullopt;
  world.Note(Rule::kAna1, Situation(state, Bits(state.facts().analog_value > 0)));
  if (analog == Analog::kFixed) return state.facts().analog_value;
  if (analog == Analog::kUnmodelled) {
    world.HaltUnmodelled(pos, "would be read by a comparator");
    return 0;
  }
  const std::optional<Container> container = Container::At(world, pos);
  if (!container || (analog == Analog::kChest && container->IsCovered())) return 0;
  return analog == Analog::kCrafter ? FilledSlots(*container) : Fullness(world, *container);
}

std::optional<Container> Container::At(World& world, Pos pos) {
  const BlockState state = world.At(pos);
  if (state.facts().slots == 0) return std::nullopt;
  const Half own = {pos, world.cells.EntityAt(pos)};
  if (own.entity == nullptr) return std::nullopt;

  const std::optional<Dir> side = state.Is(Family::kChest) ? TowardsPartner(state) : std::nullopt;
  if (side && PointsBack(state, *side, world.At(pos + *side))) {
    const Half other = {pos + *side, world.cells.EntityAt(pos + *side)};
    if (other.entity != nullptr) {
      world.Note(Rule::kInv4, Situation(*side, 2));
      return state.Is(Property::kType, Word::kRight) ? Container(world, state, own, other)
                                                     : Container(world, state, other, own);
    }
  }
  return Container(world, state, own, std::nullopt);
}

bool Container::IsEmpty() const { return FilledSlots(*this) == 0; }

bool Container::IsFull() const {
  for (int index = 0; index < size(); ++index) {
    if (!SlotAt(index).full()) return false;
  }
  return true;
}

bool Container::IsCovered() const {
  return world_->IsConductor(first_.pos + Dir::kUp) ||
         (second_ && world_->IsConductor(second_->pos + Dir::kUp));
}

void Container::Mark() {
  world_->Note(Rule::kInv2, Situation(state_, Bits(second_.has_value())));
  world_->AnalogNotice(first_.pos);
  if (second_) world_->AnalogNotice(second_->pos);
}

void Container::MarkHalfOf(int index) {
  if (!state_.Is(Family::kHopper)) world_->AnalogNotice(HalfOf(index).pos);
}

Item Container::TakeOne(Rule rule, int index) {
  Slot& slot = SlotAt(index);
  --slot.count;
  world_->DataChanged(rule, HalfOf(index).pos);
  MarkHalfOf(index);
  return slot.item;
}

// Storing a stack marks its block; raising a count in place does not.
void Container::AddOne(Rule rule, int index, Item item) {
  Slot& slot = SlotAt(index);
  slot = {item, slot.count + 1};
  world_->DataChanged(rule, HalfOf(index).pos);
  if (slot.count == 1) MarkHalfOf(index);
}

bool Container::Accepts(int index, Item item) const {
  const Slot& slot = SlotAt(index);
  if (state_.Is(Family::kShulkerBox) && item.is_shulker_box()) return false;
  if (slot.empty()) return true;
  if (slot.item != item || slot.full()) return false;
  if (!state_.Is(Family::kCrafter)) return true;
  // CRAFT-4.
  for (int later = index + 1; later < size(); ++later) {
    const Slot& other = SlotAt(later);
    if (other.empty() || (other.item == item && other.count < slot.count)) {
      world_->Note(Rule::kCraft4, Bits(other.empty()));
      return false;
    }
  }
  return true;
}

bool Container::Insert(Item item, const BlockEntity* giver) {
  int index = 0;
  while (index < size() && !Accepts(index, item)) ++index;
  const bool refused = index == size();
  world_->Note(Rule::kInv3,
               Situation(state_, refused ? 4 : Bits(index > 0, SlotAt(index).empty())));
  if (refused) return false;

  const bool was_empty = IsEmpty();
  AddOne(Rule::kInv3, index, item);
  // HOP-5.
  if (BlockEntity& own = *first_.entity;
      state_.Is(Family::kHopper) && was_empty && own.cooldown <= 8) {
    const bool already_ticked = giver != nullptr && own.last_ticked >= giver->last_ticked;
    world_->Note(Rule::kHop5, Bits(giver != nullptr, already_ticked, own.cooldown > 0));
    own.cooldown = already_ticked ? 7 : 8;
  }
  Mark();
  return true;
}

constexpr Behaviour kChest = {.reshaped = ReshapeChest};

}  // namespace redstep::rules
