#pragma once

#include <optional>

#include "model/rules/world.h"

namespace redstep::rules {

// ANA-1. Nothing if the block there has none.
std::optional<int> AnalogValue(World& world, Pos pos);

// INV-1: the slots of one block, or of the two halves of a double chest.
class Container {
 public:
  static std::optional<Container> At(World& world, Pos pos);

  int size() const { return half_size_ * (second_ ? 2 : 1); }
  const Slot& operator[](int index) const { return SlotAt(index); }
  bool IsEmpty() const;
  bool IsFull() const;
  bool IsCovered() const;  // By a conductor.

  // INV-2.
  void Mark();
  Item TakeOne(Rule rule, int index);
  void AddOne(Rule rule, int index, Item item);

  // INV-3, for one item. `giver` is the hopper that it comes from, if any.
  bool Insert(Item item, const BlockEntity* giver);

 private:
  struct Half {
    Pos pos;
    BlockEntity* entity;
  };

  Container(World& world, BlockState state, Half first, std::optional<Half> second)
      : world_(&world),
        state_(state),
        half_size_(state.facts().slots),
        first_(first),
        second_(second) {}

  const Half& HalfOf(int index) const { return index < half_size_ ? first_ : *second_; }
  Slot& SlotAt(int index) const { return HalfOf(index).entity->slots[index % half_size_]; }
  bool Accepts(int index, Item item) const;
  void MarkHalfOf(int index);

  World* world_;
  BlockState state_;
  int half_size_;
  Half first_;
  std::optional<Half> second_;
};

}  // namespace redstep::rules
