#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "corpus/formats/case_file.h"

namespace redstep {

inline std::string_view InputText(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

inline void Require(bool holds, const char* claim) {
  if (holds) return;
  fprintf(stderr, "not so: %s\n", claim);
  std::abort();
}

// Whatever a reader accepts must be a valid case.
inline void RequireRoundTrip(const Case& test_case) {
  const absl::StatusOr<Case> back = ParseCase(CaseText(test_case));
  Require(back.ok(), back.status().ToString().c_str());
  Require(*back == test_case, "the case reads back alike");
}

}  // namespace redstep
