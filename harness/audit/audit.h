#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "model/world/case.h"
#include "model/world/simulator.h"
#include "model/world/transform.h"

// Does a machine still work somewhere else, facing another way, or under the
// experimental controller?

namespace redstep {

enum class Factor : uint8_t { kLocation, kFacing, kController };
inline constexpr std::array<Factor, 3> kFactors = {Factor::kLocation, Factor::kFacing,
                                                   Factor::kController};
std::string_view Name(Factor factor);

// One way to build and run a case.
struct Setting {
  Pos origin;
  Transform transform;
  Controller controller = Controller::kDefault;
  uint64_t seed = 0;
};

// Names what the factor varies: "origin 1,0,0", "mirrored and turned 90° clockwise".
std::string ToString(const Setting& setting, Factor factor);

// Other origins for the case, at its own height. Its blocks' update orders
// (DEF-3) are all that tells them apart: the first 255 give the build every
// other value of the hash's two nibbles that count, nearest first, and the
// rest give one wire after another the orders that only a carry brings out.
std::vector<Pos> OtherOrigins(const Case& test_case, int count);

// How a run under another setting departs from the case as it is given.
// Positions and states are mapped back.
struct Departure {
  Setting setting;
  int64_t tick = 0;  // The first after which they differ; 0 is the start.
  Pos pos;
  std::string usual;  // The block there, or why the run stopped.
  std::string other;
  bool ends_alike = false;
};

struct FactorAudit {
  Factor factor = Factor::kLocation;
  int tried = 0;
  int differing = 0;
  int ending_differently = 0;
  // The first that ends differently, or else the first that differs.
  std::optional<Departure> example;
  // Turning a build also moves its blocks. Set if every turned run that differs
  // goes exactly as some run at another origin does.
  bool explained_by_location = false;

  bool depends() const { return differing > 0 && !explained_by_location; }
};

struct AuditOptions {
  int origins = 511;
  int seeds = 64;
};

struct Audit {
  Setting usual;
  int64_t changes = 0;  // Of watched blocks, as the case is given.
  std::array<FactorAudit, kFactors.size()> factors;
};

// Compares the block states in `watch` after each tick, and at the end. It is
// an error if the case stops as it is given, or if the engine fails.
absl::StatusOr<Audit> RunAudit(Case test_case, Simulator& simulator, const AuditOptions& options);

}  // namespace redstep
