#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "corpus/formats/input_limits.h"

// Whole files in and out. Every error begins with the path.
//
// A write is atomic: whenever the process dies and however full the disk is,
// the path holds either what it held before or all of the new content. Missing
// folders are made.

namespace redstep {

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path,
                                     size_t max_bytes = kMaxFileBytes);

// Creates or replaces. Follows a symbolic link, and writes straight into what
// is not a plain file, such as /dev/stdout or a pipe.
absl::Status ReplaceFile(const std::filesystem::path& path, std::string_view content);

// Never overwrites: fails with absl::StatusCode::kAlreadyExists. Of two
// writers, exactly one succeeds.
absl::Status CreateNewFile(const std::filesystem::path& path, std::string_view content);

}  // namespace redstep
