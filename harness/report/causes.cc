#include "harness/report/causes.h"

#include <array>

#include "absl/strings/str_format.h"
#include "harness/report/wording.h"
#include "model/world/step.h"

namespace redstep {
namespace {

std::string_view EventName(const Cause& cause) {
  constexpr std::array<std::string_view, 3> kOfPistons = {"extend", "retract",
                                                          "retract without pulling"};
  if (!cause.before.Has(Property::kExtended)) return "play";
  return kOfPistons[cause.detail == 0 || cause.detail == 2 ? cause.detail : 1];
}

std::string TextOf(const Cause& cause) {
  using enum Cause::Kind;
  switch (cause.kind) {
    case kPaste:
      return "pasted";
    case kEdit:
      return absl::StrFormat("step \"%s\"", Name(static_cast<EditKind>(cause.detail)));
    case kScheduledTick:
      return "its tick runs";
    case kBlockEvent:
      return absl::StrFormat("its event \"%s\" runs", EventName(cause));
    case kBlockEntityTick:
      return "its block entity ticks";
    case kTouch:
      return "an entity touches it";
    case kNeighbourUpdate:
      return "updated";
    case kShapeUpdate:
      return absl::StrFormat("shape update from %s", Name(static_cast<Dir>(cause.detail)));
    case kWrite:
      return ChangeText(cause.before, cause.after);
    case kOutput:
      return absl::StrFormat("stores output %d", cause.detail);
    case kContents:
      return "now holds " + Counted(cause.detail, "item");
    case kSchedule:
      return absl::StrFormat("books tick %d, priority %d", cause.tick + cause.detail,
                             cause.priority);
    case kDropped:
      return absl::StrFormat("its tick for %d is dropped, as one is pending",
                             cause.tick + cause.detail);
    case kQueue:
      return absl::StrFormat("queues the event \"%s\"", EventName(cause));
  }
  return "";
}

}  // namespace

Link LinkEndingAt(const CauseLog& log, CauseId id) {
  const Cause& cause = *log.Find(id);
  Link link = {
      cause.tick,  cause.pos, cause.before.block(), TextOf(cause), std::string(Name(cause.rule)),
      cause.parent};
  if (cause.kind == Cause::Kind::kDropped) link.rules += ", SCHED-2";
  const Cause* occasion = log.Find(cause.parent);
  if (!cause.IsEffect() || occasion == nullptr || occasion->IsEffect() ||
      occasion->pos != cause.pos) {
    return link;
  }
  link.text = TextOf(*occasion) + ": " + link.text;
  if (occasion->rule != cause.rule) {
    link.rules = absl::StrFormat("%s, %s", Name(occasion->rule), link.rules);
  }
  link.previous = occasion->parent;
  return link;
}

}  // namespace redstep
