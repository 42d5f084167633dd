#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "engine/compiled/link.h"

// What a compiled block does when it is notified and when it ticks, as tables,
// so that the machine never branches on a block's kind.

namespace redstep::engine::REDSTEP_BUILD::compiled {

enum class Kind : uint8_t {
  kOnGrid,  // The grid runs its rules.
  kRepeater,
  kCompare,
  kSubtract,
  kTorch,
  kLamp,
  kFollower,  // Shows whether it is powered, and does nothing else.
  kObserver,
  kButton,
  kLever,
};
inline constexpr int kKindCount = static_cast<int>(Kind::kLever) + 1;

constexpr bool IsComparator(Kind kind) { return kind == Kind::kCompare || kind == Kind::kSubtract; }

// The parts of a block's behaviour that only an edit can change.
struct Setting {
  Kind kind = Kind::kOnGrid;
  uint8_t delay = 0;         // A repeater's, in game ticks.
  bool feeds_diode = false;  // DIODE-7.
  bool watched = false;      // An observer faces this lamp or follower.
};

// `bookings` of a repeater or observer that has just turned on and has yet to
// book its turning off (REP-3, OBS-2).
inline constexpr int kOwesBooking = 3;
// `wanted` of a locked repeater.
inline constexpr int kWantsToHold = 1;

struct Status {
  Setting setting;
  uint8_t output = 0;    // 0 or 15, but for a comparator.
  uint8_t bookings = 0;  // Scheduled ticks, pending or about to run: at most one of each.
  uint8_t wanted = 0;    // The output that its inputs call for.
};

// A Status in 16 bits: the first key of its row, plus `wanted`.
using Key = uint16_t;
// `wanted` between the two links of one notification.
inline constexpr int kUndecided = 16;
inline constexpr int kKeysARow = kUndecided + 1;

// A node keeps both, so that neither a link nor a tick has to work one out.
struct alignas(4) KeyAndRow {
  static constexpr KeyAndRow Of(Key key) { return {key, static_cast<Key>(key - key % kKeysARow)}; }

  Key key = 0;
  Key row = 0;
};

constexpr Key WithWanted(Key key, int wanted) { return KeyAndRow::Of(key).row + wanted; }

// The queue of a delay and a priority from -3 to 0, relative to the present tick.
constexpr int QueueOf(int delay, int priority) { return 4 * delay + priority + 3; }

inline constexpr uint32_t kQueues = 64;

// What a notification does to a node.
struct alignas(8) LinkRule {
  // Where the tables cannot tell what is booked.
  enum Care : uint8_t {
    kNone = 0,
    kBooksIfAboutToRun = 1,  // SCHED-4.
    kChangeIsWatched = 2,
  };

  KeyAndRow state;
  uint8_t queue = 0;  // In which it books; 0 for none.
  uint8_t books = 0;  // 1 if it does.
  Care care = kNone;
};

// Which list a tick sends. A comparator's is `from << 4 | to`.
enum Variant : uint8_t { kUnchanged, kRise, kFall, kRiseAndBook };

struct TickRule {
  // The change of output; both 0 if there is none.
  constexpr int from() const { return static_cast<int>((shift >> 32) / Link::kFrom); }
  constexpr int to() const { return static_cast<int>((shift >> 32) % Link::kFrom / Link::kTo); }
  static constexpr uint64_t ShiftOf(int from, int to) {
    return std::bit_cast<uint64_t>(Link{}.Shifted(from, to));
  }

  uint64_t shift = 0;  // What that change adds to the bits of each link.
  KeyAndRow state;
  uint8_t variant = kUnchanged;
  uint8_t output = 0;
};

// The output that two input levels call for.
int Wanted(Kind kind, int rear, int side);

class Automaton {
 public:
  static const Automaton& Get();

  Key Encode(const Status& status) const;
  Status Decode(Key key) const {
    Status status = rows_[key / kKeysARow];
    status.wanted = key % kKeysARow;
    return status;
  }
  // The one key with which a torch goes out.
  Key extinguishing_key() const { return extinguishing_key_; }
  Kind KindOf(Key key) const { return rows_[key / kKeysARow].setting.kind; }

  // Wanted(...) is at this index plus ZerosOf(inputs) in wanted().
  static constexpr uint8_t ReadingOf(Kind kind) {
    const auto reading = std::ranges::find(kReadings, kind) - kReadings.begin();
    return static_cast<uint8_t>(reading % kReadings.size() * kMostZeros);
  }
  const uint8_t* wanted() const { return wanted_.data(); }
  // Both are by key.
  const LinkRule* link_rules() const { return link_rules_.data(); }
  const TickRule* tick_rules() const { return tick_rules_.data(); }

 private:
  static constexpr int kSettings = kKindCount * 16;
  static constexpr int kMostKeys = 400 * kKeysARow;
  static constexpr int kMostZeros = 64;
  // All other kinds read their inputs as a repeater that is not locked.
  static constexpr std::array<Kind, 4> kReadings = {Kind::kRepeater, Kind::kCompare,
                                                    Kind::kSubtract, Kind::kTorch};

  Automaton();
  void AddRows(const Setting& setting);
  LinkRule WorkOutLink(Status status) const;
  TickRule WorkOutTick(Status status) const;

  std::array<uint8_t, kMostZeros * kReadings.size() * kMostZeros> wanted_{};
  std::array<LinkRule, kMostKeys> link_rules_{};
  std::array<TickRule, kMostKeys> tick_rules_{};
  Key extinguishing_key_ = 0;
  int row_count_ = 0;
  std::array<uint16_t, kSettings> first_rows_{};
  std::array<Status, kMostKeys / kKeysARow> rows_{};
};

// Whether the block agrees with its inputs or has booked a tick. Only such a
// block is compiled: it ignores every notification that brings no change.
bool IsConsistent(const Status& status);

// The queues in which a notification can make the block, or its watchers, book
// a tick: bit QueueOf(delay, priority).
uint64_t QueuesOf(const Setting& setting);

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
