#pragma once

#include <cstdint>
#include <vector>

#include "engine/compiled/agenda.h"
#include "engine/compiled/bundler.h"
#include "engine/compiled/netlist.h"
#include "engine/compiled/planner.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// Runs phase 2 of the game tick on the nodes, in batches. It evaluates some due
// nodes and joins their lists, then delivers the links in one flat loop, so no
// branch depends on a block's kind, its list's length or whether it books.
//
// That is exact unless a link reaches a node that was evaluated ahead of its
// turn. Then the node is evaluated again, and if it would act otherwise, the
// rest of the batch is undone.
class Machine {
 public:
  Machine(Netlist& netlist, Planner& planner, const Limits& limits, int64_t now);

  Agenda& agenda() { return agenda_; }
  int64_t now() const { return agenda_.now(); }
  int64_t compiled_ticks() const { return compiled_ticks_; }
  // After nodes have been made.
  void MakeRoom();

  enum class Pause : uint8_t {
    kNone,
    kGridEntry,    // In a tick: call TakeGridEntry, run that, then Resume.
    kRunListFull,  // Before a tick that would meet SCHED-6.
  };
  Pause RunUntil(int64_t time);
  NodeId TakeGridEntry();
  Pause Resume();

  // Uses of compiled levers wait, to run as one batch before anything else happens.
  void QueueUse(NodeId lever) {
    run_list_[run_size_++] = lever;
    if (run_size_ == limits_.batch) RunUses();
  }
  void FlushUses() {
    if (run_size_ > 0) RunUses();
  }

  // Bundles form by themselves when the machine has run undisturbed for long enough.
  void Bundle();
  // Before anything but the machine looks at a node or the agenda. False if there were none.
  bool Unbundle();
  // Renumbers the nodes at once, as a long run would. layout.cc.
  void ReverseLayout();

  void Book(NodeId id, int delay, int priority);
  bool IsAboutToRun(NodeId id);

  // Brings the torch ledger up to date.
  void CountOutages();
  void RecordOutage(NodeId torch, TorchLedger::Page page);

  // The nodes that have run since ForgetRuns; null if there were too many to list.
  std::vector<NodeId>* runs() { return listing_runs_ ? &runs_ : nullptr; }
  void ForgetRuns();

 private:
  using Outage = uint64_t;  // The time, above a torch that went out.
  static constexpr uint32_t kUsualList = 2 * kShortList;
  // A torch goes out at most twice in this time.
  static constexpr int kChorePeriod = 8;

  void DoChores();
  void RestartSerials();
  bool IsOverfull(size_t due);
  int64_t BundlingCost() const;
  void TendLayout();  // These three: layout.cc.
  void LayOut();
  void NoteFirstRuns();
  void RunUses();
  [[gnu::always_inline]] inline bool RunBatches();
  [[gnu::always_inline]] inline void PrefetchLists(uint32_t end);
  [[gnu::always_inline]] inline void PrefetchListeners();
  void MakeRoomForLinks(size_t count);
  [[gnu::always_inline]] inline void RecordOutageAt(NodeId torch, TorchLedger::Page page,
                                                    int64_t time);
  void EndRunList();
  [[gnu::noinline]] void EvaluateUsualLists(uint32_t end);
  bool EvaluateOne(bool is_first);
  bool ClearOfBurnout(NodeId torch);
  [[gnu::noinline]] uint32_t DeliverUsualLinks(uint32_t first);
  uint32_t DeliverWithCare(uint32_t index);
  void Deliver(Link link, uint32_t index);
  void CheckOrder(uint32_t index);
  void Notify(NodeId id, uint32_t index);
  bool KeepsItsCourse(NodeId id, uint8_t wanted);
  void UndoFrom(NodeId id);

  Netlist& netlist_;
  Planner& planner_;
  const Limits limits_;
  const Automaton& automaton_ = Automaton::Get();
  Agenda agenda_;
  Bundler bundler_{netlist_, planner_, agenda_};
  int64_t next_chores_;
  const bool wide_;
  int64_t compiled_ticks_ = 0;
  uint32_t serial_ = 0;  // That of the batch's first link.

  std::vector<NodeId> run_list_;
  uint32_t run_size_ = 0;
  uint32_t cursor_ = 0;           // The first entry that has not been evaluated.
  std::vector<uint32_t> places_;  // By node: its place in the run list of `placed_at_`.
  int64_t placed_at_ = -1;

  std::vector<Link> links_;
  uint32_t link_count_ = 0;
  uint32_t dealt_ = 0;  // The bookings before this are in their queues.
  std::vector<NodeId> recalled_;
  std::vector<Agenda::Booking, HugePageAllocator<Agenda::Booking>> bookings_;  // One a link.

  std::vector<Outage> outages_;  // Not yet in the ledger.
  uint32_t outage_count_ = 0;

  std::vector<NodeId> runs_;
  bool listing_runs_ = true;

  int64_t next_bundling_;  // These two are in compiled ticks.
  int64_t bundled_at_ = 0;
  int64_t bundling_patience_ = 1;  // In BundlingCost.

  int64_t next_layout_ = 0;  // In compiled ticks.
  bool profiling_ = false;
  std::vector<NodeId> first_runs_;
  std::vector<uint8_t> has_run_;
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
