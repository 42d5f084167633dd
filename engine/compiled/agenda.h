#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <vector>

#include "engine/compiled/node.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// The scheduled ticks of both tiers, in the game's order: one queue for each
// due time and priority. Priorities go up to 0, and nothing is overdue.
class Agenda {
 public:
  static constexpr int kQueues = 64;
  // Longer delays wait in a heap, and join their queue before any shorter one can.
  static constexpr int kLongestQueued = 8;
  static constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

  struct Entry {
    int64_t due;
    int priority;
    uint32_t serial;  // The order of booking. Only SCHED-6 compares it between queues.
    NodeId node;
  };

  explicit Agenda(int64_t now) : now_(now) {}

  int64_t now() const { return now_; }
  void AdvanceTime() { ++now_; }

  // Makes every queue long enough for this many nodes.
  void Reserve(size_t nodes) {
    if (nodes + kBlock > capacity_) Grow(nodes);
  }

  void Book(const Entry& entry);

  // What a link books: a node, with a QueueOf(...) from kQueueShift on; 0 there for nothing.
  using Booking = uint32_t;
  static constexpr Booking kNodeMask = (1U << kQueueShift) - 1;
  // Books these in order. The array has room for 2 kBlock more.
  void Deal(const Booking* bookings, size_t count, uint32_t first_serial);
  // The same, if HasWideVectors. `queues` has a bit for each that can occur.
  void DealWide(const Booking* bookings, size_t count, uint32_t first_serial, uint64_t queues);

  // When AdmitDistant must next be called, at the start of that tick.
  int64_t NextAdmission() const {
    return distant_.empty() ? kNever : distant_.front().due - kLongestQueued;
  }
  void AdmitDistant();

  size_t CountDue(int64_t time) const {
    const unsigned first = TailIndex(time, 0);
    size_t count = 0;
    for (unsigned queue = first; queue < first + 4; ++queue) count += tails_[queue] - heads_[queue];
    return count;
  }
  template <typename Visit>
  void ForEachDue(int64_t time, Visit&& visit) const {
    const unsigned first = TailIndex(time, 0);
    for (unsigned queue = first; queue < first + 4; ++queue) {
      std::for_each(heads_[queue], tails_[queue], visit);
    }
  }
  // Moves the entries of the present tick to `run_list`, which has room for
  // kBlock more than there are.
  void TakeDue(NodeId* run_list) {
    const unsigned first = TailIndex(now_, 0);
    for (unsigned queue = first; queue < first + 4; ++queue) {
      // Most queues are short, and a copy of fixed size has no branch to mispredict.
      const size_t count = tails_[queue] - heads_[queue];
      std::memcpy(run_list, heads_[queue], kBlock * sizeof(NodeId));
      if (count > kBlock) std::memcpy(run_list, heads_[queue], count * sizeof(NodeId));
      run_list += count;
      tails_[queue] = heads_[queue];
    }
  }
  static constexpr size_t kBlock = 16;

  // Between batches: overwrites `entries` with all that are pending, in running order.
  void List(std::vector<Entry>& entries) const;
  // Between batches: removes them all, and returns them in the order of booking.
  std::vector<Entry> TakeAll();

 private:
  static unsigned TailIndex(int64_t now, unsigned queue) {
    return (static_cast<unsigned>(now) * 4 + queue) % kQueues;
  }
  // From a queue's node to its serial number.
  size_t serial_offset() const { return kQueues * capacity_; }
  void Grow(size_t nodes);
  void Append(const Entry& entry) {
    NodeId*& tail = tails_[TailIndex(entry.due, QueueOf(0, entry.priority))];
    tail[serial_offset()] = entry.serial;
    *tail++ = entry.node;
  }

  int64_t now_;
  size_t capacity_ = 0;
  std::unique_ptr<NodeId[]> storage_;
  std::array<NodeId*, kQueues> heads_{};
  std::array<NodeId*, kQueues> tails_{};
  std::vector<Entry> distant_;
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
