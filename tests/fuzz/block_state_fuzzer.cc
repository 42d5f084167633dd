#include "corpus/formats/game_versions.h"
#include "model/world/block_text.h"
#include "tests/fuzz/checks.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace redstep;
  const std::string_view text = InputText(data, size);
  SavedState(text, kDataVersion113).IgnoreError();
  SavedItem(text, kDataVersion113).IgnoreError();
  const absl::StatusOr<PartialState> state = ParseBlockState(text);
  if (!state.ok()) return 0;
  const absl::StatusOr<PartialState> back = ParseBlockState(ToString(*state));
  Require(back.ok() && *back == *state, "the state reads back alike");
  return 0;
}
