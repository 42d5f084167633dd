#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "harness/campaign/worker.h"
#include "model/world/packing.h"
#include "model/world/simulator.h"
#include "oracles/judge.h"

namespace redstep {

class Tracer;

// The two sides of a comparison and its terms. The factories run in workers.
struct Contest {
  using Factory = std::function<absl::StatusOr<std::unique_ptr<Simulator>>()>;

  Factory reference;  // If empty, the model.
  Factory subject;
  JudgeOptions options;
  // If set, it tells why a case is to be skipped.
  using Screen = std::optional<std::string> (*)(const Case&);
  Screen screen = nullptr;
  bool subject_is_external = false;
};

// The two sides, alive in a worker. Every call to them shows on its heartbeat.
class Contestants {
 public:
  // The tracer, if any, hears the model, whether or not that is the reference.
  static absl::StatusOr<Contestants> Create(const Contest& contest, Heartbeat& heartbeat,
                                            Tracer* tracer = nullptr);
  Contestants(Contestants&&) noexcept;
  ~Contestants();

  Verdict Judge(const Case& test_case, const JudgeOptions& options);
  Case WithAnswer(const Case& test_case, const Finding& finding);

  // Wall seconds so far in loading, editing and ticking, as against looking.
  double simulating_seconds() const;

 private:
  class Watched;
  Contestants();

  std::unique_ptr<Watched> reference_;
  std::unique_ptr<Watched> subject_;
  std::unique_ptr<Simulator> traced_model_;  // Only if the reference is not the model.
  Contest::Screen screen_ = nullptr;
};

// The crash or hang that a worker died of while it judged this case.
Finding FindingOf(const Death& death, const Case& test_case);

// clang-format off
template <> inline constexpr int kFieldCount<Verdict> = 5;
template <> inline constexpr int kFieldCount<Finding> = 4;
template <> inline constexpr int kFieldCount<Difference> = 6;
template <> inline constexpr int kFieldCount<Stop> = 5;
template <> inline constexpr int kFieldCount<JudgeOptions> = 5;
// clang-format on

}  // namespace redstep
