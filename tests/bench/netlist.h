#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tests/bench/workbench.h"

namespace redstep {

// Logic gates, laid out as a ribbon. Signals run east on parallel tracks of
// wire and repeaters. Each gate in turn is a wire that crosses under them, fed
// by a torch on every track that it reads.
class Netlist {
 public:
  using Signal = int;

  Signal Lever() { return Add({Kind::kLever}); }
  void Lamp(Signal signal) { Add({Kind::kLamp, {signal}}); }
  Signal Nand(std::vector<Signal> inputs) { return Add({Kind::kNand, std::move(inputs)}); }
  Signal Not(Signal input) { return Nand({input}); }
  // With `bus`, the result is ORed onto that signal, of which this must be the last use.
  Signal And(std::vector<Signal> inputs, std::optional<Signal> bus = std::nullopt) {
    return Add({Kind::kAnd, std::move(inputs), bus});
  }
  // A locking repeater, which follows the inverse of `data` while all of `enables` are on. Its
  // last use must come before the next latch.
  Signal InvertingLatch(Signal data, std::vector<Signal> enables);

  // Returns the most game ticks that the lamps take to follow the levers.
  int LayOut(Workbench& bench) const;

 private:
  enum class Kind : uint8_t { kLever, kLamp, kNand, kAnd, kLatch };
  struct Gate {
    Kind kind;
    std::vector<Signal> inputs;
    std::optional<Signal> continues;  // The signal whose track it takes over.
    std::optional<int> track;         // Where it must be.
  };
  class Ribbon;

  Signal Add(Gate gate);

  std::vector<Gate> gates_;
  std::vector<Signal> last_use_;
};

}  // namespace redstep
