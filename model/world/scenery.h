#pragma once

#include <cstdint>
#include <string_view>

#include "model/world/block.h"
#include "model/world/geometry.h"

// The guard of INERT-1: tells when the game would change a block, or make it
// act, by rules that are not modelled. It simulates nothing, so every simulator
// may share it.
//
// A simulator asks just before the block's own rule, if it has one, whenever a
// state with the matching kHeeds trait gets that callback or update; settling
// (SHAPE-5) and a paste's direct calls count as shape updates.

namespace redstep {

enum class Stimulus : uint8_t {
  kPlacement,  // SET-2 step 5, on every write.
  kNeighbourUpdate,
  kShapeUpdate,
  kRecheck,
};

// The world as it is now. Positions are in the simulator's own coordinates.
class Surroundings {
 public:
  virtual BlockState StateAt(Pos pos) const = 0;
  virtual Outline OutlineAt(Pos pos) const = 0;
  virtual bool IsPoweredAt(Pos pos) const = 0;  // POW-5.

 protected:
  ~Surroundings() = default;
};

struct SceneryResponse {
  // What the game would do, such as "would fall". Unless it is empty, the run
  // stops.
  std::string_view action;
  // If above 0, schedule a tick for the block air at this position, with this
  // delay and priority 0. When such a tick runs, ask again with kRecheck about
  // whatever state is there.
  int recheck_delay = 0;
};

// `from` is the side that a shape update comes from.
SceneryResponse RespondAsScenery(const Surroundings& world, Pos pos, BlockState state,
                                 Stimulus stimulus, Dir from = Dir::kDown);

}  // namespace redstep
