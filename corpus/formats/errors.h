#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"

namespace redstep {

template <typename... Args>
absl::Status BadInput(const absl::FormatSpec<Args...>& format, const Args&... args) {
  return absl::InvalidArgumentError(absl::StrFormat(format, args...));
}

// Puts "place: " before an error's message, unless the place is empty.
absl::Status Within(std::string_view place, const absl::Status& status);

// Text from a file, made fit for a message: short, and without control codes.
std::string Excerpt(std::string_view text);

// Keeps the first error of a reader, which can then go on with harmless values
// and look once, at the end.
class FirstError {
 public:
  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }
  void Set(const absl::Status& status) { status_.Update(status); }

 private:
  absl::Status status_;
};

}  // namespace redstep
