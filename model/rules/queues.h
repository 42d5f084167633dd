#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "model/rules/trace.h"
#include "model/world/snapshot.h"

// What a world remembers from one moment to a later one.

namespace redstep::rules {

// SCHED-1.
struct ScheduledTick {
  Pos pos;
  Block block;
  int64_t due = 0;
  int priority = 0;
  CauseId cause = kNoCause;
  int64_t sequence = 0;
};

class Scheduler {
 public:
  static constexpr size_t kRunListLimit = 65'536;

  explicit Scheduler(Pos origin) : origin_(origin) {}

  void Add(ScheduledTick tick);  // SCHED-2.

  // SCHED-4.
  bool IsPending(Pos pos, Block block) const { return pending_keys_.contains({pos, block}); }
  bool IsAboutToRun(Pos pos, Block block) const { return run_list_keys_.contains({pos, block}); }

  // SCHED-3.
  void CollectDue(int64_t now);
  std::optional<ScheduledTick> TakeNext();

  std::vector<PendingTick> Pending(int64_t now) const;

 private:
  struct RunsEarlier {
    bool operator()(const ScheduledTick& a, const ScheduledTick& b) const {
      return std::tie(a.due, a.priority, a.sequence) < std::tie(b.due, b.priority, b.sequence);
    }
  };

  std::vector<ScheduledTick> MergedByColumn(const std::vector<ScheduledTick>& due) const;

  Pos origin_;
  int64_t next_sequence_ = 0;
  std::set<ScheduledTick, RunsEarlier> pending_;
  std::set<std::pair<Pos, Block>> pending_keys_;
  std::deque<ScheduledTick> run_list_;
  std::set<std::pair<Pos, Block>> run_list_keys_;
};

struct QueuedEvent {
  BlockEvent event;
  CauseId cause = kNoCause;
};

// EVENT-1.
class EventQueue {
 public:
  bool Holds(const BlockEvent& event) const { return keys_.contains(KeyOf(event)); }
  void Add(const QueuedEvent& queued);
  std::optional<QueuedEvent> TakeNext();

  std::vector<BlockEvent> Queued() const;

 private:
  using Key = std::tuple<Pos, Block, int, int>;
  static Key KeyOf(const BlockEvent& event) {
    return {event.pos, event.block, event.type, event.data};
  }

  std::deque<QueuedEvent> queue_;
  std::set<Key> keys_;
};

// TORCH-4.
class TorchHistory {
 public:
  void Add(Pos pos, int64_t time);
  void DropExpired(int64_t now);
  int CountAt(Pos pos) const { return static_cast<int>(positions_.count(pos)); }

  std::vector<TorchRecord> Records(int64_t now) const;

 private:
  std::multimap<int64_t, Pos> by_time_;
  std::multiset<Pos> positions_;
};

}  // namespace redstep::rules
