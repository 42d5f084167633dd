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
  Pause Resume() { return RunUntil(now()); }

  // Uses of compiled levers wait, to run as one batch before anything else happens.
  void QueueUse(NodeId lever) {
    run_list_[run_size_++] = lever;
    if (run_size_ - cursor_ == limits_.batch) RunUses();
  }
  void FlushUses() {
    if (run_size_ != cursor_) RunUses();
  }

  // Bundles form by themselves too, as the run gets longer.
  void Bundle();
  void Unbundle();
  // The nodes for which an entry or a run stands.
  std::span<const NodeId> MembersOf(const NodeId& id) const { return bundler_.MembersOf(id); }
  // Renumbers the nodes at once, as a long run would. layout.cc.
  void ReverseLayout();

  void Book(NodeId id, int delay, int priority);
  bool IsAboutToRun(NodeId id);

  // Between batches. Brings the torch ledger and runs() up to date.
  void ReadLog();
  void RecordOutage(NodeId torch, TorchLedger::Page page);

  // The nodes that have run since ForgetRuns; null if there were too many to list.
  std::vector<NodeId>* runs() { return listing_runs_ ? &runs_ : nullptr; }
  void ForgetRuns();

 private:
  static constexpr uint32_t kUsualList = 2 * kShortList;
  // The log has one for each entry of the run list that has run: the node's key before its
  // tick, under the low bits of the time.
  using Run = uint32_t;
  static constexpr Run RunOf(Key key, int64_t time) { return static_cast<Run>(time) << 16 | key; }
  static constexpr Key KeyOf(Run run) { return static_cast<Key>(run); }
  int64_t TimeOf(Run run) const { return now() - static_cast<uint16_t>(now() - (run >> 16)); }

  // A torch goes out at most twice in this time.
  static constexpr int kChorePeriod = 8;

  void DoChores(int64_t next);
  void ClearLog();
  template <typename Instructions>
  void RecordOutages();
  void RestartSerials();
  void RunUses();
  void LimitRuns();
  void MakeRoomForLinks(size_t count);
  [[gnu::always_inline]] inline void RecordOutageAt(NodeId torch, TorchLedger::Page page,
                                                    int64_t time);
  bool ClearOfBurnout(NodeId torch);

  // batch.cc.
  template <typename Instructions, bool kIsLarge>
  Pause RunTicks(int64_t time);
  template <typename Instructions, bool kIsLarge>
  bool RunBatches();
  template <typename Instructions, bool kIsLarge>
  void EvaluateUsualLists(uint32_t end);
  template <typename Instructions>
  uint32_t CopyUsualList(ListSlot slot, const TickRule* rule, Link* to);
  [[gnu::noinline]] bool EvaluateOne(bool is_first);
  template <typename Instructions, bool kIsLarge>
  uint32_t DeliverUsualLinks(uint32_t first, uint32_t end);
  template <typename Instructions, bool kIsLarge>
  void DeliverLinks(uint32_t first, const uint32_t& end);
  template <typename Instructions>
  uint32_t DeliverAndCheckOrder(uint32_t check);
  bool SetAside(NodeId id);

  // bundling.cc.
  void SplitAround(NodeId id);
  void SplitChosen();
  bool WouldOverfill(int64_t time);

  // care.cc.
  void DeliverWithCare(Link link, uint32_t index);
  void Notify(NodeId id, uint32_t index);
  bool KeepsItsCourse(uint32_t place, uint8_t wanted);
  void UndoFrom(uint32_t place);
  void PutInOrder(uint32_t check, Agenda::Booking* first);

  // layout.cc.
  void TendLayout();
  void LayOut();
  void NoteFirstRuns(std::span<const NodeId> runs);

  Netlist& netlist_;
  Planner& planner_;
  const Limits limits_;
  const Automaton& automaton_ = Automaton::Get();
  Agenda agenda_;
  Bundler bundler_{netlist_, planner_};
  int64_t next_chores_;
  const InstructionSet instructions_;
  bool is_large_ = false;
  int64_t compiled_ticks_ = 0;
  uint32_t serial_ = 0;  // That of the batch's first link.

  // Each game tick appends to it, and it is cleared with the log.
  std::vector<NodeId> run_list_;
  std::vector<Run> log_;
  uint32_t log_read_ = 0;
  uint32_t run_size_ = 0;
  uint32_t cursor_ = 0;           // The first entry that has not been evaluated.
  std::vector<uint32_t> places_;  // By node: its place in the run list of `placed_at_`.
  int64_t placed_at_ = -1;
  uint32_t first_placed_ = 0;

  std::vector<Link> links_;
  uint32_t link_count_ = 0;
  std::vector<NodeId> recalled_;

  std::vector<NodeId> runs_;
  bool listing_runs_ = true;

  int64_t next_bundling_;       // In compiled ticks.
  int64_t splitting_work_ = 0;  // In entries, since bundles were formed.

  int64_t next_layout_ = 0;  // In compiled ticks.
  bool profiling_ = false;
  std::vector<NodeId> first_runs_;
  std::vector<uint8_t> has_run_;
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
