#include <iostream>

#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/engines.h"
#include "harness/protocol/server.h"

namespace redstep {
namespace {

class ServeCommand : public Command {
 public:
  void Declare(Arguments& arguments) override { DeclareEngine(arguments, engine_); }

  absl::StatusOr<Exit> Run(bool /*json*/) override {
    const auto simulator = MakeSimulator(engine_);
    if (!simulator.ok()) return simulator.status();
    std::ios::sync_with_stdio(false);
    if (absl::Status status = Serve(**simulator, std::cin, std::cout); !status.ok()) return status;
    return Exit::kAgree;
  }

 private:
  std::string engine_ = "fast";
};

}  // namespace

std::unique_ptr<Command> MakeServeCommand() { return std::make_unique<ServeCommand>(); }

}  // namespace redstep
