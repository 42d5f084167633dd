#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "model/world/capabilities.h"
#include "model/world/case.h"
#include "model/world/snapshot.h"
#include "model/world/step.h"

namespace redstep {

// Why a run cannot go on.
struct Stop {
  enum class Kind : uint8_t {
    kUnmodelled,  // The game would do something that the rules leave out (INERT-1).
    kGameCrash,   // EXP-10.
    kDeclined,    // The engine cannot run this case: it is skipped.
    kEngineCrash,
    kEngineHang,
  };
  Kind kind = Kind::kUnmodelled;
  Pos pos;  // Local.
  Block block;
  int64_t tick = 0;
  std::string reason;  // For kUnmodelled it follows the block's name: "would fall".
};

// Such as "sand at 1,2,3 would fall in tick 7, which is not modelled".
std::string ToString(const Stop& stop);

// How the caller will drive a case once it is loaded. A simulator may ignore
// this; one behind a pipe uses it to run the whole case in one round trip.
enum class Plan : uint8_t {
  kUnknown,
  // TakeSnapshot; then the case's steps in order, with TakeChanges after each
  // edit, each hint and each Tick(ticks_per_step); then TakeSnapshot.
  kWatchEveryMoment,
  // The case's steps in order, each wait in one call; then TakeSnapshot.
  kWatchEnd,
};

// Since the last Load.
struct Statistics {
  int64_t scheduled_ticks = 0;
  int64_t compiled_ticks = 0;  // Those of them that ran on a compiled tier.
};

// One implementation of the game's rules. One object runs many cases in turn.
// Looking at it never changes what it does next.
class Simulator {
 public:
  virtual ~Simulator() = default;

  virtual Capabilities capabilities() const { return {}; }

  // Drops the world and builds the start of a valid case (EDIT-6). It runs no
  // step. To restore a saved state, load Resumed(...).
  virtual void Load(const Case& test_case, Plan plan) = 0;
  virtual void Apply(const Edit& edit) = 0;
  virtual void Tick(int64_t ticks) = 0;
  virtual void Advise(Hint /*hint*/) {}

  // Null while the run can go on. After a stop, steps do nothing and the state
  // means nothing until the next Load.
  virtual const Stop* stop() const = 0;

  virtual Snapshot TakeSnapshot() = 0;
  // Overwrites `changes` with what changed since the last call of this or of
  // TakeSnapshot. The first look after a Load is a TakeSnapshot, so until then
  // there is nothing to log.
  virtual void TakeChanges(Changes& changes) = 0;

  virtual Statistics statistics() const { return {}; }
};

// Runs the edits, waits and hints without looking, until a stop.
void RunSteps(Simulator& simulator, const Steps& steps);

}  // namespace redstep
