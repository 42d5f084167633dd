#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace redstep {

// SplitMix64 with draws of our own, since the standard distributions differ
// between libraries and a seed must give the same cases everywhere.
class Random {
 public:
  explicit Random(uint64_t seed, uint64_t stream = 0) : state_(Mix(Mix(seed) + stream)) {}

  static constexpr uint64_t Mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  uint64_t Bits() { return Mix(state_ += 0x9e3779b97f4a7c15); }
  // From 0 to count - 1.
  int Below(int64_t count) {
    return static_cast<int>(((Bits() >> 32) * static_cast<uint64_t>(count)) >> 32);
  }
  // Both ends are included.
  int Between(int low, int high) { return low + Below(int64_t{high} - low + 1); }
  // Likewise, with low values the likelier.
  int Skewed(int low, int high) { return Between(low, Between(low, high)); }
  bool OneIn(int count) { return Below(count) == 0; }
  bool Percent(int chance) { return Below(100) < chance; }

  template <typename Range>
  auto Pick(const Range& range) {
    return range[Below(std::ssize(range))];
  }
  template <typename Value>
  Value Pick(std::initializer_list<Value> values) {
    return values.begin()[Below(std::ssize(values))];
  }

 private:
  uint64_t state_;
};

}  // namespace redstep
