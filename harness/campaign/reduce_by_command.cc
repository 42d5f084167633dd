#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "corpus/formats/case_file.h"
#include "corpus/formats/files.h"
#include "generators/shrink/shrinker.h"
#include "harness/campaign/reduce.h"
#include "harness/protocol/child_process.h"

namespace redstep {
namespace {

// A candidate is of no interest once the command has taken this many times as
// long as it did on the original, and this long besides.
constexpr double kTimeFactor = 10;
constexpr double kExtraSeconds = 10;

std::vector<std::string> WithPath(std::vector<std::string> command, const std::string& path) {
  int replaced = 0;
  for (std::string& word : command) replaced += absl::StrReplaceAll({{"{}", path}}, &word);
  if (replaced == 0) command.push_back(path);
  return command;
}

// The error is kFailedPrecondition if the case is of no interest.
absl::Status Ask(const std::vector<std::string>& command, const Deadline& deadline,
                 const Deadline& time_limit) {
  const auto child = ChildProcess::Start(command);
  if (!child.ok()) return absl::InvalidArgumentError(child.status().message());
  std::optional<Ending> ending;
  while (!(ending = (*child)->Await(absl::Milliseconds(50)))) {
    if (deadline.Passed() || time_limit.Passed()) {
      return absl::FailedPreconditionError("the command was stopped before it ended");
    }
  }
  if (ending->status == 0) return absl::OkStatus();
  const std::string printed = (*child)->ErrorTail();
  return absl::FailedPreconditionError(
      absl::StrFormat("the command %s; it must exit 0 for a case that is of interest%s%s",
                      ToString(*ending), printed.empty() ? "" : ". It printed:\n", printed));
}

}  // namespace

absl::StatusOr<Reduced> ReduceByCommand(const std::vector<std::string>& command,
                                        const Case& test_case, const ReduceOptions& options) {
  std::error_code ignored;
  std::string folder = std::filesystem::temp_directory_path(ignored) / "redstep-shrink-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    return absl::UnavailableError(folder + ": cannot make a folder for the candidates");
  }
  const absl::Cleanup remove = [&] { std::filesystem::remove_all(folder, ignored); };
  const std::string path = folder + "/case.json";
  const std::vector<std::string> words = WithPath(command, path);

  Reduced reduced;
  const auto ask = [&](const Case& candidate, const Deadline& time_limit) {
    ++reduced.tries;
    const absl::Status written = ReplaceFile(path, CaseText(candidate));
    if (!written.ok()) return absl::UnavailableError(written.message());
    return Ask(words, options.deadline, time_limit);
  };
  const double began = WallSeconds();
  if (absl::Status first = ask(test_case, {}); !first.ok()) return first;
  const double limit = kExtraSeconds + kTimeFactor * (WallSeconds() - began);

  absl::Status error;
  const auto stopped = [&] { return !error.ok() || options.deadline.Passed(); };
  const Predicate is_of_interest = [&](const Case& candidate) {
    const absl::Status answer = ask(candidate, Deadline(limit));
    if (!absl::IsFailedPrecondition(answer)) error.Update(answer);
    return answer.ok() ? std::optional(Failure{}) : std::nullopt;
  };
  reduced.test_case = Shrink(test_case, {}, is_of_interest,
                             {.should_stop = stopped, .on_progress = options.on_progress});
  if (!error.ok()) return error;
  if (stopped()) reduced.reduction = Reduction::kStopped;
  reduced.seconds = WallSeconds() - began;
  return reduced;
}

}  // namespace redstep
