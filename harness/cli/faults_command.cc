#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "engine/engine.h"
#include "harness/cli/command.h"
#include "harness/json_lines.h"

namespace redstep {
namespace {

class FaultsCommand : public Command {
 public:
  void Declare(Arguments& /*arguments*/) override {}

  absl::StatusOr<Exit> Run(bool json) override {
    for (const std::string_view name : FaultNames()) {
      if (json) {
        PrintJsonLine({{"name", name}, {"description", FaultDescription(name)}});
      } else {
        absl::PrintF("%s\n", name);
      }
    }
    return Exit::kAgree;
  }
};

}  // namespace

std::unique_ptr<Command> MakeFaultsCommand() { return std::make_unique<FaultsCommand>(); }

}  // namespace redstep
