#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "model/world/case.h"

namespace redstep {

// Whether files could be made in this folder, which need not exist yet. It makes nothing.
absl::Status CheckWritable(const std::filesystem::path& folder);
// The same for one file, which may exist. It tells before long work what would fail after it.
absl::Status CheckWritableFile(const std::filesystem::path& path);

// Names a finding after its signature, and records the signature in its note.
void Label(Case& test_case, std::string_view signature, std::string_view story);
std::optional<std::string> RecordedSignature(const Case& test_case);

struct Stored {
  std::filesystem::path path;
  bool is_new = false;  // If not, the same case was there already.
};

// A folder of cases. Files appear whole or not at all and are never overwritten,
// so any number of processes may add to it at once. Two cases are the same if
// they differ in nothing but name, note and source.
class CaseStore {
 public:
  explicit CaseStore(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Learns what the folder holds, so that Add also knows a case under another file name.
  absl::Status Scan();

  // As STEM.json, or STEM-2.json and so on if another case has that name.
  absl::StatusOr<Stored> Add(const Case& test_case, const std::string& stem);
  // Under its name and a hash of its content.
  absl::StatusOr<Stored> Add(const Case& test_case);

 private:
  std::filesystem::path folder_;
  std::multimap<size_t, std::filesystem::path> by_hash_;
};

}  // namespace redstep
