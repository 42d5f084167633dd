#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "engine/compiled/list_store.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// Lists that depend on what other sources give a driver's wires, by those levels.
// Keys are compared whole. When it is full it starts again.
class Memo {
 public:
  explicit Memo(size_t word_limit) : word_limit_(word_limit) {}

  // 0 if it is not there. A key's first word names its driver, and so fixes its length.
  ListSlot Find(std::span<const uint64_t> key) const {
    const uint32_t hash = Hash(key);
    for (size_t index = hash & mask_; entries_[index].place != 0; index = (index + 1) & mask_) {
      if (entries_[index].hash != hash) continue;
      const uint32_t* const record = store_.words() + entries_[index].place;
      size_t word = 0;
      while (word < key.size() && std::memcmp(record + 1 + 2 * word, &key[word], 8) == 0) ++word;
      if (word == key.size()) return record[0];
    }
    return 0;
  }
  // Earlier slots may be lost.
  ListSlot Add(std::span<const uint64_t> key, std::span<const Link> links);
  void Renumber(std::span<const NodeId> numbers);
  StoredList ListAt(ListSlot slot) const { return store_.ListAt(slot); }

 private:
  // So few entries are used that a search seldom takes a second step.
  static constexpr size_t kEntriesAKey = 4;

  struct Entry {
    uint32_t hash = 0;
    uint32_t place = 0;  // Of a slot, which the key follows. 0 if unused.
  };
  static uint32_t Hash(std::span<const uint64_t> key) {
    constexpr uint64_t kMixer = 0x9E3779B97F4A7C15;
    uint64_t hash = 0;
    for (const uint64_t word : key) hash = (std::rotl(hash, 29) ^ word) * kMixer;
    return static_cast<uint32_t>((hash ^ hash >> 29) * kMixer >> 32);
  }
  void Insert(Entry entry);

  size_t word_limit_;
  ListStore store_;
  size_t mask_ = 15;
  std::vector<Entry> entries_ = std::vector<Entry>(mask_ + 1);
  size_t count_ = 0;
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
