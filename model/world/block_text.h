#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "model/world/block.h"

namespace redstep {

// Reads the game's block-state string. Letter case, spaces and the
// "minecraft:" prefix do not matter. An error says what would be accepted.
absl::StatusOr<PartialState> ParseBlockState(std::string_view text);
absl::StatusOr<Item> ParseItem(std::string_view text);

// For strings in source code: aborts on a bad one.
BlockState State(std::string_view text);

// Properties come in alphabetical order.
std::string ToString(BlockState state);
std::string ToString(const PartialState& partial);

struct NamedProperty {
  std::string_view name;
  std::string_view value;
};
std::vector<NamedProperty> PropertiesOf(BlockState state);

// Nothing if the block lacks the property or the value.
std::optional<BlockState> WithProperty(BlockState state, std::string_view name,
                                       std::string_view value);

}  // namespace redstep
