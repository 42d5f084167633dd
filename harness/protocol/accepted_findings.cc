#include "harness/protocol/accepted_findings.h"

#include <fnmatch.h>

#include <algorithm>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "corpus/formats/case_file.h"
#include "corpus/formats/files.h"

namespace redstep {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxBytes = size_t{16} << 20;

std::string AsOneWord(const Finding& finding) {
  return absl::AsciiStrToLower(absl::StrReplaceAll(Signature(finding), {{" ", "-"}}));
}

bool CouldBeSignature(const std::string& pattern) {
  const std::string first = pattern.substr(0, pattern.find('/'));
  for (int check = 0; check <= static_cast<int>(Check::kHang); ++check) {
    const std::string name(Name(static_cast<Check>(check)));
    if (fnmatch(first.c_str(), name.c_str(), 0) == 0) return true;
  }
  return false;
}

}  // namespace

absl::StatusOr<AcceptedFindings> AcceptedFindings::Read(const fs::path& file) {
  if (file.empty()) return AcceptedFindings();
  const absl::StatusOr<std::string> text = ReadFile(file, kMaxBytes);
  if (!text.ok()) return text.status();
  AcceptedFindings accepted;
  accepted.file_ = file;
  int number = 0;
  const std::string lines = absl::StrReplaceAll(*text, {{"\r\n", "\n"}, {"\r", "\n"}});
  for (absl::string_view line : absl::StrSplit(absl::StripPrefix(lines, "\xEF\xBB\xBF"), '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.front() == '#') continue;
    const absl::string_view pattern = line.substr(0, line.find_first_of(" \t"));
    const std::string path(absl::StripAsciiWhitespace(line.substr(pattern.size())));
    Entry entry = {.line = number, .pattern = absl::AsciiStrToLower(pattern)};
    if (!CouldBeSignature(entry.pattern)) {
      return absl::InvalidArgumentError(
          absl::StrFormat("%s: a line must be UTF-8 and begin with a signature, such as "
                          "lockstep/blocks/repeater/powered, or with #",
                          accepted.PlaceOf(entry)));
    }
    if (!path.empty()) entry.example = file.parent_path() / path;
    std::error_code ignored;
    if (entry.example && !fs::is_regular_file(*entry.example, ignored)) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "%s: there is no case %s; give its path from this file's folder, and put comments on "
          "lines of their own",
          accepted.PlaceOf(entry), entry.example->string()));
    }
    accepted.entries_.push_back(std::move(entry));
  }
  return accepted;
}

bool AcceptedFindings::Entry::Matches(const Finding& finding) const {
  return fnmatch(pattern.c_str(), AsOneWord(finding).c_str(), 0) == 0;
}

std::string AcceptedFindings::PlaceOf(const Entry& entry) const {
  return absl::StrFormat("%s:%d", file_.string(), entry.line);
}

bool AcceptedFindings::Accepts(const Finding& finding) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) { return entry.Matches(finding); });
}

bool AcceptedFindings::Accepts(const Finding& finding, const fs::path& case_file) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) {
    std::error_code ignored;
    return entry.Matches(finding) &&
           (!entry.example || fs::equivalent(*entry.example, case_file, ignored));
  });
}

std::string AcceptedFindings::LineFor(const Finding& finding, const fs::path& case_file) const {
  std::error_code ignored;
  const fs::path folder = file_.has_parent_path() ? file_.parent_path() : ".";
  return AsOneWord(finding) + " " + fs::proximate(case_file, folder, ignored).string();
}

absl::StatusOr<std::vector<std::string>> AcceptedFindings::FindOutdated(
    const CaseJudge& judge) const {
  std::vector<std::string> messages;
  for (const Entry& entry : entries_) {
    if (!entry.example) continue;
    const absl::StatusOr<Case> example = ReadCase(*entry.example);
    if (!example.ok()) return example.status();
    const absl::StatusOr<Verdict> verdict = judge(*example);
    if (!verdict.ok()) return verdict.status();
    const std::string place = PlaceOf(entry);
    const std::string path = entry.example->string();
    if (verdict->passed()) {
      messages.push_back(absl::StrFormat("%s: fixed: %s now passes; remove the line", place, path));
    } else if (!verdict->finding) {
      messages.push_back(
          absl::StrFormat("%s: unchecked: %s was not run: %s", place, path,
                          verdict->skipped ? *verdict->skipped : ToString(*verdict->stop)));
    } else if (!entry.Matches(*verdict->finding)) {
      messages.push_back(absl::StrFormat("%s: changed: %s now fails as %s", place, path,
                                         AsOneWord(*verdict->finding)));
    }
  }
  return messages;
}

}  // namespace redstep
