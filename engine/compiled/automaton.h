#pragma once

#include <array>
#include <cstdint>

#include "engine/faults/fault.h"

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

// A Status in 16 bits, with `wanted` in the lowest four.
using Key = uint16_t;
inline constexpr Key kWantedBits = 15;

// The queue of a delay and a priority from -3 to 0, relative to the present tick.
constexpr int QueueOf(int delay, int priority) { return 4 * delay + priority + 3; }

inline constexpr int kQueueShift = 26;

// A node's new key, and the queue in which it books; 0 for none.
class LinkRule {
 public:
  // In place of a queue: the tables cannot tell, because the block may be about
  // to run (SCHED-4) or its change is watched.
  static constexpr uint32_t kNeedsCare = 63;

  LinkRule() = default;
  LinkRule(Key key, uint32_t queue) : bits_(queue << kQueueShift | key) {}

  Key key() const { return static_cast<Key>(bits_); }
  uint32_t shifted_queue() const { return bits_ & ~0U << kQueueShift; }
  bool needs_care() const { return bits_ >= kNeedsCare << kQueueShift; }

 private:
  uint32_t bits_ = 0;
};

// Which list a tick sends. A comparator's is `from << 4 | to`.
enum Variant : uint8_t { kUnchanged, kRise, kFall, kRiseAndBook };

struct TickRule {
  Key key;
  uint8_t variant;
  uint8_t output;
  uint8_t extinguishes;  // 1 if a torch goes out.
  uint8_t unused;
  // The change of output; both 0 if there is none.
  uint8_t from;
  uint8_t to;
};

class Automaton {
 public:
  static const Automaton& Get();

  Key Encode(const Status& status) const;
  Status Decode(Key key) const {
    Status status = rows_[key >> 4];
    status.wanted = key & kWantedBits;
    return status;
  }
  Kind KindOf(Key key) const { return rows_[key >> 4].setting.kind; }

  // The output that two input levels call for is at this index plus
  // `(15 - rear) << 4 | (15 - side)` in wanted().
  static constexpr uint16_t ReadingOf(Kind kind) { return static_cast<int>(kind) << 8; }
  const uint8_t* wanted() const { return wanted_.data(); }
  // By key; and from kSilentRules on, the rules that leave a key as it is.
  static constexpr unsigned kSilentRules = 8192;
  const LinkRule* link_rules() const { return link_rules_.data(); }
  const TickRule* tick_rules() const { return tick_rules_.data(); }

 private:
  static constexpr int kSettings = kKindCount * 16;
  static constexpr int kMostRows = 400;

  Automaton();
  void AddRows(const Setting& setting);
  LinkRule WorkOutLink(Status status) const;
  TickRule WorkOutTick(Status status) const;

  int row_count_ = 0;
  std::array<uint16_t, kSettings> first_rows_{};
  std::array<Status, kMostRows> rows_{};
  std::array<uint8_t, kKindCount << 8> wanted_{};
  std::array<LinkRule, kSilentRules + kMostRows * 16> link_rules_{};
  std::array<TickRule, kMostRows * 16> tick_rules_{};
};

// Whether the block agrees with its inputs or has booked a tick. Only such a
// block is compiled: it ignores every notification that brings no change.
bool IsConsistent(const Status& status);

// The queues in which a notification can make the block, or its watchers, book
// a tick: bit QueueOf(delay, priority).
uint64_t QueuesOf(const Setting& setting);

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
