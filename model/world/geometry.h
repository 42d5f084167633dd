#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace redstep {

// The values are the indices of DIR-1. The orders of DIR-2 are rules, so each
// simulator has its own.
enum class Dir : uint8_t { kDown, kUp, kNorth, kSouth, kWest, kEast };
enum class Axis : uint8_t { kY, kZ, kX };

inline constexpr std::array<Dir, 6> kAllDirs = {Dir::kDown,  Dir::kUp,   Dir::kNorth,
                                                Dir::kSouth, Dir::kWest, Dir::kEast};
inline constexpr std::array<Dir, 4> kHorizontalDirs = {Dir::kNorth, Dir::kSouth, Dir::kWest,
                                                       Dir::kEast};

constexpr int Index(Dir dir) { return static_cast<int>(dir); }
constexpr Dir Opposite(Dir dir) { return static_cast<Dir>(Index(dir) ^ 1); }
constexpr Axis AxisOf(Dir dir) { return static_cast<Axis>(Index(dir) / 2); }
constexpr bool IsHorizontal(Dir dir) { return AxisOf(dir) != Axis::kY; }

// Seen from above. Up and down stay as they are.
constexpr Dir Clockwise(Dir dir) {
  constexpr std::array<Dir, 6> kTurned = {Dir::kDown, Dir::kUp,    Dir::kEast,
                                          Dir::kWest, Dir::kNorth, Dir::kSouth};
  return kTurned[Index(dir)];
}
constexpr Dir Anticlockwise(Dir dir) { return IsHorizontal(dir) ? Opposite(Clockwise(dir)) : dir; }

constexpr std::string_view Name(Dir dir) {
  constexpr std::array<std::string_view, 6> kNames = {"down",  "up",   "north",
                                                      "south", "west", "east"};
  return kNames[Index(dir)];
}

// World heights, ends included (DIR-3), and the world border.
inline constexpr int kMinY = -64;
inline constexpr int kMaxY = 319;
inline constexpr int kMaxHorizontal = 30'000'000;

struct Pos {
  int32_t x = 0;
  int32_t y = 0;
  int32_t z = 0;

  friend constexpr bool operator==(Pos, Pos) = default;
  // By y, then x, then z: the order of a paste, and of every sorted list.
  friend constexpr std::strong_ordering operator<=>(Pos a, Pos b) {
    if (a.y != b.y) return a.y <=> b.y;
    return a.x != b.x ? a.x <=> b.x : a.z <=> b.z;
  }
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, Pos pos) {
    return Hash::combine(std::move(hash), pos.x, pos.y, pos.z);
  }
};

constexpr Pos Offset(Dir dir) {
  constexpr std::array<Pos, 6> kOffsets = {
      {{0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}, {-1, 0, 0}, {1, 0, 0}}};
  return kOffsets[Index(dir)];
}
constexpr Pos operator+(Pos a, Pos b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Pos operator-(Pos a, Pos b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Pos operator+(Pos pos, Dir dir) { return pos + Offset(dir); }
constexpr Pos operator-(Pos pos, Dir dir) { return pos - Offset(dir); }

// "x,y,z", as in a case file.
std::string ToString(Pos pos);

// The number of steps along the axes from one cell to the other.
int64_t Distance(Pos a, Pos b);

// Both ends are included.
struct Box {
  Pos from;
  Pos to;

  constexpr bool Contains(Pos pos) const {
    return from.x <= pos.x && pos.x <= to.x && from.y <= pos.y && pos.y <= to.y &&
           from.z <= pos.z && pos.z <= to.z;
  }
  Box Including(Pos pos) const;
  friend constexpr bool operator==(const Box&, const Box&) = default;
};

}  // namespace redstep
