#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/compiled/machine.h"
#include "engine/compiled/netlist.h"
#include "engine/compiled/planner.h"
#include "engine/grid/grid.h"
#include "engine/grid/seam.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// The compiled tier, joined to a grid. Whatever the machine cannot run is an
// excursion: the grid runs it by the rules, is shown each compiled block that it
// reads, and releases those around any change of structure. Afterwards the tier
// takes back the state of all that was shown.
class Tier final : public Seam {
 public:
  // Not under the experimental controller, nor while the grid holds ticks or
  // torch records of a kind that only a case's start or SCHED-6 can make.
  static bool CanJoin(Grid& grid);
  // Takes over the grid's ticks and torch records, and adopts blocks as they run.
  Tier(Grid& grid, const Limits& limits);
  Tier(const Tier&) = delete;
  Tier& operator=(const Tier&) = delete;
  ~Tier() { grid_.SetSeam(nullptr); }

  // Adopts and plans all that can be.
  void CompileAll();
  // Renumbers the nodes, which otherwise takes a long run.
  void Renumber();
  // Leaves the whole state to the grid. Only destruction may follow.
  void HandOver();

  enum class Health : uint8_t {
    kGood,
    kRunListFull,  // The grid must run the next tick (SCHED-6).
    kCluttered,    // Edits have left much garbage: a new tier would be smaller.
    kIdle,         // The grid does most of the work, and the seam slows it.
  };
  // Runs until `time`, a stop, or the end of a tick with other health than kGood.
  void RunUntil(int64_t time);
  void Apply(const Edit& edit) {
    if (!std::holds_alternative<UseEdit>(edit.action)) return ApplyOnGrid(edit);
    const KnownLever& known = KnownAt(edit.pos);
    if (known.version == netlist_.version() && known.pos == edit.pos) {
      machine_.QueueUse(known.node);
    } else if (!UseCompiled(edit.pos)) {
      ApplyOnGrid(edit);
    }
  }
  Health health() const { return health_; }
  int64_t now() const { return machine_.now(); }
  int64_t compiled_ticks() const { return machine_.compiled_ticks(); }

  // Makes the grid's blocks true, at a cost in proportion to what has run.
  void Show();
  // Fills in the parts that the tier keeps.
  void Describe(Activity& activity);

  void Touch(CellId cell) override;
  void BeforeStore(CellId cell, const StateInfo& old_info, const StateInfo& new_info) override;
  void Schedule(CellId cell, Block block, int delay, int priority) override;
  bool IsPending(CellId cell, Block block) override;
  bool IsAboutToRun(CellId cell, Block block) override;
  void AddTorchRecord(CellId cell) override;
  int CountTorchRecords(CellId cell) override;

 private:
  // A planned lever, as of this Netlist::version.
  struct KnownLever {
    Pos pos;
    NodeId node = kNoNode;
    uint64_t version = 0;
  };

  KnownLever& KnownAt(Pos pos) {
    return known_levers_[(pos.x * 0x9E3779B1U + pos.y * 0x85EBCA77U + pos.z * 0xC2B2AE3DU) >> 22];
  }
  bool UseCompiled(Pos pos);
  bool PressButton(NodeId id);
  void ApplyOnGrid(const Edit& edit);
  void RunGridEntry();
  void FinishTickOnGrid();
  template <typename Work>
  void Excursion(Work&& work);
  void TakeBackTouched();
  void FollowSource(NodeId id);
  void NoteGridRun(NodeId id);
  void CheckHealth();
  void ShowWhatItFeeds(NodeId source);

  Grid& grid_;
  const Limits limits_;
  Netlist netlist_{grid_, limits_};
  Planner planner_{netlist_, limits_};
  Machine machine_{netlist_, planner_, limits_, grid_.now()};

  bool grid_is_running_ = false;
  bool grid_has_work_ = true;  // For phases 4 to 6.
  std::vector<CellId> touched_;
  std::array<KnownLever, 1024> known_levers_;
  std::vector<Agenda::Entry> entries_;

  Health health_ = Health::kGood;
  int64_t grid_work_ = 0;  // Since `compiled_before_` was noted.
  int64_t compiled_before_ = 0;
  size_t cells_at_start_;
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
