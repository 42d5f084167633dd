#pragma once

#include <cstdint>
#include <cstring>

namespace redstep::engine {

// Sixteen bytes in the compiler's own vector type, which needs only the
// instructions that every x86-64 and Arm machine has.
using Bytes = uint8_t __attribute__((vector_size(16)));

inline constexpr Bytes kEveryLevel = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

inline Bytes LoadBytes(const void* from) {
  Bytes bytes;
  std::memcpy(&bytes, from, sizeof(bytes));
  return bytes;
}
inline void StoreBytes(void* to, Bytes bytes) { std::memcpy(to, &bytes, sizeof(bytes)); }

inline Bytes Spread(uint8_t value) { return Bytes{} + value; }

inline bool AreEqual(Bytes a, Bytes b) { return std::memcmp(&a, &b, sizeof(Bytes)) == 0; }
inline Bytes Max(Bytes a, Bytes b) { return a > b ? a : b; }
inline Bytes Min(Bytes a, Bytes b) { return a < b ? a : b; }
// Each level less its loss, and at least 0.
inline Bytes Reduced(Bytes levels, Bytes losses) { return Max(levels, losses) - losses; }

}  // namespace redstep::engine
