#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "generators/random.h"
#include "model/world/capabilities.h"
#include "model/world/case.h"

namespace redstep {

enum class Strategy : uint8_t {
  kSwarm,       // Circuits that do something, each from a random subset of features.
  kUniform,     // Uniformly random blocks and edits: the baseline of the fault benchmark.
  kExhaustive,  // Every tiny circuit in turn, smallest first. The seed plays no part.
};

struct GeneratorOptions {
  // No case goes beyond them. Narrow `controllers` to choose the controllers.
  Capabilities capabilities;
  Strategy strategy = Strategy::kSwarm;
};

class Palette;

// Makes valid cases (EDIT-6). It keeps no state, so a case is a plain function
// of the arguments. Copies are cheap.
class Generator {
 public:
  // Fails if the capabilities leave nothing to build with.
  static absl::StatusOr<Generator> Create(const GeneratorOptions& options = {});

  Strategy strategy() const { return strategy_; }
  // How many cases there are, if they come to an end. Indices past it wrap round.
  std::optional<uint64_t> CaseCount() const;
  Case Generate(uint64_t seed, uint64_t index) const;

  // These stay inside the capabilities if their arguments do.
  Case Mutate(const Case& parent, Random& random) const;
  Case Splice(const Case& first, const Case& second, Random& random) const;

 private:
  friend class Explorer;
  Generator(Strategy strategy, std::shared_ptr<const Palette> palette);

  Strategy strategy_;
  std::shared_ptr<const Palette> palette_;
};

}  // namespace redstep
