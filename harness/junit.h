#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace redstep {

struct JUnitTest {
  enum class Result : uint8_t { kPassed, kFailed, kError, kSkipped };
  std::string name;
  Result result = Result::kPassed;
  std::string message;  // One line.
  std::string details;
  double seconds = 0;
};

// The XML that CI systems read.
std::string JUnitText(const std::string& suite, const std::vector<JUnitTest>& tests);

}  // namespace redstep
