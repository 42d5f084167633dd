#include "engine/compiled/agenda.h"

#include <algorithm>
#include <utility>

namespace redstep::engine::REDSTEP_BUILD::compiled {

void Agenda::Reserve(size_t nodes) {
  if (bookings_.size() >= nodes + kSlack) return;
  const size_t count = size();
  bookings_.resize(nodes + nodes / 2 + kSlack);
  end_ = bookings_.data() + count;
}

Agenda::Booking Agenda::BookingOf(const Entry& entry) const {
  const int64_t delay = entry.due - now_;
  if (delay > kLongestListed) return kLongestListed * kOneTick;
  return entry.node * kQueues + QueueOf(static_cast<int>(delay), entry.priority);
}

void Agenda::Book(const Entry& entry) {
  if (entry.due - now_ > kLongestListed) parked_.push_back(entry);
  Append(BookingOf(entry));
  busy_until_[entry.due & 1] = std::max(busy_until_[entry.due & 1], entry.due);
}

void Agenda::RenewParked() {
  auto entry = parked_.begin();
  for (Booking* booking = bookings_.data(); entry != parked_.end(); ++booking) {
    if (*booking / kQueues == kNoNode) *booking = BookingOf(*entry++);
  }
  std::erase_if(parked_, [&](const Entry& parked) { return parked.due - now_ <= kLongestListed; });
}

void Agenda::ListAsBooked(std::vector<Entry>& entries) const {
  entries.clear();
  auto parked = parked_.begin();
  for (const Booking booking : std::span(bookings_).first(size())) {
    const NodeId node = booking / kQueues;
    const int priority = static_cast<int>(booking % kOneTick) - 3;
    entries.push_back(node == kNoNode ? *parked++ : Entry{DueOf(booking), priority, node});
  }
}

void Agenda::List(std::vector<Entry>& entries) const {
  ListAsBooked(entries);
  std::ranges::stable_sort(entries, {},
                           [](const Entry& entry) { return std::pair(entry.due, entry.priority); });
}

std::vector<Agenda::Entry> Agenda::TakeAll() {
  std::vector<Entry> entries;
  ListAsBooked(entries);
  end_ = bookings_.data();
  parked_.clear();
  return entries;
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
