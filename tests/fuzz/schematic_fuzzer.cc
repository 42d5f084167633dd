#include <vector>

#include "corpus/formats/schematic.h"
#include "tests/fuzz/checks.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace redstep;
  std::vector<std::string> notes;
  const absl::StatusOr<Case> schematic =
      ParseSchematic(std::string(InputText(data, size)), /*is_text=*/false, &notes);
  if (schematic.ok()) RequireRoundTrip(*schematic);
  return 0;
}
