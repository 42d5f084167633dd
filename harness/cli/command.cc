#include "harness/cli/command.h"

#include <CLI/CLI.hpp>
#include <cstdio>
#include <functional>
#include <iostream>
#include <new>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "harness/digest.h"

namespace redstep {
namespace {

constexpr const char* kExitStatuses =
    "Exit status: 0 all agree; 1 something differs, crashed or hung; 2 bad input or usage.";

int Fail(const std::string& message) {
  std::fflush(stdout);
  absl::FPrintF(stderr, "redstep: %s\n", message);
  return static_cast<int>(Exit::kBadInput);
}

int RunCommand(Command& command, bool json) {
  const absl::StatusOr<Exit> exit = command.Run(json);
  if (!exit.ok()) return Fail(std::string(exit.status().message()));
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    return Fail("cannot write to standard output");
  return static_cast<int>(*exit);
}

// Adds an option whose text `store` converts, or rejects by returning false.
CLI::Option* AddConverted(CLI::App& app, const std::string& name, const std::string& help,
                          const std::string& accepted,
                          std::function<bool(const std::string&)> store) {
  return app.add_option_function<std::string>(
      name,
      [name, accepted, store = std::move(store)](const std::string& text) {
        if (!store(text))
          throw CLI::ValidationError(name, "cannot be \"" + text + "\"; use " + accepted);
      },
      help);
}

}  // namespace

void Arguments::Flag(const std::string& name, bool& value, const std::string& help) {
  app_.add_flag(name, value, help);
}

void Arguments::Required(const std::string& name, std::string& value, const std::string& help) {
  app_.add_option(name, value, help)->required();
}

void Arguments::Required(const std::string& name, std::vector<std::string>& values,
                         const std::string& help) {
  app_.add_option(name, values, help)->required();
}

void Arguments::Text(const std::string& name, std::string& value, const std::string& help) {
  app_.add_option(name, value, help)->capture_default_str();
}

void Arguments::Texts(const std::string& name, std::vector<std::string>& values,
                      const std::string& help) {
  CLI::Option* option = app_.add_option(name, values, help);
  // One value each time, so that an option never swallows a positional.
  if (name.starts_with('-')) option->allow_extra_args(false);
}

void Arguments::Choice(const std::string& name, std::string& value,
                       const std::vector<std::string>& choices, const std::string& help) {
  app_.add_option(name, value, help)
      ->transform(CLI::IsMember(choices, CLI::ignore_case))
      ->capture_default_str();
}

void Arguments::Number(const std::string& name, std::optional<int64_t>& value, int64_t least,
                       int64_t most, const std::string& help) {
  AddConverted(app_, name, help, absl::StrFormat("a whole number from %d to %d", least, most),
               [&value, least, most](const std::string& text) {
                 return absl::SimpleAtoi(text, &value.emplace()) && least <= *value &&
                        *value <= most;
               })
      ->type_name("N")
      ->default_str(value ? std::to_string(*value) : "");
}

void Arguments::Seed(const std::string& name, std::optional<uint64_t>& value,
                     const std::string& help) {
  AddConverted(app_, name, help, "a number or any other text", [&value](const std::string& text) {
    if (!absl::SimpleAtoi(text, &value.emplace())) value = Digest(text);
    return !text.empty();
  })->type_name("SEED");
}

void Arguments::Seconds(const std::string& name, std::optional<double>& value,
                        const std::string& help) {
  AddConverted(
      app_, name, help, "a time such as 60s, 10m or 1h30m",
      [&value](const std::string& text) {
        absl::Duration duration;
        if (!absl::ParseDuration(text, &duration) && !absl::ParseDuration(text + "s", &duration))
          return false;
        value = absl::ToDoubleSeconds(duration);
        return duration > absl::ZeroDuration() && duration < absl::InfiniteDuration();
      })
      ->type_name("TIME");
}

void Arguments::Subcommand(const std::string& name, const std::string& summary,
                           std::unique_ptr<Command> command) {
  app_.require_subcommand(0, 1);
  CLI::App* app = app_.add_subcommand(name, summary);
  Arguments arguments(*app);
  command->Declare(arguments);
  const CLI::Option* json =
      app->add_flag("--json")->description("Print JSON Lines on standard output");
  if (!app->get_subcommands({}).empty()) return;
  // CLI11 calls this once the whole command line has been accepted.
  app->callback([json, command = std::shared_ptr<Command>(std::move(command))] {
    throw CLI::RuntimeError(RunCommand(*command, json->count() > 0));
  });
}

int RunCommandLine(Command& root, int argc, const char* const* argv) {
  CLI::App app("Differential conformance harness for Minecraft Java 1.21.11 redstone", "redstep");
  app.footer(kExitStatuses);
  app.set_version_flag("--version", "redstep " REDSTEP_VERSION);
  Arguments arguments(app);
  root.Declare(arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::RuntimeError& finished) {
    return finished.get_exit_code();
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    return Fail(std::string(error.what()) + "\nRun with --help for the usage.");
  } catch (const std::bad_alloc&) {
    return Fail("out of memory");
  }
  std::cerr << app.help();
  return Fail("name a command");
}

}  // namespace redstep
