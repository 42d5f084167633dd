#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "model/world/case.h"
#include "model/world/simulator.h"

namespace redstep {

// Levers or lamps, in the order they were added; as a number, lowest bit first.
using Bits = std::vector<bool>;

// Where a workload is built: first its blocks, then the steps that work it.
class Workbench {
 public:
  // With `checked`, the claims become `expect` steps.
  explicit Workbench(bool checked) : checked_(checked) {}

  void Put(Pos pos, std::string_view state);
  // These stand on a stone of their own.
  void PutOnStone(Pos pos, std::string_view state);
  void PutWire(Pos pos) { PutOnStone(pos, "redstone_wire"); }
  void AddLever(Pos pos);
  void AddLamp(Pos pos);

  // The same on every run and machine.
  int Draw(int bound) { return static_cast<int>(random_() % bound); }
  // Each is set with a chance of one in `odds`.
  Bits DrawBits(int count, int odds = 2);

  // Flips the levers that differ from `wanted`, and waits.
  void Drive(const Bits& wanted, int ticks);
  // What the lamps now show, by what the circuit is meant to compute.
  void Claim(const Bits& lamps);

  // The case, with the blocks as they were put.
  Case Finish() const;

 private:
  bool checked_;
  std::mt19937_64 random_{1};
  std::map<Pos, BlockState> blocks_;
  std::vector<Pos> levers_;
  Bits lever_states_;
  std::vector<Pos> lamps_;
  Steps steps_;
};

// Pastes the blocks and lets them come to rest, so that the case can start `as-is`.
absl::StatusOr<Case> Settled(Case workload, Simulator& simulator);

}  // namespace redstep
