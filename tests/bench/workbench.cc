#include "tests/bench/workbench.h"

#include <algorithm>
#include <utility>

#include "model/world/block_text.h"

namespace redstep {

void Workbench::Put(Pos pos, std::string_view state) { blocks_[pos] = State(state); }

void Workbench::PutOnStone(Pos pos, std::string_view state) {
  Put(pos + Dir::kDown, "stone");
  Put(pos, state);
}

void Workbench::AddLever(Pos pos) {
  PutOnStone(pos, "lever[face=floor]");
  levers_.push_back(pos);
  lever_states_.push_back(false);
}

void Workbench::AddLamp(Pos pos) {
  Put(pos, "redstone_lamp");
  lamps_.push_back(pos);
}

Bits Workbench::DrawBits(int count, int odds) {
  Bits bits(count);
  for (auto&& bit : bits) bit = Draw(odds) == 0;
  return bits;
}

void Workbench::Drive(const Bits& wanted, int ticks) {
  for (size_t lever = 0; lever < levers_.size(); ++lever) {
    if (wanted[lever] != lever_states_[lever]) steps_.emplace_back(Edit{levers_[lever], UseEdit{}});
  }
  lever_states_ = wanted;
  steps_.emplace_back(Wait{ticks});
}

void Workbench::Claim(const Bits& lamps) {
  if (!checked_) return;
  const BlockState lamp = State("redstone_lamp");
  Expect expect;
  for (size_t index = 0; index < lamps_.size(); ++index) {
    expect.blocks.push_back({lamps_[index], {{lamp.With(Property::kLit, lamps[index])}}});
  }
  std::ranges::sort(expect.blocks, {}, &ExpectedBlock::pos);
  steps_.emplace_back(std::move(expect));
}

Case Workbench::Finish() const {
  Case workload = {.steps = steps_};
  for (const auto& [pos, state] : blocks_) workload.world.blocks.push_back({pos, state});
  return workload;
}

absl::StatusOr<Case> Settled(Case workload, Simulator& simulator) {
  // Longer than a torch stays burnt out (TORCH-4).
  constexpr int kWait = 200;
  constexpr int kMostWaits = 1000;
  simulator.Load({.start = Start::kStructure, .world = workload.world}, Plan::kUnknown);
  for (int wait = 0; wait < kMostWaits && simulator.stop() == nullptr; ++wait) {
    simulator.Tick(kWait);
    // A torch whose wake-up was dropped needs an update (TORCH-5).
    for (const Cell& cell : workload.world.blocks) {
      if (cell.state.Is(Family::kTorch) || cell.state.Is(Family::kWallTorch)) {
        simulator.Apply({cell.pos, UpdateEdit{}});
      }
    }
    Snapshot world = simulator.TakeSnapshot();
    if (!world.activity.pending.empty() || !world.activity.torch_history.empty()) continue;
    if (world.blocks.size() != workload.world.blocks.size()) {
      return absl::InternalError("a block fell off the circuit");
    }
    workload.world = std::move(world);
    return workload;
  }
  return absl::InternalError("the circuit does not come to rest");
}

}  // namespace redstep
