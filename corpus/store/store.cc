#include "corpus/store/store.h"

#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <functional>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "corpus/formats/case_file.h"
#include "corpus/formats/files.h"

namespace redstep {
namespace {

constexpr std::string_view kSignaturePrefix = "signature ";
constexpr std::string_view kSignatureEnd = "; ";
constexpr size_t kLongestSlug = 80;

std::string Slug(std::string_view text) {
  std::string slug;
  for (const char c : text.substr(0, kLongestSlug)) {
    if (absl::ascii_isalnum(c) || c == '_') {
      slug += absl::ascii_tolower(c);
    } else if (!slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug.empty() ? "case" : slug;
}

std::string Identity(Case test_case) {
  test_case.name.clear();
  test_case.note.clear();
  test_case.source.reset();
  return CaseText(test_case);
}

size_t HashOf(const std::string& identity) { return std::hash<std::string>()(identity); }

bool Holds(const std::filesystem::path& path, const std::string& identity) {
  const absl::StatusOr<Case> held = ReadCase(path);
  return held.ok() && Identity(*held) == identity;
}

}  // namespace

absl::Status CheckWritable(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::path nearest = std::filesystem::absolute(folder / ".", ignored).parent_path();
  while (!std::filesystem::exists(nearest, ignored) && nearest.has_relative_path()) {
    nearest = nearest.parent_path();
  }
  const bool is_folder = std::filesystem::is_directory(nearest, ignored);
  if (is_folder && access(nearest.c_str(), W_OK | X_OK) == 0) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrFormat(
      "%s: cannot write there: %s", nearest.string(), std::strerror(is_folder ? errno : ENOTDIR)));
}

absl::Status CheckWritableFile(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    return absl::FailedPreconditionError(path.string() + ": this is a folder; name a file");
  }
  if (std::filesystem::is_other(path, ignored)) return absl::OkStatus();
  return CheckWritable(path.parent_path());
}

void Label(Case& test_case, std::string_view signature, std::string_view story) {
  test_case.name = Slug(signature);
  test_case.note = absl::StrFormat("%s%s%s%s", kSignaturePrefix, signature, kSignatureEnd, story);
}

std::optional<std::string> RecordedSignature(const Case& test_case) {
  if (!test_case.note.starts_with(kSignaturePrefix)) return std::nullopt;
  const std::string rest = test_case.note.substr(kSignaturePrefix.size());
  return rest.substr(0, rest.find(kSignatureEnd));
}

absl::Status CaseStore::Scan() {
  std::error_code ignored;
  if (!std::filesystem::exists(folder_, ignored)) return absl::OkStatus();
  const auto files = FindCaseFiles({folder_.string()});
  if (!files.ok()) return files.status();
  for (const std::filesystem::path& file : *files) {
    if (const absl::StatusOr<Case> held = ReadCase(file); held.ok()) {
      by_hash_.emplace(HashOf(Identity(*held)), file);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Stored> CaseStore::Add(const Case& test_case, const std::string& stem) {
  const std::string identity = Identity(test_case);
  const size_t hash = HashOf(identity);
  for (auto [known, end] = by_hash_.equal_range(hash); known != end; ++known) {
    if (Holds(known->second, identity)) return Stored{known->second};
  }
  const std::string text = CaseText(test_case);
  for (int number = 1;; ++number) {
    const std::filesystem::path path =
        folder_ / (number == 1 ? stem + ".json" : absl::StrFormat("%s-%d.json", stem, number));
    const absl::Status created = CreateNewFile(path, text);
    if (!created.ok() && !absl::IsAlreadyExists(created)) return created;
    if (!created.ok() && !Holds(path, identity)) continue;
    by_hash_.emplace(hash, path);
    return Stored{path, created.ok()};
  }
}

absl::StatusOr<Stored> CaseStore::Add(const Case& test_case) {
  const auto hash = static_cast<uint32_t>(HashOf(Identity(test_case)));
  return Add(test_case, absl::StrFormat("%s-%08x", Slug(test_case.name), hash));
}

}  // namespace redstep
