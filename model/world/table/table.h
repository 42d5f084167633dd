#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "model/world/block.h"
#include "model/world/table/rows.h"

// The block table, expanded for look-ups. Only model/world uses it.

namespace redstep::table {

// A property with the values that it has on some blocks.
struct Domain {
  std::string_view name;
  std::vector<std::string_view> values;
  std::vector<uint8_t> codes;             // Of each value, as BlockState::Get returns it.
  std::array<int8_t, 256> index_of_code;  // -1 if it is not among the values.
};

// The properties of a block, shared by all the blocks that have the same.
struct Layout {
  struct Field {
    const Domain* domain;
    int stride;  // How far apart the ids of states with consecutive values are.
  };
  // The field of every property that a block lacks. Its code is always 0.
  static constexpr uint8_t kAbsent = kMostProperties;

  std::vector<Field> fields;
  std::array<uint8_t, kPropertyCount> field_of;
  std::vector<std::array<uint8_t, kMostProperties + 1>> codes;  // By state, then field.
};

// A state seen as a row of fields.
struct Fields {
  const Layout& layout;
  BlockState state;
  int offset;  // From the block's first state.

  int Code(int field) const { return layout.codes[offset][field]; }
  int ValueIndex(int field) const {
    return layout.fields[field].domain->index_of_code[Code(field)];
  }
  BlockState WithValueIndex(int field, int index) const {
    return BlockState(state.id() + (index - ValueIndex(field)) * layout.fields[field].stride);
  }
};

Fields FieldsOf(BlockState state);
const SceneryFacts& SceneryFactsOf(BlockState state);
EnumSet<Ground> GroundsOf(BlockState state);

}  // namespace redstep::table
