#include "corpus/formats/snbt.h"
#include "tests/fuzz/checks.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace redstep;
  const absl::StatusOr<NbtFile> file = NbtFile::Parse(std::string(InputText(data, size)));
  // Printing visits every value.
  if (file.ok()) Require(SnbtText(file->root()).ends_with('}'), "it prints as a compound");
  return 0;
}
