#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace CLI {
class App;
}  // namespace CLI

namespace redstep {

// As `diff` has it. A command returns bad input as a status, which exits 2.
enum class Exit : uint8_t { kAgree = 0, kDiffer = 1, kBadInput = 2 };

class Command;

// Declares a command's arguments. It keeps CLI11, which is slow to compile, in
// one source file. A name without dashes is positional, and a value's content
// beforehand is its default.
class Arguments {
 public:
  explicit Arguments(CLI::App& app) : app_(app) {}

  void Flag(const std::string& name, bool& value, const std::string& help);
  void Required(const std::string& name, std::string& value, const std::string& help);
  void Required(const std::string& name, std::vector<std::string>& values, const std::string& help);
  void Text(const std::string& name, std::string& value, const std::string& help);
  // An option that may be repeated, or the remaining positionals (those after "--" too).
  void Texts(const std::string& name, std::vector<std::string>& values, const std::string& help);
  void Choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
              const std::string& help);
  void Number(const std::string& name, std::optional<int64_t>& value, int64_t least, int64_t most,
              const std::string& help);
  // Any 64-bit number. Other text, such as a commit hash, is hashed.
  void Seed(const std::string& name, std::optional<uint64_t>& value, const std::string& help);
  // "90", "60s", "10m", "1h30m".
  void Seconds(const std::string& name, std::optional<double>& value, const std::string& help);
  void Subcommand(const std::string& name, const std::string& summary,
                  std::unique_ptr<Command> command);

 private:
  CLI::App& app_;
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void Declare(Arguments& arguments) = 0;
  // `json` is the --json flag that every command has. A command with
  // subcommands is never run itself.
  virtual absl::StatusOr<Exit> Run(bool json) = 0;
};

// Parses the command line, runs the subcommand of `root` that it names, and
// returns the exit status.
int RunCommandLine(Command& root, int argc, const char* const* argv);

}  // namespace redstep
