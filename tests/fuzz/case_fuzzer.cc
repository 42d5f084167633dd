#include "corpus/formats/format.h"
#include "tests/fuzz/checks.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace redstep;
  const absl::StatusOr<Case> test_case = ParseCase(InputText(data, size));
  if (!test_case.ok()) return 0;
  RequireRoundTrip(*test_case);
  Require(TotalTicks(test_case->steps) >= 0, "the ticks can be counted");
  Require(Encode(*test_case, Format::kFunction).ok(), "it can be written as commands");
  return 0;
}
