#include <memory>

#include "harness/cli/command.h"

namespace redstep {

// Each is defined in its own <name>_command.cc.
std::unique_ptr<Command> MakeFuzzCommand();
std::unique_ptr<Command> MakeReplayCommand();
std::unique_ptr<Command> MakeShrinkCommand();
std::unique_ptr<Command> MakeCorpusCommand();
std::unique_ptr<Command> MakeRunCommand();
std::unique_ptr<Command> MakeReportCommand();
std::unique_ptr<Command> MakeAuditCommand();
std::unique_ptr<Command> MakeBenchCommand();
std::unique_ptr<Command> MakeConvertCommand();
std::unique_ptr<Command> MakeFaultsCommand();
std::unique_ptr<Command> MakeServeCommand();

namespace {

class Program : public Command {
 public:
  void Declare(Arguments& arguments) override {
    arguments.Subcommand("fuzz", "Generate cases, compare both sides, shrink and save what differs",
                         MakeFuzzCommand());
    arguments.Subcommand("replay",
                         "Run cases on both sides in lockstep, and check what they expect",
                         MakeReplayCommand());
    arguments.Subcommand("shrink", "Minimise a failing case", MakeShrinkCommand());
    arguments.Subcommand("corpus", "List, merge or minimise folders of cases", MakeCorpusCommand());
    arguments.Subcommand("run", "Simulate a case or schematic and show what happens",
                         MakeRunCommand());
    arguments.Subcommand("report", "Write a page that shows both sides of a case, tick by tick",
                         MakeReportCommand());
    arguments.Subcommand("audit",
                         "Tell whether a build depends on its location, facing or controller",
                         MakeAuditCommand());
    arguments.Subcommand("bench", "Time cases on one engine", MakeBenchCommand());
    arguments.Subcommand("convert", "Convert between cases, schematics, commands and Flint tests",
                         MakeConvertCommand());
    arguments.Subcommand("faults", "List the seeded faults", MakeFaultsCommand());
    arguments.Subcommand("serve", "Speak the engine protocol on standard input and output",
                         MakeServeCommand());
  }
  absl::StatusOr<Exit> Run(bool /*json*/) override { return Exit::kBadInput; }
};

}  // namespace
}  // namespace redstep

int main(int argc, char** argv) {
  redstep::Program program;
  return redstep::RunCommandLine(program, argc, argv);
}
