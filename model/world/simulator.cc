#include "model/world/simulator.h"

#include "absl/strings/str_format.h"

namespace redstep {

std::string ToString(const Stop& stop) {
  switch (stop.kind) {
    case Stop::Kind::kUnmodelled:
      return absl::StrFormat("%s at %s %s in tick %d, which is not modelled", stop.block.name(),
                             ToString(stop.pos), stop.reason, stop.tick);
    case Stop::Kind::kGameCrash:
      return absl::StrFormat("the game would crash here, at %s in tick %d: %s", ToString(stop.pos),
                             stop.tick, stop.reason);
    case Stop::Kind::kDeclined:
      return "the engine declined the case: " + stop.reason;
    case Stop::Kind::kEngineCrash:
      return "the engine crashed: " + stop.reason;
    case Stop::Kind::kEngineHang:
      return "the engine timed out: " + stop.reason;
  }
  return stop.reason;
}

void RunSteps(Simulator& simulator, const Steps& steps) {
  ForEachStep(steps, [&](const Step& step) {
    if (const auto* wait = std::get_if<Wait>(&step)) {
      simulator.Tick(wait->ticks);
    } else if (const auto* edit = std::get_if<Edit>(&step)) {
      simulator.Apply(*edit);
    } else if (const auto* hint = std::get_if<Hint>(&step)) {
      simulator.Advise(*hint);
    }
    return simulator.stop() == nullptr;
  });
}

}  // namespace redstep
