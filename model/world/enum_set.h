#pragma once

#include <cstdint>
#include <initializer_list>

namespace redstep {

// A set of the values of an enum that has at most 64.
template <typename Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> values) {
    for (const Enum value : values) Add(value);
  }
  static constexpr EnumSet All() { return FromBits(~uint64_t{0}); }

  constexpr bool Has(Enum value) const { return (bits_ & Bit(value)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr void Add(Enum value) { bits_ |= Bit(value); }
  constexpr void Remove(Enum value) { bits_ &= ~Bit(value); }

  friend constexpr EnumSet operator&(EnumSet a, EnumSet b) { return FromBits(a.bits_ & b.bits_); }
  friend constexpr EnumSet operator|(EnumSet a, EnumSet b) { return FromBits(a.bits_ | b.bits_); }
  friend constexpr bool operator==(EnumSet, EnumSet) = default;

 private:
  static constexpr uint64_t Bit(Enum value) { return uint64_t{1} << static_cast<int>(value); }
  static constexpr EnumSet FromBits(uint64_t bits) {
    EnumSet set;
    set.bits_ = bits;
    return set;
  }

  uint64_t bits_ = 0;
};

}  // namespace redstep
