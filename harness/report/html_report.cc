#include "harness/report/html_report.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "corpus/formats/case_json.h"
#include "harness/playback.h"
#include "harness/report/page_files.h"
#include "harness/report/picture.h"
#include "harness/report/track.h"
#include "model/rules/model.h"

namespace redstep {
namespace {

constexpr Pos kRegionSize = {40, 32, 40};
// The more blocks in the region, the fewer ticks the page holds.
constexpr int64_t kBlockTicks = 1'000'000;
constexpr int64_t kLeastTicks = 60;
constexpr int64_t kMostTicks = 2'000;

// Where the model's blocks lie and move.
struct Survey {
  std::optional<Box> bounds;
  std::optional<Pos> first_change;

  void Include(Pos pos) { bounds = bounds.value_or(Box{pos, pos}).Including(pos); }
};

// True if there is no piston, and the first ticks only use blocks: nothing then leaves the bounds.
bool StaysInBounds(const Case& test_case, int64_t ticks) {
  const auto moves = [](BlockState state) {
    return state.Is(Family::kPiston) || state.Is(Family::kStickyPiston) ||
           state.Is(Family::kMovingPiston);
  };
  bool stays = std::ranges::none_of(test_case.world.blocks, moves, &Cell::state);
  ForEachStep(test_case.steps, [&](const Step& step) {
    if (const auto* edit = std::get_if<Edit>(&step)) stays &= KindOf(*edit) == EditKind::kUse;
    if (const auto* wait = std::get_if<Wait>(&step)) ticks -= wait->ticks;
    return stays && ticks > 0;
  });
  return stays;
}

Survey SurveyOf(const Case& test_case) {
  const std::unique_ptr<Simulator> model = MakeModel();
  Playback playback(test_case, *model);
  Survey survey = {.bounds = test_case.world.Bounds()};
  for (const ItemFrame& frame : test_case.world.frames) survey.Include(frame.pos);
  const auto blocks = std::max<int64_t>(std::ssize(test_case.world.blocks), 1);
  const int64_t ticks = std::clamp(kBlockTicks / blocks, kLeastTicks, kMostTicks);
  const bool stays_put = StaysInBounds(test_case, ticks);
  playback.Play([&](const Happening& happening) {
    if (happening.edit != nullptr) survey.Include(happening.edit->pos);
    for (const CellChange& change : happening.changes) {
      survey.Include(change.pos);
      if (!survey.first_change) survey.first_change = change.pos;
    }
    return happening.moment.tick < ticks && !(stays_put && survey.first_change);
  });
  return survey;
}

// From four fifths of its length before the tick that matters.
void ChooseTicks(const Case& test_case, int64_t key_tick, Excerpt& excerpt) {
  const int64_t blocks = std::ranges::count_if(
      test_case.world.blocks, [&](const Cell& cell) { return excerpt.region.Contains(cell.pos); });
  const int64_t length = std::clamp(kBlockTicks / (blocks + 1), kLeastTicks, kMostTicks);
  excerpt.first_tick = std::max<int64_t>(0, key_tick - length * 4 / 5);
  excerpt.last_tick = excerpt.first_tick + length;
}

std::string FindingObject(const Finding& finding, const Comparison& comparison) {
  const std::optional<Pos> pos = finding.difference.pos;
  return absl::StrFormat("{\"text\":%s,\"step\":%d,\"tick\":%d,\"pos\":%s}",
                         JsonString(Describe(finding, comparison.against, comparison.engine)),
                         finding.moment.step, finding.moment.tick, pos ? JsonText(*pos) : "null");
}

}  // namespace

absl::StatusOr<std::string> HtmlReport(const Case& test_case, const Verdict& verdict,
                                       const Comparison& comparison, std::optional<Pos> focus) {
  const absl::StatusOr<Capabilities> common = CommonCapabilities(comparison);
  if (!common.ok()) return common.status();
  const std::optional<Finding>& finding = verdict.finding;
  if (!focus && finding) focus = finding->difference.pos;
  if (!focus && verdict.stop) focus = verdict.stop->pos;

  Survey survey = SurveyOf(test_case);
  if (focus) survey.Include(*focus);
  const Box bounds = survey.bounds.value_or(Box{});
  const Pos centre = focus.value_or(survey.first_change.value_or(bounds.from));
  Excerpt excerpt = {.region = Cropped(bounds, centre, kRegionSize),
                     .stride = common->ticks_per_step};
  ChooseTicks(test_case,
              finding        ? finding->moment.tick
              : verdict.stop ? verdict.stop->tick
                             : 0,
              excerpt);

  // The causes are the model's, whether or not it is one of the sides.
  std::vector<std::string> tracks = {comparison.against, comparison.engine};
  if (!std::ranges::contains(tracks, "model")) tracks.emplace_back("model");
  for (std::string& track : tracks) {
    absl::StatusOr<std::string> recorded = RecordTrack(test_case, track, excerpt);
    if (!recorded.ok()) return recorded.status();
    track = *std::move(recorded);
  }

  const bool exact = comparison.strictness == "exact";
  const std::string data = absl::StrFormat(
      "{\"name\":%s,\"note\":%s,\"controller\":\"%s\",\"origin\":%s,\"blocks\":%d,\"ticks\":%d,"
      "\"region\":%s,\"cropped\":%d,\"focus\":%s,\"comparesPending\":%d,\"comparesData\":%d,"
      "\"finding\":%s,\"stop\":%s,\"tracks\":[%s]}",
      JsonString(test_case.name), JsonString(test_case.note), Name(test_case.controller),
      JsonText(test_case.origin), test_case.world.blocks.size(), TotalTicks(test_case.steps),
      JsonText(excerpt.region), excerpt.region != bounds, JsonText(centre),
      exact && common->shows.Has(Part::kPending),
      exact && common->shows.Has(Part::kOutputs) && common->shows.Has(Part::kContents),
      finding ? FindingObject(*finding, comparison) : "null",
      verdict.stop ? JsonString(ToString(*verdict.stop)) : "null", absl::StrJoin(tracks, ",\n"));

  // With no "<" in it, the data cannot end its element or open a comment.
  return absl::StrReplaceAll(std::string(kPageHtml),
                             {{"/*STYLE*/", std::string(kPageStyle)},
                              {"/*SCRIPT*/", std::string(kPageScript)},
                              {"/*DATA*/", absl::StrReplaceAll(data, {{"<", "\\u003c"}})}});
}

}  // namespace redstep
