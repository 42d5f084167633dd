#include "model/rules/orders.h"

#include <algorithm>
#include <bit>

namespace redstep::rules {
namespace {

Dir CrossProduct(Dir first, Dir second) {
  const Pos a = Offset(first);
  const Pos b = Offset(second);
  const Pos product = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  return *std::ranges::find(kAllDirs, product, Offset);
}

}  // namespace

std::array<Pos, 7> HashOrder(Pos in_world) {
  // Each key is a bucket and then a place in C D U N S W E, which makes the sort stable.
  const auto offset = [](uint32_t place) {
    return place == 0 ? Pos{} : Offset(kAllDirs[place - 1]);
  };
  std::array<uint32_t, 7> keys;
  for (uint32_t place = 0; place < 7; ++place) {
    keys[place] = Bucket(in_world + offset(place)) * 8 + place;
  }
  std::ranges::sort(keys);
  std::array<Pos, 7> offsets;
  std::ranges::transform(keys, offsets.begin(), [&](uint32_t key) { return offset(key % 8); });
  return offsets;
}

Orientation Orientation::Numbered(int number) {
  using enum Dir;
  constexpr Dir kFronts[3][4] = {
      {kSouth, kNorth, kEast, kWest}, {kEast, kWest, kUp, kDown}, {kSouth, kNorth, kUp, kDown}};
  return {kIndexOrder[number / 8], kFronts[number / 16][number % 8 / 2], number % 2 == 1};
}

Orientation Orientation::WithFront(Dir dir) const {
  if (dir == up) return {Opposite(front), dir, right};
  if (dir == Opposite(up)) return {front, dir, right};
  return {up, dir, right};
}

Orientation Orientation::WithUp(Dir dir) const {
  if (dir == front) return {dir, Opposite(up), right};
  if (dir == Opposite(front)) return {dir, up, right};
  return {dir, front, right};
}

std::array<Dir, 6> Orientation::Sequence() const {
  const Dir side = right ? CrossProduct(front, up) : Opposite(CrossProduct(front, up));
  return {Opposite(front), front, side, Opposite(side), Opposite(up), up};
}

int Random::Draw(int bound) {
  if (std::has_single_bit(static_cast<unsigned>(bound))) {
    return static_cast<int>((bound * Step()) >> 31);
  }
  while (true) {
    const int64_t bits = Step();
    if (bits - bits % bound + bound - 1 < (int64_t{1} << 31)) return static_cast<int>(bits % bound);
  }
}

int64_t Random::Step() {
  state_ = (state_ * 0x5DEECE66DULL + 11) % (uint64_t{1} << 48);
  return static_cast<int64_t>(state_ >> 17);
}

}  // namespace redstep::rules
