#include "corpus/formats/errors.h"

#include "absl/strings/escaping.h"

namespace redstep {

absl::Status Within(std::string_view place, const absl::Status& status) {
  if (status.ok() || place.empty()) return status;
  return {status.code(), absl::StrFormat("%s: %s", place, status.message())};
}

std::string Excerpt(std::string_view text) {
  constexpr size_t kLongest = 100;
  return absl::Utf8SafeCHexEscape(std::string(text.substr(0, kLongest))) +
         (text.size() > kLongest ? "..." : "");
}

}  // namespace redstep
