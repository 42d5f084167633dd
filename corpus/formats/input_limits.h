#pragma once

#include <cstddef>
#include <cstdint>

#include "model/world/geometry.h"

// What the readers refuse. docs/formats.md has the table.

namespace redstep {

inline constexpr size_t kMaxFileBytes = size_t{1} << 30;
// A pipe does not tell its size, so all of this is read before it is refused.
inline constexpr size_t kMaxPipeBytes = size_t{128} << 20;
inline constexpr size_t kMaxNbtBytes = size_t{320} << 20;  // Once inflated.
inline constexpr int kMaxJsonDepth = 64;
inline constexpr int kMaxNbtDepth = 512;  // As in the game.
// Of a schematic, air included, and of an `update` box.
inline constexpr int64_t kMaxVolume = 250'000'000;
inline constexpr int kMaxSide = 65'535;            // Of a schematic, as in Sponge's.
inline constexpr int64_t kMaxBlocks = 50'000'000;  // Of a schematic, without air.
// Cubes of 16 cells a side that a case starts with or edits. An engine pays for each.
inline constexpr size_t kMaxSections = 65'000;
inline constexpr int kMaxPaletteEntries = 1 << 20;
// Of a local position. Any cell of the world can be named from any origin.
inline constexpr int kMaxCoordinate = 2 * kMaxHorizontal;
// With repeats unrolled, and an `update` box counted cell by cell.
inline constexpr int64_t kMaxSteps = 1'000'000'000;
inline constexpr int64_t kMaxTicks = 1'000'000'000'000;
// Of a delay, a cooldown or a number of entities.
inline constexpr int kMaxCount = 1'000'000'000;

}  // namespace redstep
