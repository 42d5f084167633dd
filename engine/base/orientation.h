#pragma once

#include <array>
#include <cstdint>

#include "model/world/geometry.h"

namespace redstep::engine {

// A LEFT orientation, the only kind that occurs (ORI-5), as half its number
// (ORI-1). Turning one is a table look-up.
enum class Orientation : uint8_t { kNone = 24 };

namespace orientation_tables {

using enum Dir;
constexpr std::array<std::array<Dir, 4>, 3> kFronts = {
    {{kSouth, kNorth, kEast, kWest}, {kEast, kWest, kUp, kDown}, {kSouth, kNorth, kUp, kDown}}};

constexpr Orientation Make(Dir up, Dir front) {
  int place = 0;
  while (kFronts[Index(up) / 2][place] != front) ++place;
  return static_cast<Orientation>(4 * Index(up) + place);
}

struct Turns {
  std::array<Orientation, 8> front;  // ORI-2.
  std::array<Orientation, 8> up;     // ORI-3.
};

inline constexpr std::array<Turns, 25> kTurns = [] {
  std::array<Turns, 25> turns{};
  for (int number = 0; number < 24; ++number) {
    const Dir up = kAllDirs[number / 4];
    const Dir front = kFronts[number / 8][number % 4];
    for (const Dir d : kAllDirs) {
      turns[number].front[Index(d)] =
          Make(d == up ? Opposite(front) : (d == Opposite(up) ? front : up), d);
      turns[number].up[Index(d)] =
          Make(d, d == front ? Opposite(up) : (d == Opposite(front) ? up : front));
    }
  }
  turns[24].front.fill(Orientation::kNone);
  turns[24].up.fill(Orientation::kNone);
  return turns;
}();

inline constexpr std::array<std::array<Dir, 6>, 4> kSequences = {{
    {kNorth, kSouth, kEast, kWest, kDown, kUp},
    {kSouth, kNorth, kWest, kEast, kDown, kUp},
    {kWest, kEast, kNorth, kSouth, kDown, kUp},
    {kEast, kWest, kSouth, kNorth, kDown, kUp},
}};

}  // namespace orientation_tables

// Both leave kNone as it is.
constexpr Orientation WithFront(Orientation orientation, Dir front) {
  return orientation_tables::kTurns[static_cast<int>(orientation)].front[Index(front)];
}
constexpr Orientation WithUp(Orientation orientation, Dir up) {
  return orientation_tables::kTurns[static_cast<int>(orientation)].up[Index(up)];
}

// ORI-4, for an orientation whose up is U. The horizontal directions come first.
constexpr const std::array<Dir, 6>& SequenceOf(Orientation upright) {
  return orientation_tables::kSequences[static_cast<int>(upright) % 4];
}

// RAND-1.
struct RandomSource {
  int Draw(int bound) {
    if ((bound & (bound - 1)) == 0) return static_cast<int>(bound * Next() >> 31);
    for (;;) {
      const uint64_t bits = Next();
      const uint64_t value = bits % bound;
      if (bits - value + bound - 1 < uint64_t{1} << 31) return static_cast<int>(value);
    }
  }
  Orientation DrawOrientation() { return static_cast<Orientation>(Draw(48) / 2); }

  uint64_t Next() {
    state = (state * 0x5DEECE66D + 11) & ((uint64_t{1} << 48) - 1);
    return state >> 17;
  }

  uint64_t state = 0;
};

}  // namespace redstep::engine
