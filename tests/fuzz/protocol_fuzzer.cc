#include "harness/protocol/messages.h"
#include "harness/protocol/told_world.h"
#include "tests/fuzz/checks.h"

namespace redstep {
namespace {

// The world of a run is searched by position, so no answer may leave it out of order.
void RequireUsable(const Answer& answer) {
  Snapshot world = answer.state.value_or(Snapshot{});
  if (answer.changes) ApplyChanges(*answer.changes, world);
  Snapshot rebuilt;
  ApplyChanges(ChangesBetween(rebuilt, world), rebuilt);
  Require(rebuilt.blocks == world.blocks && rebuilt.data == world.data, "changes rebuild it");
  for (const Cell& cell : world.blocks) {
    Require(world.StateAt(cell.pos) == cell.state, "each block is found where it is");
  }
}

template <typename Message>
void RequireStableLine(const Message& message, absl::StatusOr<Message> (*parse)(std::string_view)) {
  const absl::StatusOr<Message> back = parse(Line(message));
  Require(back.ok() && Line(*back) == Line(message), "the line reads back alike");
}

}  // namespace
}  // namespace redstep

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace redstep;
  const std::string_view line = InputText(data, size);
  if (const auto hello = ParseHello(line); hello.ok()) RequireStableLine(*hello, ParseHello);
  if (const auto answer = ParseAnswer(line); answer.ok()) {
    RequireStableLine(*answer, ParseAnswer);
    RequireUsable(*answer);
  }
  if (const auto request = ParseRequest(line); request.ok() && request->run) {
    const auto back = ParseRequest(RunRequestLine(*request->run, request->look));
    Require(back.ok() && back->run == request->run, "the request reads back alike");
  }
  return 0;
}
