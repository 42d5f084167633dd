#include "harness/campaign/minimise.h"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "corpus/store/store.h"
#include "generators/coverage.h"
#include "generators/shrink/order.h"
#include "harness/campaign/isolated_judge.h"
#include "harness/campaign/reduce.h"
#include "model/rules/model.h"
#include "model/rules/trace.h"

namespace redstep {
namespace {

class Novelty : public Tracer {
 public:
  Novelty() : Tracer({.rules = true}) {}

  bool ReachesSomethingNew(const Case& test_case) {
    is_new_ = false;
    const std::unique_ptr<Simulator> model = MakeModel(this);
    model->Load(test_case, Plan::kWatchEnd);
    RunSteps(*model, test_case.steps);
    return is_new_;
  }

  void OnRule(Rule rule, int situation) override {
    is_new_ |= coverage_.Add(Coverage::Feature(rule, situation));
  }

 private:
  Coverage coverage_;
  bool is_new_ = false;
};

struct Candidate {
  size_t index = 0;
  RankedCase ranked;
  std::optional<std::string> signature;
  bool indispensable = false;
};

absl::StatusOr<Candidate> Examine(const Contest& contest, IsolatedJudge& judge, size_t index,
                                  const Case& test_case) {
  const absl::StatusOr<Verdict> verdict = judge.Judge(test_case);
  if (!verdict.ok()) return verdict.status();
  // What a case expects is its author's own claim, for which no other case can stand.
  if (!verdict->finding || verdict->finding->check == Check::kExpectation) {
    return Candidate{index, RankedCase(test_case), RecordedSignature(test_case),
                     !verdict->passed()};
  }
  absl::StatusOr<Repro> repro = ReduceCase(contest, test_case, {});
  if (!repro.ok()) return repro.status();
  return Candidate{index, RankedCase(std::move(repro->reduced.test_case)),
                   Signature(repro->finding)};
}

}  // namespace

absl::StatusOr<std::vector<Chosen>> MinimiseCorpus(const Contest& contest,
                                                   const std::vector<Case>& cases) {
  IsolatedJudge judge(contest);
  std::vector<Candidate> candidates;
  for (size_t index = 0; index < cases.size(); ++index) {
    absl::StatusOr<Candidate> candidate = Examine(contest, judge, index, cases[index]);
    if (!candidate.ok()) return candidate.status();
    candidates.push_back(*std::move(candidate));
  }
  std::ranges::sort(candidates, &RankedCase::IsSimplerThan, &Candidate::ranked);

  Novelty novelty;
  std::set<std::string> signatures;
  std::vector<Chosen> chosen;
  for (const Candidate& candidate : candidates) {
    const Case& test_case = candidate.ranked.get();
    if (candidate.indispensable ||
        (candidate.signature ? signatures.insert(*candidate.signature).second
                             : novelty.ReachesSomethingNew(test_case))) {
      chosen.push_back({candidate.index, test_case});
    }
  }
  return chosen;
}

}  // namespace redstep
