#include "corpus/formats/snbt.h"
#include "tests/fuzz/checks.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace redstep;
  const absl::StatusOr<Nbt> root = Nbt::FromFile(std::string(InputText(data, size)));
  // Printing visits every value.
  if (root.ok()) Require(SnbtText(*root).ends_with('}'), "it prints as a compound");
  return 0;
}
