#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "engine/compiled/list_store.h"
#include "engine/compiled/node.h"
#include "engine/compiled/processor.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

// The few steps of the machine's loops that differ by InstructionSet. The loops
// are written once, as templates over these types. No wide vector crosses a call.

namespace redstep::engine::REDSTEP_BUILD::compiled {

template <typename Vector>
void CopyInVectors(const uint32_t* from, const Vector& shift, Link* to) {
#pragma GCC unroll 4
  for (size_t link = 0; link < kBlockLinks; link += sizeof(Vector) / sizeof(Link)) {
    Vector links;
    std::memcpy(&links, from + 2 * link, sizeof(Vector));
    links += shift;
    std::memcpy(static_cast<void*>(to + link), &links, sizeof(Vector));
  }
}

struct BaseInstructions {
  // Calls `work`, compiled whole for these instructions.
  template <typename Work, typename... Arguments>
  [[gnu::flatten, gnu::noinline]] static auto Run(Work work, Arguments... arguments) {
    return work(arguments...);
  }

  // Copies kBlockLinks links, and adds `shift` to each.
  static void CopyBlock(const uint32_t* from, const uint64_t& shift, Link* to) {
    using Vector = uint64_t __attribute__((vector_size(16)));
    CopyInVectors(from, Vector{} + shift, to);
  }

  // A bit for each of 32 values whose low half is `key`.
  static uint32_t MatchKeys(const uint32_t* values, Key key) {
    uint32_t matches = 0;
    for (int index = 0; index < 32; ++index)
      matches |= uint32_t{Key(values[index]) == key} << index;
    return matches;
  }

  // Up to kSize of the Agenda's bookings, with their queues less `elapsed`. Each Take
  // keeps the order, returns the end of what it took, and may write over kSize values.
  class Sieve {
   public:
    static constexpr size_t kSize = 32;

    Sieve(const uint32_t* bookings, size_t count, uint32_t elapsed)
        : bookings_(bookings, count), elapsed_(elapsed) {}

    // The nodes in this queue.
    NodeId* TakeNodes(uint32_t queue, NodeId* to) const {
      for (const uint32_t booking : bookings_) {
        *to = booking / kQueues;
        to += (booking - elapsed_) % kQueues == queue ? 1 : 0;
      }
      return to;
    }
    // The bookings in this queue and all later ones.
    uint32_t* TakeFrom(uint32_t queue, uint32_t* to) const {
      for (const uint32_t booking : bookings_) {
        *to = booking - elapsed_;
        to += (booking - elapsed_) % kQueues >= queue ? 1 : 0;
      }
      return to;
    }

   private:
    std::span<const uint32_t> bookings_;
    uint32_t elapsed_;
  };
};

#if defined(__x86_64__)
#define REDSTEP_AVX2 gnu::target("avx2,bmi,bmi2,lzcnt,popcnt")

struct Avx2Instructions {
  template <typename Work, typename... Arguments>
  [[REDSTEP_AVX2, gnu::flatten, gnu::noinline]] static auto Run(Work work, Arguments... arguments) {
    return work(arguments...);
  }

  [[REDSTEP_AVX2]] static void CopyBlock(const uint32_t* from, const uint64_t& shift, Link* to) {
    using Vector = uint64_t __attribute__((vector_size(32)));
    CopyInVectors(from, Vector{} + shift, to);
  }

  [[REDSTEP_AVX2]] static uint32_t MatchKeys(const uint32_t* values, Key key) {
    uint32_t matches = 0;
#pragma GCC unroll 4
    for (int first = 0; first < 32; first += 8) {
      const __m256i some = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(values + first));
      const __m256i same = _mm256_slli_epi32(_mm256_cmpeq_epi16(some, _mm256_set1_epi32(key)), 16);
      matches |= static_cast<uint32_t>(_mm256_movemask_ps(_mm256_castsi256_ps(same))) << first;
    }
    return matches;
  }

  class Sieve {
   public:
    static constexpr size_t kSize = 16;

    [[REDSTEP_AVX2]] Sieve(const uint32_t* bookings, size_t count, uint32_t elapsed) {
      const Values lanes = {0, 1, 2, 3, 4, 5, 6, 7};
#pragma GCC unroll 2
      for (int half = 0; half < 2; ++half) {
        Values values;
        std::memcpy(&values, bookings + half * kLanes, sizeof(values));
        bookings_[half] = values - elapsed;
        const auto past_end =
            reinterpret_cast<Numbers>(lanes + half * kLanes) >= static_cast<int>(count);
        queues_[half] = reinterpret_cast<Numbers>(bookings_[half] % kQueues) | past_end;
      }
    }

    [[REDSTEP_AVX2]] NodeId* TakeNodes(uint32_t queue, NodeId* to) const {
      to = Take(bookings_[0] / kQueues, queues_[0] == static_cast<int>(queue), to);
      return Take(bookings_[1] / kQueues, queues_[1] == static_cast<int>(queue), to);
    }
    [[REDSTEP_AVX2]] uint32_t* TakeFrom(uint32_t queue, uint32_t* to) const {
      to = Take(bookings_[0], queues_[0] > static_cast<int>(queue - 1), to);
      return Take(bookings_[1], queues_[1] > static_cast<int>(queue - 1), to);
    }

   private:
    using Values = uint32_t __attribute__((vector_size(32)));
    using Numbers = int32_t __attribute__((vector_size(32)));
    static constexpr int kLanes = 8;

    // By a mask of lanes: their numbers.
    alignas(32) static constexpr auto kChosenLanes = [] {
      std::array<std::array<uint32_t, kLanes>, 1 << kLanes> lanes{};
      for (unsigned mask = 0; mask < lanes.size(); ++mask) {
        for (unsigned rest = mask, taken = 0; rest != 0; rest &= rest - 1) {
          lanes[mask][taken++] = std::countr_zero(rest);
        }
      }
      return lanes;
    }();

    [[REDSTEP_AVX2]] static uint32_t* Take(const Values& values, const Numbers& chosen,
                                           uint32_t* to) {
      const size_t mask =
          static_cast<uint32_t>(_mm256_movemask_ps(reinterpret_cast<__m256>(chosen)));
      const __m256i lanes =
          _mm256_load_si256(reinterpret_cast<const __m256i*>(&kChosenLanes[mask]));
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(to),
                          _mm256_permutevar8x32_epi32(reinterpret_cast<__m256i>(values), lanes));
      return to + std::popcount(mask);
    }

    Values bookings_[2];
    Numbers queues_[2];  // Negative past the end.
  };
};
#else
using Avx2Instructions = BaseInstructions;
#endif

// Calls `visit` with a value of the type for this set.
template <typename Visit>
auto WithInstructions(InstructionSet set, Visit&& visit) {
  return set == InstructionSet::kAvx2 ? visit(Avx2Instructions{}) : visit(BaseInstructions{});
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
