#include "corpus/formats/schematic.h"
#include "corpus/formats/snbt.h"
#include "tests/fuzz/checks.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace redstep;
  const std::string text(InputText(data, size));
  const absl::StatusOr<Nbt> root = ParseSnbt(text);
  if (!root.ok()) return 0;
  Require(SnbtText(*root).ends_with('}'), "it prints as a compound");
  const absl::StatusOr<Case> schematic = ParseSchematic(text, /*is_text=*/true, nullptr);
  if (schematic.ok()) RequireRoundTrip(*schematic);
  return 0;
}
