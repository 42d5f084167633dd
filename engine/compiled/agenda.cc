#include "engine/compiled/agenda.h"

#include <algorithm>
#include <tuple>

namespace redstep::engine::REDSTEP_BUILD::compiled {
namespace {

bool RunsLater(const Agenda::Entry& a, const Agenda::Entry& b) {
  return std::tie(a.due, a.priority, a.serial) > std::tie(b.due, b.priority, b.serial);
}

}  // namespace

void Agenda::Grow(size_t nodes) {
  // An odd number of cache lines, so that the queues' heads share no cache set.
  const size_t capacity = (((nodes + nodes / 2) / kBlock + 2) | 1) * kBlock;
  // Left untouched, so that only the used part of each queue takes memory.
  auto storage = std::make_unique_for_overwrite<NodeId[]>(2 * kQueues * capacity);
  for (int queue = 0; queue < kQueues; ++queue) {
    NodeId* const head = &storage[queue * capacity];
    const size_t count = tails_[queue] - heads_[queue];
    if (count > 0) {
      std::copy_n(heads_[queue], count, head);
      std::copy_n(heads_[queue] + serial_offset(), count, head + kQueues * capacity);
    }
    heads_[queue] = head;
    tails_[queue] = head + count;
  }
  storage_ = std::move(storage);
  capacity_ = capacity;
}

void Agenda::Book(const Entry& entry) {
  if (entry.due - now_ <= kLongestQueued) return Append(entry);
  distant_.push_back(entry);
  std::ranges::push_heap(distant_, RunsLater);
}

void Agenda::AdmitDistant() {
  while (NextAdmission() <= now_) {
    std::ranges::pop_heap(distant_, RunsLater);
    Append(distant_.back());
    distant_.pop_back();
  }
}

void Agenda::List(std::vector<Entry>& entries) const {
  entries.clear();
  for (int64_t due = now_ + 1; due <= now_ + kLongestQueued; ++due) {
    for (int priority = -3; priority <= 0; ++priority) {
      const unsigned queue = TailIndex(due, QueueOf(0, priority));
      for (const NodeId* entry = heads_[queue]; entry != tails_[queue]; ++entry) {
        entries.push_back({due, priority, entry[serial_offset()], *entry});
      }
    }
  }
  const auto first_distant = entries.insert(entries.end(), distant_.begin(), distant_.end());
  std::sort(first_distant, entries.end(),
            [](const Entry& a, const Entry& b) { return RunsLater(b, a); });
}

std::vector<Agenda::Entry> Agenda::TakeAll() {
  std::vector<Entry> entries;
  List(entries);
  std::ranges::stable_sort(entries, {}, &Entry::serial);
  tails_ = heads_;
  distant_.clear();
  return entries;
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
