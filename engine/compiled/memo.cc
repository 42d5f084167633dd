#include "engine/compiled/memo.h"

#include <algorithm>
#include <utility>

namespace redstep::engine::REDSTEP_BUILD::compiled {

void Memo::Renumber(std::span<const NodeId> numbers) {
  for (const Entry entry : entries_) {
    if (entry.place != 0) store_.Renumber(store_[entry.place], numbers);
  }
}

void Memo::Insert(Entry entry) {
  size_t index = entry.hash & mask_;
  while (entries_[index].place != 0) index = (index + 1) & mask_;
  entries_[index] = entry;
}

ListSlot Memo::Add(std::span<const uint64_t> key, std::span<const Link> links) {
  if (store_.size() > word_limit_) {
    store_.Clear();
    std::ranges::fill(entries_, Entry{});
    count_ = 0;
  }
  if (++count_ > entries_.size() / kEntriesAKey) {
    mask_ = 2 * mask_ + 1;
    for (const Entry entry : std::exchange(entries_, std::vector<Entry>(mask_ + 1))) {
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
