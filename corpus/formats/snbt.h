#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "corpus/formats/nbt.h"

// NBT as text, the way commands and .snbt files spell it.

namespace redstep {

// The text must hold one compound. An error gives the line and column.
absl::StatusOr<Nbt> ParseSnbt(std::string_view text);

// The first `tall_levels` levels put their members on lines of their own.
std::string SnbtText(const Nbt& value, int tall_levels = 0);

}  // namespace redstep
