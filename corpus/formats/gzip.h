#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace redstep {

inline bool IsGzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

// Refuses a stream that is over `max_bytes`, or whose first bytes fail
// `check_start`, without holding much of it.
absl::StatusOr<std::string> Inflate(std::string_view compressed, size_t max_bytes,
                                    absl::FunctionRef<absl::Status(std::string_view)> check_start);

std::string Gzip(std::string_view bytes);

}  // namespace redstep
