#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "model/world/case.h"
#include "oracles/verdict.h"

namespace redstep {

// The findings that a user has decided to live with (docs/testing-your-engine.md).
// Each line of the file is a signature, in which * stands for any text, and then
// optionally the path of a case that shows it.
class AcceptedFindings {
 public:
  // An empty path accepts nothing.
  static absl::StatusOr<AcceptedFindings> Read(const std::filesystem::path& file);

  bool empty() const { return entries_.empty(); }

  // For a generated case: whether any line has this signature.
  bool Accepts(const Finding& finding) const;
  // For a case on disk. A line that names a case accepts only that one, so that
  // another which begins to fail in the same way is news.
  bool Accepts(const Finding& finding, const std::filesystem::path& case_file) const;

  // What to add to the file to accept this finding.
  std::string LineFor(const Finding& finding, const std::filesystem::path& case_file) const;

  // Judges the cases that the lines name, and returns a message for each that no
  // longer shows its signature: "known.txt:3: fixed: a.json now passes; remove the line".
  using CaseJudge = std::function<absl::StatusOr<Verdict>(const Case&)>;
  absl::StatusOr<std::vector<std::string>> FindOutdated(const CaseJudge& judge) const;

 private:
  struct Entry {
    int line = 0;
    std::string pattern;
    std::optional<std::filesystem::path> example;

    bool Matches(const Finding& finding) const;
  };

  std::string PlaceOf(const Entry& entry) const;

  std::filesystem::path file_;
  std::vector<Entry> entries_;
};

}  // namespace redstep
