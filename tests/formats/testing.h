#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "corpus/formats/case_file.h"
#include "gtest/gtest.h"
#include "tests/support/paths.h"

namespace redstep {

inline std::filesystem::path Sample(const std::string& name) {
  return SourceDir() / "tests/formats/samples" / name;
}

template <typename Value>
Value Must(absl::StatusOr<Value> value) {
  EXPECT_TRUE(value.ok()) << value.status();
  return value.ok() ? *std::move(value) : Value{};
}

inline testing::AssertionResult Says(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "\"" << text << "\" lacks \"" << part << "\"";
}

inline testing::AssertionResult Says(const absl::Status& status, std::string_view part) {
  return Says(std::string(status.message()), part);
}

inline testing::AssertionResult Says(const std::vector<std::string>& lines, std::string_view part) {
  std::string text;
  for (const std::string& line : lines) text += line + "\n";
  return Says(text, part);
}

// A case from the members that follow "format".
inline absl::StatusOr<Case> CaseWith(const std::string& members) {
  return ParseCase(R"({"format": 1, )" + members + "}");
}

}  // namespace redstep
