#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "harness/cli/command.h"
#include "model/world/case.h"

namespace redstep {

// The arguments that name a build and say what is done to it: the file, --use and --ticks.
class Script {
 public:
  // A build without steps, or one that is used after its last, runs on for so long.
  static constexpr int64_t kTicksToRunOn = 100;

  void Declare(Arguments& arguments);
  absl::StatusOr<Case> Open() const;
  // An error if writing there would overwrite the build.
  absl::Status CheckOutput(const std::string& output) const;
  const std::string& path() const { return path_; }

 private:
  std::string path_;
  std::vector<std::string> uses_;
  std::optional<int64_t> ticks_;
};

// An error begins with the option's name.
absl::StatusOr<Pos> ParsePosOption(const std::string& option, const std::string& text);

}  // namespace redstep
