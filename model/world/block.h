#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "model/world/block_facts.h"
#include "model/world/geometry.h"

namespace redstep {

class BlockState;

// A kind of block (DIR-4). Ids are dense, and 0 is air.
struct Block {
  uint16_t id = 0;

  static int Count();
  // By exact name, without a namespace.
  static std::optional<Block> Find(std::string_view name);
  // For names in source code: aborts on an unknown one.
  static Block Named(std::string_view name);

  std::string_view name() const;
  BlockState DefaultState() const;
  // Its states have consecutive ids.
  BlockState FirstState() const;
  int StateCount() const;

  friend constexpr auto operator<=>(Block, Block) = default;
};

// A block with all its properties. Ids are dense, and 0 is air.
class BlockState {
 public:
  constexpr BlockState() = default;
  constexpr explicit BlockState(uint16_t id) : id_(id) {}
  static int Count();

  constexpr uint16_t id() const { return id_; }
  const StateFacts& facts() const {
    static const StateFacts* const kAll = AllFacts();
    return kAll[id_];
  }
  Block block() const { return {facts().block}; }
  Family family() const { return facts().family; }
  bool Is(Family family) const { return facts().family == family; }
  bool Is(Trait trait) const { return facts().traits.Has(trait); }

  bool Has(Property property) const;
  // A number as itself, a truth value as 0 or 1, a word as its Word. 0 if the
  // block lacks the property.
  int Get(Property property) const;
  bool Is(Property property) const { return Get(property) != 0; }
  bool Is(Property property, Word word) const { return Has(property) && GetWord(property) == word; }
  Word GetWord(Property property) const { return static_cast<Word>(Get(property)); }
  Dir facing() const { return static_cast<Dir>(Get(Property::kFacing)); }

  // Unchanged if the block lacks the property or the value.
  BlockState With(Property property, int value) const;
  BlockState With(Property property, bool value) const { return With(property, value ? 1 : 0); }
  BlockState With(Property property, Word word) const {
    return With(property, static_cast<int>(word));
  }
  BlockState WithFacing(Dir facing) const { return With(Property::kFacing, Index(facing)); }

  friend constexpr auto operator<=>(BlockState, BlockState) = default;

 private:
  static const StateFacts* AllFacts();

  uint16_t id_ = 0;
};

inline constexpr BlockState kAir;

// Some of one block's properties: bit i is its i-th in alphabetical order.
using PropertyMask = uint8_t;
inline constexpr PropertyMask kAllProperties = 0xff;

// The bit of this property, or 0 if the block lacks it.
PropertyMask MaskOf(Block block, Property property);

// `base` with the masked properties of `from`, a state of the same block.
BlockState CopyProperties(BlockState base, BlockState from, PropertyMask mask);

// A state of which only some properties were spelled out. The others hold
// their defaults.
struct PartialState {
  BlockState state;
  PropertyMask spelled = kAllProperties;

  bool Matches(BlockState other) const {
    return other.block() == state.block() && CopyProperties(other, state, spelled) == other;
  }
  // Bits for properties that the block lacks do not count.
  friend bool operator==(const PartialState& a, const PartialState& b);
};

// What a dispenser does with an item (DISP-4).
enum class Dispensing : uint8_t { kEjects, kUnmodelled };

// A kind of item. Ids are dense.
struct Item {
  uint16_t id = 0;

  static int Count();
  static std::optional<Item> Find(std::string_view name);
  static Item Named(std::string_view name);

  std::string_view name() const;
  int stack_limit() const;
  bool is_shulker_box() const;
  Dispensing dispensing() const;

  friend constexpr auto operator<=>(Item, Item) = default;
};

}  // namespace redstep
