#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "engine/compiled/automaton.h"
#include "engine/compiled/bytes.h"
#include "engine/compiled/list_store.h"
#include "engine/compiled/reach.h"

// How a driver finds the list of a tick from its rivals' outputs. Both forms lie in the
// ListStore, in one piece, so that a tick reads few cache lines.

namespace redstep::engine::REDSTEP_BUILD::compiled {

// Rivals are padded with kNoNode, which gives nothing, to a multiple of this.
inline constexpr uint32_t kRivalsAtOnce = 4;

// The rival index, where a driver and its few rivals all give 0 or 15: the rivals,
// then a slot for each of their states and each Variant.
struct RivalIndex {
  static constexpr uint32_t kVariants = 4;

  // The place of the tick's slot, from that of the index.
  static uint32_t SlotAt(const uint32_t* index, const uint8_t* outputs, uint8_t variant) {
    uint32_t state = 0;
#pragma GCC unroll 4
    for (uint32_t rival = Seeded(Fault::kMemoIgnoresRival) ? 1 : 0; rival < kRivalsAtOnce;
         ++rival) {
      state |= outputs[index[rival]] & 1U << rival;
    }
    return kRivalsAtOnce + state * kVariants + variant;
  }
};

// The floor plan: these words, the rivals, and then for every 16 wires a row of the
// driver's distances and one of each rival's.
struct FloorPlan {
  enum Word : uint32_t { kOwner, kRivalCount, kRowCount, kFirstRival };
  static constexpr uint32_t kRowWords = sizeof(Bytes) / sizeof(uint32_t);
  static constexpr uint32_t kKeyWordsARow = sizeof(Bytes) / sizeof(uint64_t);

  // Writes the memo's key, and returns it. After its first word comes the floor: the
  // level that the rivals give each wire, held between the driver's own two. A wire
  // never goes below the one, and stands still at the other.
  static std::span<const uint64_t> KeyOf(const uint32_t* plan, const uint8_t* outputs,
                                         const TickRule& rule, uint64_t* key) {
    const std::span rivals(plan + kFirstRival, plan[kRivalCount]);
    const uint32_t* row = rivals.data() + rivals.size();
    const Bytes from = Spread(rule.from());
    const Bytes to = Spread(rule.to());
    const size_t size = 1 + size_t{plan[kRowCount]} * kKeyWordsARow;
    key[0] = uint64_t{plan[kOwner]} << 8 | rule.variant;
    for (size_t word = 1; word < size; word += kKeyWordsARow) {
      const Bytes own = LoadBytes(row);
      row += kRowWords;
      Bytes level = Reduced(Min(from, to), own);
      for (size_t first = 0; first < rivals.size(); first += kRivalsAtOnce) {
#pragma GCC unroll 4
        for (size_t rival = 0; rival < kRivalsAtOnce; ++rival, row += kRowWords) {
          if (Seeded(Fault::kFloorIgnoresRival) && first + rival == 0) continue;
          level = Max(level, Reduced(Spread(outputs[rivals[first + rival]]), LoadBytes(row)));
        }
      }
      StoreBytes(&key[word], Min(level, Reduced(Max(from, to), own)));
    }
    return {key, size};
  }
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
