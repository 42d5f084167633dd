#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "engine/base/cells.h"
#include "engine/faults/fault.h"
#include "model/world/snapshot.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

inline constexpr int kBurnoutRecords = 8;

// The records of TORCH-4, as one bit a game tick for each position.
class TorchLedger {
 public:
  using Page = uint32_t;

  Page PageOf(CellId cell) {
    Page& page = page_of_[cell];
    if (page == 0) {
      page = static_cast<Page>(pages_.size());
      pages_.push_back({.cell = cell});
    }
    return page;
  }

  // Times never fall. Returns the records there, a bit each.
  uint64_t Record(Page page, int64_t time) {
    History& history = pages_[page];
    if (history.bits == 0) [[unlikely]]
      NoteRecent(page);
    history.bits = BitsAt(history, time) | 1;
    history.last = time;
    return history.bits;
  }
  int Count(Page page, int64_t now) const { return std::popcount(BitsAt(pages_[page], now)); }

  bool AreAlike(Page a, Page b, int64_t now) const {
    return BitsAt(pages_[a], now) == BitsAt(pages_[b], now);
  }
  // For two that were alike, when only `from` has had records since.
  void Copy(Page from, Page to) {
    if (pages_[from].bits == 0) return;
    if (pages_[to].bits == 0) NoteRecent(to);
    pages_[to].bits = pages_[from].bits;
    pages_[to].last = pages_[from].last;
  }

  // Calls visit(cell, age) for each record that can still count.
  template <typename Visit>
  void ForEachRecord(int64_t now, Visit&& visit) {
    std::erase_if(recent_, [&](Page page) {
      History& history = pages_[page];
      const uint64_t bits = BitsAt(history, now) & AgesUpTo(kOldestTorchRecord);
      for (uint64_t rest = bits; rest != 0; rest &= rest - 1) {
        visit(history.cell, std::countr_zero(rest));
      }
      if (bits == 0) history.bits = 0;
      return bits == 0;
    });
  }

 private:
  static constexpr int kWindow = 60;

  struct History {
    uint64_t bits = 0;  // Bit n: the torch went out n ticks before `last`.
    int64_t last = -kWindow - 1;
    CellId cell = 0;
  };

  [[gnu::noinline]] void NoteRecent(Page page) { recent_.push_back(page); }
  static constexpr uint64_t AgesUpTo(int age) { return (uint64_t{2} << age) - 1; }
  static uint64_t BitsAt(const History& history, int64_t time) {
    return history.bits << std::min<uint64_t>(time - history.last, 63) & AgesUpTo(kWindow);
  }

  CellMap<Page> page_of_;
  std::vector<History> pages_ = std::vector<History>(1);
  std::vector<Page> recent_;  // Those with bits.
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
