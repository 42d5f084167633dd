#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "engine/grid/grid.h"

namespace redstep::engine::REDSTEP_BUILD {

// Recorded switches, under the experimental controller. What follows when a diode
// or torch changes its output is recorded once and then replayed: the wires that
// are written, and the updates that can have an effect, which still run by their
// rules. docs/engine-grid.md says why that is exact.
class Recorder {
 public:
  explicit Recorder(Grid& grid) : grid_(grid), cells_(grid.cells()) {}
  void Reset();

  // The updater is idle, and `rule` would give the source at `cell` this word and
  // send its updates. Has the same effect.
  template <typename Rule>
  [[gnu::always_inline]] void Switch(CellId cell, CellWord word, Rule rule) {
    if (grid_.experimental() && Replay(cell, word)) return;
    rule();
    if (recording_) EndRecording();
  }
  // Starts to load what the first few of these ticks will need.
  void Prefetch(std::span<const ScheduledTick> coming) const;

  // After a change, other than of a level or a switch, at a cell marked kNearWire.
  void Forget() {
    if (!sites_.empty()) Clear();
  }

  bool recording() const { return recording_; }
  // While recording: what the rule does.
  void NoteWire(CellId cell);
  void NoteUpdate(CellId cell);
  void NoteShapeUpdate(CellId cell, const StateInfo& neighbour, BlockState result);

 private:
  // Any other `what` is the word to give a wire.
  enum Call : CellWord { kCheckLock, kRepeater, kComparator, kTorch, kLamp, kObserver };
  struct Action {
    CellId cell;
    CellWord what;
  };
  struct Recording {
    uint64_t key = 0;
    uint32_t first = 0;  // In actions_. The checks of locks come first.
    uint32_t size = 0;
  };
  // A source that has switched.
  struct alignas(64) Site {
    std::array<Recording, 2> latest;  // By whether it turned on.
    // The other sources of the networks that it feeds.
    absl::InlinedVector<CellId, 4> rivals;
    uint16_t recordings = 0;
    uint16_t wait = 0;  // Switches to leave to the rule.
    uint8_t failures = 0;
    bool prepared = false;
    // For a torch: whether it has wire straight above or below that the draw turns.
    bool first_draw_counts = false;
    bool second_draw_counts = false;
  };
  // All the wires that offers join (EXP-6).
  struct Network {
    std::vector<CellId> feeders;
    std::vector<CellId> stale;  // Those that were not at their target (WIRE-10).
  };

  // Returns false if the rule must run, in which case a recording may have begun.
  bool Replay(CellId cell, CellWord word);
  void Perform(std::span<const Action> actions);
  uint64_t KeyOf(const Site& site, CellWord old_word, CellWord word, RandomSource& random);
  bool IsLockStale(CellId repeater);

  uint32_t AddSite(CellId cell);
  bool Prepare(CellId cell, Site& site);
  uint32_t NetworkAt(CellId wire);
  bool IsSteady(Network& network);
  void BeginRecording(CellId cell, uint64_t key, RandomSource after);
  void EndRecording();
  static void BackOff(Site& site);
  bool IsRedundant(CellId cell) const;
  bool Covers(CellId cell, const StateInfo& info);
  bool IsLampPassive(CellId lamp);
  void Clear();

  Grid& grid_;
  Cells& cells_;
  CellMap<uint32_t> site_at_;  // These two hold 1 + an index.
  CellMap<uint32_t> network_at_;
  std::vector<Site> sites_;
  std::vector<Network> networks_;
  std::vector<Action> actions_;
  absl::flat_hash_map<std::pair<CellId, uint64_t>, Recording> recordings_;
  absl::flat_hash_map<uint64_t, uint32_t> key_prefixes_;
  int64_t work_ = 0;        // Spent on all of the above.
  int64_t resumes_at_ = 0;  // In scheduled ticks.

  // The recording in progress.
  bool recording_ = false;
  bool spoilt_ = false;
  CellId source_ = 0;
  uint64_t key_ = 0;
  RandomSource random_after_;
  std::vector<Action> locks_;
  std::vector<Action> noted_;
};

}  // namespace redstep::engine::REDSTEP_BUILD
