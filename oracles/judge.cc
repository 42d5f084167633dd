#include "oracles/judge.h"

#include <algorithm>
#include <utility>

#include "oracles/compare.h"
#include "oracles/lockstep.h"
#include "oracles/relations.h"
#include "oracles/stops.h"

namespace redstep {
namespace {

// An answer that has no position lists the working blocks, up to this many.
constexpr size_t kMostAnswerBlocks = 30;

// Holds the subject's latest run to the way that the lockstep run ended.
void JudgeEnd(Check check, const Capabilities& capabilities, const View& view, const Snapshot& end,
              const Simulator& subject, LockstepResult& lockstep) {
  Verdict& verdict = lockstep.verdict;
  if (verdict.stop || subject.stop() != nullptr) {
    const std::optional<Stop> expected = std::exchange(verdict.stop, std::nullopt);
    JudgeStops(expected ? &*expected : nullptr, subject.stop(), capabilities.stops_by_the_rules,
               check, lockstep.last_moment, verdict);
  } else if (auto difference = CompareSnapshots(view, lockstep.end, end)) {
    verdict.finding = {check, Side::kSubject, lockstep.last_moment, *std::move(difference)};
  }
}

ExpectedBlock Expecting(const Snapshot& snapshot, Pos pos) {
  const BlockState state = snapshot.StateAt(pos);
  const BlockData* stored = snapshot.DataAt(pos);
  const BlockData data = stored != nullptr ? *stored : BlockData{};
  BlockSpec spec = {.block = {state}};
  if (state.Is(Family::kComparator)) spec.output = data.output;
  if (state.facts().slots > 0) spec.items = data.items;
  return {pos, spec};
}

Expect AnswerAt(const Snapshot& snapshot, const Difference& difference,
                const Capabilities& capabilities) {
  Expect answer;
  if (difference.part == Part::kPending) answer.pending = snapshot.activity.pending;
  if (difference.pos) {
    answer.blocks = {Expecting(snapshot, *difference.pos)};
  } else {
    for (const Cell& cell : snapshot.blocks) {
      if (answer.blocks.size() == kMostAnswerBlocks) break;
      if (!cell.state.Is(Family::kInert) && capabilities.shown_blocks.Has(cell.state.block())) {
        answer.blocks.push_back(Expecting(snapshot, cell.pos));
      }
    }
  }
  for (ExpectedBlock& block : answer.blocks) {
    if (!capabilities.shows.Has(Part::kOutputs)) block.spec.output.reset();
    if (!capabilities.shows.Has(Part::kContents)) block.spec.items.reset();
  }
  return answer;
}

}  // namespace

Verdict Judge(const Case& test_case, Simulator& reference, Simulator& subject,
              const JudgeOptions& options) {
  LockstepResult lockstep = RunInLockstep(test_case, reference, subject, options);
  Verdict& verdict = lockstep.verdict;
  if (verdict.finding || verdict.skipped) return verdict;

  const Capabilities capabilities = Common(reference.capabilities(), subject.capabilities());
  const View view = {options.parts & capabilities.shows, capabilities.shown_blocks};
  if (options.unwatched) {
    JudgeEnd(Check::kUnwatched, capabilities, view, RunUnwatched(test_case, subject), subject,
             lockstep);
  }
  for (int index = 0; index < kRelationCount && verdict.passed() && !verdict.stop; ++index) {
    const auto relation = static_cast<Relation>(index);
    if (!options.relations.Has(relation)) continue;
    const std::optional<Snapshot> end = RunRelated(relation, test_case, lockstep.end, subject);
    if (!end) continue;
    JudgeEnd(Check::kRelation, capabilities, view, *end, subject, lockstep);
    if (verdict.finding && verdict.finding->check == Check::kRelation) {
      std::string& aspect = verdict.finding->difference.aspect;
      aspect = std::string(Name(relation)) + "/" + aspect;
    }
  }
  return verdict;
}

Case WithAnswer(const Case& test_case, const Finding& finding, Simulator& reference) {
  Case answered = test_case;
  const bool known_moment = finding.check == Check::kLockstep ||
                            finding.check == Check::kInvariant ||
                            finding.check == Check::kExpectation;
  if (known_moment) answered.steps = StepsUntil(test_case.steps, finding.moment);
  // Where the reference is wrong too, its answer is not worth keeping.
  if (finding.side != Side::kSubject) return answered;
  const Snapshot end = RunUnwatched(answered, reference);
  if (reference.stop() != nullptr) return answered;
  Step answer = AnswerAt(end, finding.difference, reference.capabilities());
  if (answer != Step(Expect{})) answered.steps.push_back(std::move(answer));
  return answered;
}

}  // namespace redstep
