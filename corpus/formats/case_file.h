#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "model/world/case.h"

// Cases on disk (docs/case-format.md, docs/formats.md). An error gives the
// file, the place in it and what would be accepted.

namespace redstep {

inline constexpr int kCaseFormat = 1;

// Reads a valid case (EDIT-6) from a case file or any schematic, by extension.
// The name defaults to the file's stem. Appends to `notes` one line for each
// kind of thing in a schematic that was not carried over.
absl::StatusOr<Case> ReadCase(const std::filesystem::path& path,
                              std::vector<std::string>* notes = nullptr);

// `path` is where the text came from: errors begin with it, and a `schematic`
// key is relative to it. Without a path that key is an error.
absl::StatusOr<Case> ParseCase(std::string_view json_text, const std::filesystem::path& path = {},
                               std::vector<std::string>* notes = nullptr);

// A case file: one block or step a line, defaults left out. ParseCase gives an
// equal case back. `schematic`, if given, becomes the key of that name.
std::string CaseText(const Case& test_case, std::string_view schematic = {});

// Whether `file` is the case at `path`, or the schematic that it refers to.
bool IsPartOfCase(const std::filesystem::path& file, const std::filesystem::path& path);

// The files named, and the cases and schematics anywhere under the folders
// named, sorted and each once. In a folder, hidden files do not count, nor does
// a schematic that one of the cases refers to. A missing path is an error.
absl::StatusOr<std::vector<std::filesystem::path>> FindCaseFiles(
    const std::vector<std::string>& paths);

}  // namespace redstep
