#include "engine/compiled/automaton.h"

#include <algorithm>

namespace redstep::engine::REDSTEP_BUILD::compiled {
namespace {

constexpr int kBookingValues = 4;

int IndexOf(const Setting& setting) {
  return static_cast<int>(setting.kind) * 16 + setting.delay +
         (setting.feeds_diode || setting.watched ? 1 : 0);
}

// REP-2, CMP-4, TORCH-3, LAMP-1 and OBS-1.
int QueueFor(const Setting& setting, bool on) {
  switch (setting.kind) {
    case Kind::kRepeater:
      return QueueOf(setting.delay, setting.feeds_diode ? -3 : on ? -2 : -1);
    case Kind::kLamp:
      return QueueOf(4, 0);
    default:
      return QueueOf(2, setting.feeds_diode ? -1 : 0);
  }
}

}  // namespace

int Wanted(Kind kind, int rear, int side) {
  switch (kind) {
    case Kind::kRepeater:
      return side > 0 ? kWantsToHold : rear > 0 ? 15 : 0;
    case Kind::kCompare:
      return side > rear ? 0 : rear;
    case Kind::kSubtract:
      return std::max(rear - side, 0);
    case Kind::kTorch:
      return rear > 0 ? 0 : 15;
    default:
      return rear > 0 ? 15 : 0;
  }
}

const Automaton& Automaton::Get() {
  static const Automaton kAutomaton;
  return kAutomaton;
}

Automaton::Automaton() {
  for (const Kind kind :
       {Kind::kOnGrid, Kind::kTorch, Kind::kObserver, Kind::kButton, Kind::kLever}) {
    AddRows({.kind = kind});
  }
  for (const bool flag : {false, true}) {
    for (const uint8_t delay : {2, 4, 6, 8}) {
      AddRows({.kind = Kind::kRepeater, .delay = delay, .feeds_diode = flag});
    }
    AddRows({.kind = Kind::kCompare, .feeds_diode = flag});
    AddRows({.kind = Kind::kSubtract, .feeds_diode = flag});
    AddRows({.kind = Kind::kLamp, .watched = flag});
    AddRows({.kind = Kind::kFollower, .watched = flag});
  }
  extinguishing_key_ = Encode({.setting = {.kind = Kind::kTorch}, .output = 15, .bookings = 1});
  for (int key = 0; key < row_count_ * kKeysARow; ++key) {
    const Status status = Decode(key);
    link_rules_[key] = WorkOutLink(status);
    if (status.wanted == kUndecided) continue;
    tick_rules_[key] = WorkOutTick(status);
  }
  for (int side = 0; side < kMostZeros; ++side) {
    for (const Kind kind : kReadings) {
      uint8_t* const by_rear = &wanted_[side << 8 | ReadingOf(kind)];
      by_rear[0] = kUndecided;
      for (int rear = 1; rear < kMostZeros; rear += 4) {
        const int wanted = Wanted(kind, LevelOfZeros(rear), LevelOfZeros(side));
        std::fill_n(by_rear + rear, std::min(4, kMostZeros - rear), wanted);
      }
    }
  }
}

void Automaton::AddRows(const Setting& setting) {
  first_rows_[IndexOf(setting)] = row_count_;
  for (uint8_t output = 0; output <= 15; output += IsComparator(setting.kind) ? 1 : 15) {
    for (uint8_t bookings = 0; bookings < kBookingValues; ++bookings) {
      rows_[row_count_++] = {.setting = setting, .output = output, .bookings = bookings};
    }
  }
}

Key Automaton::Encode(const Status& status) const {
  const int output = IsComparator(status.setting.kind) ? status.output : status.output > 0;
  const int row = first_rows_[IndexOf(status.setting)] + output * kBookingValues + status.bookings;
  return static_cast<Key>(row * kKeysARow + status.wanted);
}

LinkRule Automaton::WorkOutLink(Status status) const {
  const Setting& setting = status.setting;
  const bool on = status.output > 0;
  const auto rule = [&](LinkRule::Care care, uint8_t queue = 0) {
    return LinkRule{KeyAndRow::Of(Encode(status)), queue, queue != 0, care};
  };
  const auto stay = [&] { return rule(LinkRule::kNone); };
  const auto book = [&](int queue) {
    status.bookings = 1;
    return rule(LinkRule::kNone, queue);
  };
  const auto book_even_if_about_to_run = [&] {
    if (status.bookings == 0) return book(QueueFor(setting, on));
    return status.bookings == 1 ? rule(LinkRule::kBooksIfAboutToRun) : stay();
  };

  if (status.wanted == kUndecided) return stay();
  if (status.bookings == kOwesBooking) {
    return book(setting.kind == Kind::kRepeater ? QueueOf(setting.delay, -2) : QueueOf(2, 0));
  }
  switch (setting.kind) {
    case Kind::kObserver:
      return on ? stay() : book_even_if_about_to_run();
    case Kind::kLamp:
      if (on && status.wanted == 0) return book_even_if_about_to_run();
      [[fallthrough]];
    case Kind::kFollower:
      if (status.output == status.wanted) return stay();
      status.output = status.wanted;
      return setting.watched ? rule(LinkRule::kChangeIsWatched) : stay();
    default:
      return IsConsistent(status) ? stay() : book(QueueFor(setting, on));
  }
}

TickRule Automaton::WorkOutTick(Status status) const {
  const Kind kind = status.setting.kind;
  const uint8_t before = status.output;
  if (status.bookings > 0) --status.bookings;
  switch (kind) {
    case Kind::kRepeater:  // REP-3.
      if (status.wanted == kWantsToHold) break;
      status.output = before == 0 ? 15 : status.wanted;
      if (status.output != status.wanted) status.bookings = kOwesBooking;
      break;
    case Kind::kObserver:  // OBS-2.
      status.output = 15 - before;
      if (before == 0 && status.bookings == 0) status.bookings = kOwesBooking;
      break;
    case Kind::kButton:  // Its use runs as a tick too.
    case Kind::kLever:
      status.output = 15 - before;
      break;
    default:
      status.output = status.wanted;
  }

  TickRule rule = {.state = KeyAndRow::Of(Encode(status)), .output = status.output};
  if (status.output == before) return rule;
  rule.shift = TickRule::ShiftOf(before, status.output);
  if (IsComparator(kind)) {
    rule.variant = before << 4 | status.output;
  } else if (kind == Kind::kRepeater && status.bookings == kOwesBooking) {
    rule.variant = kRiseAndBook;
  } else {
    rule.variant = before == 0 ? kRise : kFall;
  }
  return rule;
}

bool IsConsistent(const Status& status) {
  const bool agrees = status.output == status.wanted;
  const bool booked = status.bookings > 0;
  switch (status.setting.kind) {
    case Kind::kRepeater:
      return agrees || booked || status.wanted == kWantsToHold;
    case Kind::kLamp:
      return agrees || (booked && status.output > 0);
    case Kind::kObserver:
      return booked || status.output == 0;
    case Kind::kFollower:
      return agrees;
    case Kind::kButton:
      return booked == (status.output > 0);
    case Kind::kLever:
      return !booked;
    default:
      return agrees || booked;
  }
}

uint64_t QueuesOf(const Setting& setting) {
  const auto bit = [](int queue) { return uint64_t{1} << queue; };
  const uint64_t watchers = setting.watched ? bit(QueueOf(2, 0)) : 0;
  if (setting.kind == Kind::kFollower) return watchers;
  return watchers | bit(QueueFor(setting, false)) | bit(QueueFor(setting, true));
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
