// When the machine forms bundles, and how it splits them in mid-tick.

#include <algorithm>
#include <utility>

#include "engine/compiled/machine.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// They are formed afresh now and then: splits wear them away, and order proofs allow more.
void Machine::Bundle() {
  Unbundle();
  ReadLog();
  bundler_.Form(agenda_);
  splitting_work_ = 0;
  const size_t cost = limits_.bundling_ticks_a_node * netlist_.node_count();
  next_bundling_ = limits_.bundling_growth * compiled_ticks_ + static_cast<int64_t>(cost) + 1;
}

void Machine::Unbundle() {
  if (!bundler_.formed()) return;
  bundler_.ChooseAll();
  SplitChosen();
}

void Machine::SplitAround(NodeId id) {
  if (!bundler_.Choose(id)) return;
  // Each split passes over every entry, so too many would cost more than the run.
  constexpr int64_t kTicksAnEntry = 8;
  splitting_work_ += static_cast<int64_t>(agenda_.size() + run_size_ - cursor_);
  const auto nodes = static_cast<int64_t>(netlist_.node_count());
  if (splitting_work_ > compiled_ticks_ / kTicksAnEntry + kTicksAnEntry * nodes)
    bundler_.ChooseAll();
  SplitChosen();
}

void Machine::SplitChosen() {
  ReadLog();
  const auto successors = [&](const NodeId& id) {
    return bundler_.IsChosen(id) ? bundler_.MembersOf(id) : std::span(&id, 1);
  };
  for (const Agenda::Entry& entry : agenda_.TakeAll()) {
    for (const NodeId id : successors(entry.node)) agenda_.Book({entry.due, entry.priority, id});
  }
  recalled_.assign(run_list_.begin() + cursor_, run_list_.begin() + run_size_);
  run_size_ = cursor_;
  for (const NodeId& entry : recalled_) {
    for (const NodeId id : successors(entry)) run_list_[run_size_++] = id;
  }
  compiled_ticks_ += static_cast<int64_t>(run_size_ - cursor_ - recalled_.size());
  placed_at_ = -1;
  bundler_.Separate(runs_);  // They may have run since they were last shown.
  LimitRuns();
}

// SCHED-6 counts followers too.
bool Machine::WouldOverfill(int64_t time) {
  if (agenda_.size() + bundler_.follower_count() <= limits_.run_list) return false;
  size_t due = 0;
  agenda_.ForEachDue(time, [&](NodeId id) { due += bundler_.MembersOf(id).size(); });
  return due > limits_.run_list;
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
