#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/compiled/list_store.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// Lists that depend on what other sources give a driver's wires, by those levels.
// Keys are compared whole. When it is full it starts again.
class Memo {
 public:
  explicit Memo(size_t word_limit) : word_limit_(word_limit) {}

  // A small direct-mapped cache in front, keyed by the rivals' own outputs, which
  // are quicker to gather than the levels that they give.
  struct Shortcut {
    uint64_t outputs = 0;
    uint32_t owner = 0;
    ListSlot slot = 0;
  };
  void Prepare(size_t nodes);
  Shortcut& ShortcutFor(uint32_t owner, uint64_t outputs) {
    return shortcuts_[((uint64_t{owner} << 40) + owner + outputs) * kMixer >> shortcut_shift_];
  }

  // 0 if it is not there.
  ListSlot Find(std::span<const uint64_t> key) const;
  // Earlier slots and shortcuts may be lost.
  ListSlot Add(std::span<const uint64_t> key, std::span<const Link> links);
  void Renumber(std::span<const NodeId> numbers);
  StoredList ListAt(ListSlot slot) const { return store_.ListAt(slot); }

 private:
  static constexpr uint64_t kMixer = 0x9E3779B97F4A7C15;

  struct Entry {
    uint32_t hash = 0;
    uint32_t place = 0;  // Of a slot, which the key follows. 0 if unused.
  };
  static uint32_t Hash(std::span<const uint64_t> key);
  void Insert(Entry entry);

  size_t word_limit_;
  ListStore store_;
  std::vector<Entry> entries_ = std::vector<Entry>(16);
  size_t count_ = 0;
  std::vector<Shortcut> shortcuts_;
  int shortcut_shift_ = 0;
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
