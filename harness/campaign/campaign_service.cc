#include "harness/campaign/campaign_service.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <utility>

namespace redstep {
namespace {

// The lag grows with the campaign: at first feedback should come soon, later
// many cores should have work.
constexpr int64_t kLeastLag = 128;
constexpr int64_t kMostLag = 8192;

// One case in eight, spread evenly over any number of shards.
bool ChecksRelations(uint64_t index) { return (index * 0x9E3779B97F4A7C15ULL) >> 61 == 0; }

class CampaignService : public Worker::Service {
 public:
  CampaignService(const CampaignOptions& options, const Deadline& deadline, Explorer& explorer,
                  Heartbeat& heartbeat)
      : options_(options),
        deadline_(deadline),
        explorer_(explorer),
        contestants_(Contestants::Create(options.contest, heartbeat, &explorer.tracer())) {}

  void Serve(std::string_view request, const Worker::Emit& emit) override {
    auto task = Unpack<Task>(request);
    std::visit([&](auto& chosen) { Do(chosen, emit); }, task);
  }

 private:
  void Do(RunTask& task, const Worker::Emit& emit) {
    emit(std::string(contestants_.status().message()));
    if (!contestants_.ok()) return;
    std::ranges::move(task.lessons, std::back_inserter(lessons_));
    for (int64_t turn = task.first; turn < task.end && !deadline_.Passed(); ++turn) {
      RunTurn(turn, emit);
    }
  }

  void RunTurn(int64_t turn, const Worker::Emit& emit) {
    const double began = WallSeconds();
    for (; !lessons_.empty() && lessons_.front().turn < Horizon(turn); lessons_.pop_front()) {
      explorer_.Learn(UnpackCase(lessons_.front().packed_case), lessons_.front().news);
    }
    const uint64_t index = IndexOfTurn(options_.shard, turn);
    const Case test_case = explorer_.Next(index);
    emit(PackCase(test_case));

    const double generated = WallSeconds();
    const double simulated_before = contestants_->simulating_seconds();
    JudgeOptions terms = options_.contest.options;
    if (!ChecksRelations(index)) terms.relations = {};
    Result result = {.verdict = contestants_->Judge(test_case, terms),
                     .news = explorer_.TakeNews()};
    const double simulating = contestants_->simulating_seconds() - simulated_before;
    result.split = {generated - began, simulating, WallSeconds() - generated - simulating};
    emit(Pack(result));
  }

  void Do(const ShrinkTask& task, const Worker::Emit& emit) {
    const absl::StatusOr<Repro> repro =
        ReduceFinding(options_.contest, UnpackCase(task.packed_case), task.finding,
                      {.deadline = Deadline(options_.shrink_seconds)});
    emit(std::string(repro.status().message()));
    if (!repro.ok()) return;
    const Reduced& reduced = repro->reduced;
    emit(Pack(ShrinkAnswer{PackCase(reduced.test_case), repro->finding, reduced.reduction,
                           reduced.tries, reduced.seconds, reduced.cpu_seconds}));
  }

  const CampaignOptions& options_;
  const Deadline& deadline_;
  Explorer& explorer_;
  absl::StatusOr<Contestants> contestants_;
  std::deque<Lesson> lessons_;
};

}  // namespace

int64_t Horizon(int64_t turn) { return turn - std::clamp(turn / 8, kLeastLag, kMostLag); }

std::unique_ptr<Worker::Service> MakeCampaignService(const CampaignOptions& options,
                                                     const Deadline& deadline, Explorer& explorer,
                                                     Heartbeat& heartbeat) {
  return std::make_unique<CampaignService>(options, deadline, explorer, heartbeat);
}

}  // namespace redstep
