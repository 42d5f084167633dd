#include "harness/engines.h"

#include <string_view>

#include "absl/strings/str_format.h"
#include "engine/engine.h"
#include "harness/protocol/remote_engine.h"
#include "model/rules/model.h"

namespace redstep {

absl::StatusOr<std::unique_ptr<Simulator>> MakeSimulator(const std::string& name) {
  constexpr std::string_view kFaulty = "faulty:";
  if (name == "fast") return MakeEngine();
  if (name == "model") return MakeModel();
  if (IsExternal(name)) return MakeRemoteEngine(name.substr(name.find(':') + 1));
  if (name.starts_with(kFaulty)) {
    const std::string fault = name.substr(kFaulty.size());
    if (std::unique_ptr<Simulator> engine = MakeFaultyEngine(fault)) return engine;
    return absl::InvalidArgumentError(
        absl::StrFormat("there is no seeded fault \"%s\"; `redstep faults` lists them", fault));
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "there is no engine \"%s\"; use fast, model, faulty:NAME or exec:COMMAND", name));
}

}  // namespace redstep
