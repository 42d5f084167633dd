#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/compiled/link.h"
#include "engine/compiled/processor.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// The bounds of the compiled tier. None affects what it computes.
struct Limits {
  // So low that a small circuit meets them all.
  static constexpr Limits Tight(InstructionSet widest) {
    return {.batch = 3,
            .log = 16,
            .run_list = 24,
            .histogram = 2,
            .reach = 40,
            .memo_words = 256,
            .garbage_words = 0,
            .words_a_part = 48,
            .trial_work = 64,
            .serial = 200,
            .recalls_a_sample = 3,
            .floors_a_sample = 8,
            .misses = 0,
            .cached_nodes = 0,
            .layout_nodes = 0,
            .profile_ticks = 4,
            .profile_ticks_a_node = 0,
            .layout_growth = 2,
            .bundling_ticks_a_node = 0,
            .bundling_growth = 2,
            .widest = widest};
  }

  uint32_t batch = 128;        // Ticks evaluated ahead.
  uint32_t log = 2048;         // Runs after which the log is read.
  uint32_t run_list = 65'536;  // SCHED-6.
  int histogram = kHistogramCapacity;
  // Wires that one driver changes. Each is written at most 15 times, with 21
  // requests a write, so no chain comes near the limit of UPD-6.
  uint32_t reach = 1024;
  size_t memo_words = 4U << 20;
  // The tier is rebuilt when its stores pass the sum of these.
  size_t garbage_words = 4U << 20;
  size_t words_a_part = 256;
  int64_t trial_work = 1024;   // The grid's, after which the tier must have done as much.
  uint32_t serial = 1U << 31;  // Serial numbers start again from here.
  // Order proofs are paid for by the recalls that they would have saved.
  int recalls_a_sample = 61;
  uint32_t floors_a_sample = 2;
  int misses = 8;                // Of the memo, after which a comparator finds its order on demand.
  size_t cached_nodes = 20'000;  // With more, a batch prefetches.
  size_t layout_nodes = 512;     // Fewer are left in the order of their making.
  int64_t profile_ticks = 100'000;
  size_t profile_ticks_a_node = 8;
  int64_t layout_growth = 64;                     // Of the ticks run, from one layout to the next.
  size_t bundling_ticks_a_node = 32;              // They pay for forming bundles.
  int64_t bundling_growth = 16;                   // Of the ticks run, from one forming to the next.
  InstructionSet widest = InstructionSet::kAvx2;  // If the processor has it.
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
