#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "engine/compiled/automaton.h"
#include "engine/compiled/processor.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// The scheduled ticks of both tiers, as one list in the order of booking. So a
// link books by appending, whatever its delay and priority, and each game tick
// sifts out what is due. Priorities go up to 0, and nothing is overdue.
class Agenda {
 public:
  static constexpr int64_t kNever = std::numeric_limits<int64_t>::max();
  // Sifting reads and writes this far past the end of a list.
  static constexpr size_t kSlack = 32;

  struct Entry {
    int64_t due;
    int priority;
    NodeId node;
  };

  // A node times kQueues, plus a QueueOf(...).
  using Booking = uint32_t;

  // A longer delay is parked: a booking of kNoNode keeps its place in the list.
  // RenewParked must be called before so many ticks have passed.
  static constexpr int kLongestListed = 15;

  explicit Agenda(int64_t now) : now_(now) {}

  int64_t now() const { return now_; }
  size_t size() const { return end_ - bookings_.data(); }
  // Makes room for a booking of each of this many nodes.
  void Reserve(size_t nodes);

  void Book(const Entry& entry);
  // Links append their bookings themselves, after this.
  void ExpectLinks() {
    busy_until_[now_ & 1] = std::max(busy_until_[now_ & 1], now_ + kSlowestLink);
  }
  void Append(Booking booking) { *end_++ = booking; }
  Booking* end() { return end_; }
  void SetEnd(Booking* end) { end_ = end; }

  // The next time, up to `limit`, at which something can be due.
  int64_t NextStop(int64_t limit) const {
    if (size() == 0) return limit;
    return std::min(limit, now_ + (busy_until_[(now_ + 1) & 1] > now_ ? 1 : 2));
  }
  // Moves on to NextStop, and the entries due then to `run_list`. Returns how many.
  template <typename Instructions>
  uint32_t AdvanceTo(int64_t time, NodeId* run_list) {
    const Booking elapsed = static_cast<Booking>(time - now_) * kOneTick;
    now_ = time;
    using Sieve = typename Instructions::Sieve;
    Booking* const first = bookings_.data();
    NodeId* due = run_list;
    const auto sift = [&](const auto& for_each_part) {
#pragma GCC unroll 4
      for (Booking queue = 0; queue < kOneTick; ++queue) {
        for_each_part([&](const Sieve& sieve) { due = sieve.TakeNodes(queue, due); });
      }
      Booking* kept = first;
      for_each_part([&](const Sieve& sieve) { kept = sieve.TakeFrom(kOneTick, kept); });
      end_ = kept;
    };
    const size_t count = size();
    if (count <= Sieve::kSize) [[likely]] {
      const Sieve whole(first, count, elapsed);
      sift([&](const auto& take) { take(whole); });
    } else {
      sift([&](const auto& take) {
        for (size_t done = 0; done < count; done += Sieve::kSize) {
          take(Sieve(first + done, std::min(count - done, Sieve::kSize), elapsed));
        }
      });
    }
    return static_cast<uint32_t>(due - run_list);
  }
  void RenewParked();
  template <typename Visit>
  void ForEachDue(int64_t time, Visit&& visit) const {
    for (const Booking booking : std::span(bookings_).first(size())) {
      if (DueOf(booking) == time) visit(booking / kQueues);
    }
  }

  // Overwrites `entries` with all that are pending, in running order.
  void List(std::vector<Entry>& entries) const;
  // Removes them all, and returns them in the order of booking.
  std::vector<Entry> TakeAll();

 private:
  static constexpr Booking kOneTick = QueueOf(1, -3);
  static constexpr int kSlowestLink = 8;

  int64_t DueOf(Booking booking) const { return now_ + booking % kQueues / kOneTick; }
  Booking BookingOf(const Entry& entry) const;
  void ListAsBooked(std::vector<Entry>& entries) const;

  int64_t now_;
  std::vector<Booking, HugePageAllocator<Booking>> bookings_;
  Booking* end_ = nullptr;
  std::vector<Entry> parked_;
  // For even and odd times: nothing later is due. Most circuits keep to one kind.
  std::array<int64_t, 2> busy_until_{};
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
