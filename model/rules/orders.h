#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "model/world/geometry.h"

// Everything that decides in which order neighbours are visited.

namespace redstep::rules {

// DIR-2.
inline constexpr std::array<Dir, 6> kUpdateOrder = {Dir::kWest, Dir::kEast,  Dir::kDown,
                                                    Dir::kUp,   Dir::kNorth, Dir::kSouth};
inline constexpr std::array<Dir, 6> kShapeOrder = {Dir::kWest,  Dir::kEast, Dir::kNorth,
                                                   Dir::kSouth, Dir::kDown, Dir::kUp};
inline constexpr std::array<Dir, 6> kIndexOrder = kAllDirs;
inline constexpr std::array<Dir, 4> kCompassOrder = {Dir::kNorth, Dir::kEast, Dir::kSouth,
                                                     Dir::kWest};

// DEF-3.
constexpr uint32_t Bucket(Pos in_world, uint32_t buckets = 16) {
  const uint32_t hash = static_cast<uint32_t>(in_world.x) + 31 * static_cast<uint32_t>(in_world.y) +
                        961 * static_cast<uint32_t>(in_world.z);
  return (hash ^ (hash >> 16)) % buckets;
}

// DEF-2: the offsets of a wire's seven cells.
std::array<Pos, 7> HashOrder(Pos in_world);

// ORI-1.
struct Orientation {
  static constexpr int kCount = 48;
  static Orientation Numbered(int number);

  Orientation WithFront(Dir dir) const;  // ORI-2.
  Orientation WithUp(Dir dir) const;     // ORI-3.
  Orientation Left() const { return {up, front, false}; }
  std::array<Dir, 6> Sequence() const;  // ORI-4.

  friend bool operator==(Orientation, Orientation) = default;

  Dir up = Dir::kUp;
  Dir front = Dir::kNorth;
  bool right = false;
};

// There is none under the default controller.
using MaybeOrientation = std::optional<Orientation>;

inline MaybeOrientation Front(MaybeOrientation orientation, Dir dir) {
  return orientation ? orientation->WithFront(dir) : orientation;
}

// RAND-1.
class Random {
 public:
  explicit Random(uint64_t state) : state_(state) {}

  uint64_t state() const { return state_; }
  int Draw(int bound);

 private:
  int64_t Step();

  uint64_t state_;
};

}  // namespace redstep::rules
