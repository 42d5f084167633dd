#include "harness/campaign/isolated_judge.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace redstep {
namespace {

struct Question {
  std::string packed_case;
  JudgeOptions options;
  std::optional<Finding> answer_for;
};

}  // namespace

template <>
inline constexpr int kFieldCount<Question> = 3;

namespace {

// Emits the error in making the sides, empty if there is none, and then the answer.
class JudgeService : public Worker::Service {
 public:
  JudgeService(const Contest& contest, Heartbeat& heartbeat)
      : contestants_(Contestants::Create(contest, heartbeat)) {}

  void Serve(std::string_view request, const Worker::Emit& emit) override {
    emit(std::string(contestants_.status().message()));
    if (!contestants_.ok()) return;
    const auto question = Unpack<Question>(request);
    const Case test_case = UnpackCase(question.packed_case);
    emit(question.answer_for ? PackCase(contestants_->WithAnswer(test_case, *question.answer_for))
                             : Pack(contestants_->Judge(test_case, question.options)));
  }

 private:
  absl::StatusOr<Contestants> contestants_;
};

}  // namespace

IsolatedJudge::IsolatedJudge(Contest contest)
    : contest_(std::move(contest)), worker_([this](Heartbeat& heartbeat) {
        return std::make_unique<JudgeService>(contest_, heartbeat);
      }) {}

absl::StatusOr<Verdict> IsolatedJudge::Judge(const Case& test_case, const Deadline& deadline,
                                             double patience) {
  const absl::StatusOr<Reply> reply =
      Call(Pack(Question{PackCase(test_case), contest_.options}), patience, &deadline);
  if (!reply.ok()) return reply.status();
  if (reply->death) return Verdict{.finding = FindingOf(*reply->death, test_case)};
  return Unpack<Verdict>(reply->records.back());
}

absl::StatusOr<Case> IsolatedJudge::WithAnswer(const Case& test_case, const Finding& finding) {
  const absl::StatusOr<Reply> reply =
      Call(Pack(Question{PackCase(test_case), contest_.options, finding}), kPatience, nullptr);
  if (!reply.ok()) return reply.status();
  return reply->death ? test_case : UnpackCase(reply->records.back());
}

absl::StatusOr<Reply> IsolatedJudge::Call(const std::string& request, double patience,
                                          const Deadline* deadline) {
  // An outside engine's work is not on the worker's CPU clock, and its own time limit is too
  // long for a search among cases that hang.
  constexpr double kLeastWallPatience = 0.05;
  const bool by_wall_clock = contest_.subject_is_external && patience < kPatience;
  if (contest_.subject_is_external) {
    patience = by_wall_clock ? std::max(patience, kLeastWallPatience) : PatienceWith(contest_);
  }
  if (absl::Status sent = worker_.Send(request, patience, by_wall_clock); !sent.ok()) return sent;
  std::optional<Reply> reply;
  while (!reply) {
    if (deadline != nullptr && deadline->Passed()) {
      worker_.Abandon();
      return absl::CancelledError("stopped before the case was judged");
    }
    Worker::Await({&worker_});
    reply = worker_.Poll();
  }
  if (reply->records.empty()) {
    return absl::InternalError("the engine could not be started: " + reply->death->details);
  }
  if (!reply->records.front().empty()) return absl::InvalidArgumentError(reply->records.front());
  return *std::move(reply);
}

}  // namespace redstep
