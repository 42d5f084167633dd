#include "harness/cli/options.h"

#include <cstdio>
#include <vector>

#include "absl/strings/str_format.h"
#include "corpus/formats/case_file.h"

namespace redstep {

void DeclareEngine(Arguments& arguments, std::string& engine) {
  arguments.Text("--engine", engine, "The engine: fast, model, faulty:NAME or exec:COMMAND");
}

void DeclareComparison(Arguments& arguments, Comparison& comparison) {
  DeclareEngine(arguments, comparison.engine);
  arguments.Text("--against", comparison.against, "The engine that is trusted");
}

void DeclareTicks(Arguments& arguments, std::optional<int64_t>& ticks) {
  arguments.Number("--ticks", ticks, 0, 1'000'000'000,
                   "Run this many game ticks: cut the steps short, or wait on after them");
}

absl::StatusOr<Case> OpenCase(const std::string& path, std::optional<int64_t> ticks) {
  std::vector<std::string> notes;
  absl::StatusOr<Case> read = ReadCase(path, &notes);
  for (const std::string& note : notes) absl::FPrintF(stderr, "redstep: %s\n", note);
  if (read.ok() && ticks) read->steps = WithTotalTicks(read->steps, *ticks);
  return read;
}

}  // namespace redstep
