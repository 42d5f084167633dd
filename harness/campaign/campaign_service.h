#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "harness/campaign/campaign.h"

// What a campaign asks of its workers, and what they answer. A case's turn is
// its place among the cases of its shard.

namespace redstep {

inline uint64_t IndexOfTurn(Shard shard, int64_t turn) {
  return shard.remainder + static_cast<uint64_t>(turn) * shard.count;
}

// The case of this turn has learnt from exactly the turns before the one
// returned. The lag lets later turns run while earlier ones are unfinished, and
// it depends on the turn alone, so that the number of workers changes nothing.
int64_t Horizon(int64_t turn);

// A case that reached something new.
struct Lesson {
  int64_t turn = 0;
  std::string packed_case;
  std::vector<uint32_t> news;
};

// Answered, for each turn, by the packed case and then by its Result.
struct RunTask {
  int64_t first = 0;
  int64_t end = 0;
  std::vector<Lesson> lessons;  // Those that this process has not been sent before.
};
struct Result {
  Verdict verdict;
  std::vector<uint32_t> news;
  TimeSplit split;
};

// Answered by a ShrinkAnswer.
struct ShrinkTask {
  std::string packed_case;
  Finding finding;
};
struct ShrinkAnswer {
  std::string packed_case;
  Finding finding;
  Reduction reduction = Reduction::kFinished;
  int64_t tries = 0;
  double seconds = 0;
  double cpu_seconds = 0;
};

using Task = std::variant<RunTask, ShrinkTask>;

// Every reply begins with a record that is empty, or else an error. `explorer`
// is the forked process's copy of its parent's.
std::unique_ptr<Worker::Service> MakeCampaignService(const CampaignOptions& options,
                                                     const Deadline& deadline, Explorer& explorer,
                                                     Heartbeat& heartbeat);

// clang-format off
template <> inline constexpr int kFieldCount<Lesson> = 3;
template <> inline constexpr int kFieldCount<RunTask> = 3;
template <> inline constexpr int kFieldCount<Result> = 3;
template <> inline constexpr int kFieldCount<TimeSplit> = 3;
template <> inline constexpr int kFieldCount<ShrinkTask> = 2;
template <> inline constexpr int kFieldCount<ShrinkAnswer> = 6;
// clang-format on

}  // namespace redstep
