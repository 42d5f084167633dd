#include "oracles/stops.h"

#include <optional>

namespace redstep {
namespace {

using Kind = Stop::Kind;

bool Is(const Stop* stop, Kind kind) { return stop != nullptr && stop->kind == kind; }

std::optional<Finding> EngineFailure(const Stop* stop, Side side, Moment moment) {
  if (!Is(stop, Kind::kEngineCrash) && !Is(stop, Kind::kEngineHang)) return std::nullopt;
  return Finding{Is(stop, Kind::kEngineCrash) ? Check::kCrash : Check::kHang,
                 side,
                 moment,
                 {.actual = stop->reason}};
}

}  // namespace

void JudgeStops(const Stop* expected, const Stop* actual, bool by_the_rules, Check check,
                Moment moment, Verdict& verdict) {
  verdict.finding = EngineFailure(actual, Side::kSubject, moment);
  if (!verdict.finding) verdict.finding = EngineFailure(expected, Side::kReference, moment);
  if (verdict.finding) return;

  const Stop& stop = expected != nullptr ? *expected : *actual;
  if (Is(expected, Kind::kDeclined) || Is(actual, Kind::kDeclined)) {
    verdict.skipped = ToString(Is(actual, Kind::kDeclined) ? *actual : *expected);
  } else if (Is(expected, stop.kind) && Is(actual, stop.kind)) {
    verdict.stop = stop;
  } else if (!by_the_rules) {
    verdict.skipped =
        stop.kind == Kind::kGameCrash ? "the game would crash" : "it leaves what one side models";
  } else {
    const auto text = [](const Stop* one) {
      return one != nullptr ? ToString(*one) : "the run goes on";
    };
    verdict.finding = {check,
                       Side::kSubject,
                       moment,
                       {Part::kBlocks, stop.pos, {}, "stop", text(expected), text(actual)}};
  }
}

}  // namespace redstep
