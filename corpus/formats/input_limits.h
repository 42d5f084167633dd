#pragma once

#include <cstddef>
#include <cstdint>

#include "model/world/geometry.h"

// What the readers refuse. docs/formats.md has the table.

namespace redstep {

inline constexpr size_t kMaxFileBytes = size_t{1} << 30;
inline constexpr size_t kMaxInflatedBytes = size_t{512} << 20;
inline constexpr int kMaxJsonDepth = 64;
inline constexpr int kMaxNbtDepth = 512;  // As in the game.
// Of a schematic, air included.
inline constexpr int64_t kMaxVolume = int64_t{1} << 29;
// Of a local position. Any cell of the world can be named from any origin.
inline constexpr int kMaxCoordinate = 2 * kMaxHorizontal;
// With repeats unrolled, and an `update` box counted cell by cell.
inline constexpr int64_t kMaxSteps = 1'000'000'000;
inline constexpr int64_t kMaxTicks = 1'000'000'000'000;

}  // namespace redstep
