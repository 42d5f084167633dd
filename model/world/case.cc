#include "model/world/case.h"

#include <array>
#include <utility>

namespace redstep {

std::string_view Name(Controller controller) {
  return controller == Controller::kDefault ? "default" : "experimental";
}

std::string_view Name(Start start) {
  constexpr std::array<std::string_view, 3> kNames = {"as-is", "structure",
                                                      "structure-known-shape"};
  return kNames[static_cast<int>(start)];
}

Case Resumed(const Case& original, Snapshot saved, Steps steps) {
  return {.name = original.name,
          .note = original.note,
          .source = original.source,
          .controller = original.controller,
          .origin = original.origin,
          .start = Start::kAsIs,
          .world = std::move(saved),
          .watch = original.watch,
          .steps = std::move(steps)};
}

}  // namespace redstep
