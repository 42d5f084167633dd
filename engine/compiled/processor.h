#pragma once

// Code for 512-bit vectors, which is chosen at run time.
#if defined(__x86_64__)
#define REDSTEP_WIDE_VECTORS [[gnu::target("avx512f,avx512bw,avx512vl,bmi,bmi2,popcnt")]]
#else
#define REDSTEP_WIDE_VECTORS
#endif

#include <cstddef>
#include <cstdlib>
#include <new>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace redstep::engine {

inline bool HasWideVectors() {
#if defined(__x86_64__)
  return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
         __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

// For arrays that are read at random: large ones ask for huge pages.
template <typename T>
struct HugePageAllocator {
  using value_type = T;
  static constexpr size_t kHugePage = size_t{2} << 20;
  static constexpr size_t kCacheLine = 64;

  HugePageAllocator() = default;
  template <typename Other>
  explicit HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) {
    const size_t unit = count * sizeof(T) >= kHugePage / 2 ? kHugePage : kCacheLine;
    const size_t size = (count * sizeof(T) + unit - 1) / unit * unit;
    void* const memory = std::aligned_alloc(unit, size);
    if (memory == nullptr) throw std::bad_alloc();
#if defined(__linux__)
    if (unit == kHugePage) madvise(memory, size, MADV_HUGEPAGE);
#endif
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, size_t /*count*/) { std::free(memory); }
  friend bool operator==(const HugePageAllocator&, const HugePageAllocator&) = default;
};

}  // namespace redstep::engine
