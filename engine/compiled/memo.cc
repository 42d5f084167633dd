#include "engine/compiled/memo.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace redstep::engine::REDSTEP_BUILD::compiled {

void Memo::Prepare(size_t nodes) {
  if (!shortcuts_.empty()) return;
  shortcuts_.resize(std::min<size_t>(word_limit_ / 16,
                                     std::clamp<size_t>(std::bit_ceil(8 * nodes), 1024, 32'768)));
  shortcut_shift_ = 64 - std::countr_zero(shortcuts_.size());
}

uint32_t Memo::Hash(std::span<const uint64_t> key) {
  uint64_t hash = 0;
  for (const uint64_t word : key) hash = (std::rotl(hash, 29) ^ word) * kMixer;
  return static_cast<uint32_t>((hash ^ hash >> 29) * kMixer >> 32);
}

ListSlot Memo::Find(std::span<const uint64_t> key) const {
  const uint32_t hash = Hash(key);
  const size_t mask = entries_.size() - 1;
  for (size_t index = hash & mask; entries_[index].place != 0; index = (index + 1) & mask) {
    if (entries_[index].hash != hash) continue;
    const uint32_t* const record = store_.words() + entries_[index].place;
    // A key's first word names its driver, and so fixes its length.
    const auto same = [&](size_t word) {
      return std::memcmp(record + 1 + 2 * word, &key[word], 8) == 0;
    };
    size_t word = 0;
    while (word < key.size() && same(word)) ++word;
    if (word == key.size()) return record[0];
  }
  return 0;
}

void Memo::Renumber(std::span<const NodeId> numbers) {
  for (const Entry entry : entries_) {
    if (entry.place != 0) store_.Renumber(store_[entry.place], numbers);
  }
}

void Memo::Insert(Entry entry) {
  const size_t mask = entries_.size() - 1;
  size_t index = entry.hash & mask;
  while (entries_[index].place != 0) index = (index + 1) & mask;
  entries_[index] = entry;
}

ListSlot Memo::Add(std::span<const uint64_t> key, std::span<const Link> links) {
  if (store_.size() > word_limit_) {
    store_.Clear();
    std::ranges::fill(entries_, Entry{});
    std::ranges::fill(shortcuts_, Shortcut{});
    count_ = 0;
  }
  if (++count_ > entries_.size() / 2) {
    for (const Entry entry : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
      if (entry.place != 0) Insert(entry);
    }
  }
  const uint32_t place = store_.Allocate(1);
  store_.AppendBytes(std::as_bytes(key));
  const ListSlot slot = store_.AddList(links);
  store_[place] = slot;
  Insert({Hash(key), place});
  return slot;
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
