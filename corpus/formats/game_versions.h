#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "model/world/block.h"

// Names and states as the game saved them from 1.13 on. Files state their age
// as a data version.

namespace redstep {

inline constexpr int kDataVersion = 4671;     // 1.21.11.
inline constexpr int kDataVersion113 = 1519;  // The first with today's kind of names.

absl::StatusOr<BlockState> SavedState(std::string_view text, int data_version);
absl::StatusOr<Item> SavedItem(std::string_view name, int data_version);

std::string Namespaced(std::string_view name);
std::string_view WithoutNamespace(std::string_view name);

}  // namespace redstep
