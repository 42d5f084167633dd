#include "harness/report/explain.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include "absl/strings/str_format.h"
#include "harness/playback.h"
#include "harness/report/causes.h"
#include "harness/report/picture.h"
#include "model/rules/model.h"

namespace redstep {
namespace {

constexpr Pos kPictureSize = {9, 5, 9};
// A longer chain loses its middle.
constexpr size_t kFirstLinks = 4;
constexpr size_t kLastLinks = 12;

// Whether it could have set the part that differs.
bool Touches(const Cause& cause, Part part) {
  using enum Cause::Kind;
  switch (part) {
    case Part::kPending:
      return cause.kind == kSchedule || cause.kind == kDropped;
    case Part::kEvents:
      return cause.kind == kQueue;
    case Part::kOutputs:
      return cause.kind == kOutput;
    case Part::kContents:
    case Part::kCooldowns:
      return cause.kind == kContents;
    default:
      return cause.kind == kWrite;
  }
}

struct Culprit {
  CauseId id = kNoCause;
  std::string heading;
};

// The model may have done nothing where the sides differ. Then what it did
// nearest to there, at that moment, is what the other side reacted to.
Culprit FindCulprit(const CauseLog& log, CauseId moment_began, const Difference& difference) {
  std::optional<CauseId> nearest;
  const auto distance = [&](CauseId id) {
    const Cause& cause = *log.Find(id);
    if (!difference.pos) return int64_t{0};
    return 2 * Distance(cause.pos, *difference.pos) + (Touches(cause, difference.part) ? 0 : 1);
  };
  for (CauseId id = log.next_id() - 1; id >= log.first_id(); --id) {
    if (id < moment_began && nearest) break;
    if (!log.Find(id)->IsEffect() || (id < moment_began && distance(id) > 1)) continue;
    if (!nearest || distance(id) < distance(*nearest)) nearest = id;
  }
  if (!nearest) return {kNoCause, "the model did nothing there, and nothing at that moment"};
  if (!difference.pos) return {*nearest, "the last thing that the model did, and why"};
  if (*nearest < moment_began) {
    return {*nearest, "the model did nothing at that moment; what it last did there, and why"};
  }
  if (distance(*nearest) > 1) {
    return {*nearest, "the model did nothing there at that moment; the nearest thing that it did"};
  }
  return {*nearest, "why, in the model"};
}

std::string ChainText(const CauseLog& log, CauseId last) {
  std::vector<Link> chain;
  for (CauseId id = last; log.Find(id) != nullptr; id = chain.back().previous) {
    chain.push_back(LinkEndingAt(log, id));
  }
  std::ranges::reverse(chain);
  const size_t left_out =
      chain.size() > kFirstLinks + kLastLinks + 1 ? chain.size() - kFirstLinks - kLastLinks : 0;
  if (left_out > 0) chain.erase(chain.begin() + kFirstLinks, chain.end() - kLastLinks);

  int pos_width = 0;
  int block_width = 0;
  for (const Link& link : chain) {
    pos_width = std::max(pos_width, static_cast<int>(ToString(link.pos).size()));
    block_width = std::max(block_width, static_cast<int>(link.block.name().size()));
  }
  std::string text;
  if (!chain.empty() && chain.front().previous != kNoCause) text += "  … earlier causes\n";
  for (size_t index = 0; index < chain.size(); ++index) {
    if (index == kFirstLinks && left_out > 0) {
      absl::StrAppendFormat(&text, "  … %d more\n", left_out);
    }
    const Link& link = chain[index];
    absl::StrAppendFormat(&text, "  tick %-*d  %-*s  %-*s  %s  (%s)\n",
                          static_cast<int>(std::to_string(chain.back().tick).size()), link.tick,
                          pos_width, ToString(link.pos), block_width, link.block.name(), link.text,
                          link.rules);
  }
  return text;
}

}  // namespace

std::string Explain(const Case& test_case, const Finding& finding, bool colour) {
  // Whatever stopped the trusted side may stop this process too.
  if (finding.side == Side::kReference) return "";
  CauseLog log(kCausesKept);
  const std::unique_ptr<Simulator> model = MakeModel(&log);
  Playback playback(test_case, *model);
  if (model->stop() != nullptr) return "";

  std::optional<Box> bounds = playback.start().Bounds();
  const auto include = [&](Pos pos) { bounds = bounds.value_or(Box{pos, pos}).Including(pos); };
  CauseId moment_began = 0;
  CauseId moment_ended = log.next_id();
  // An expectation is a step of its own, so the playback may pass the finding's moment by.
  const Steps until = StepsUntil(test_case.steps, finding.moment);
  int64_t moments_left = TotalTicks(until) + std::ranges::count_if(until, [](const Step& step) {
                           return std::holds_alternative<Edit>(step);
                         });
  if (moments_left > 0) {
    playback.Play([&](const Happening& happening) {
      for (const CellChange& change : happening.changes) include(change.pos);
      moment_began = std::exchange(moment_ended, log.next_id());
      return --moments_left > 0;
    });
  }

  const std::optional<Pos> pos = finding.difference.pos;
  const Culprit culprit = FindCulprit(log, moment_began, finding.difference);
  if (pos) include(*pos);
  if (!bounds) return "";
  const Cause* cause = log.Find(culprit.id);
  const Pos focus = pos.value_or(cause != nullptr ? cause->pos : bounds->from);
  const Box shown = Cropped(*bounds, focus, kPictureSize);
  return absl::StrFormat("\n%s at tick %d, from above:\n%s\n%s%s\n%s\n",
                         shown == *bounds ? "the model's world" : "part of the model's world",
                         finding.moment.tick, Picture(playback.now(), shown, pos, colour),
                         culprit.heading, cause != nullptr ? ":" : "", ChainText(log, culprit.id));
}

bool WantsColour() {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return isatty(STDOUT_FILENO) != 0 && (refusal == nullptr || *refusal == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace redstep
