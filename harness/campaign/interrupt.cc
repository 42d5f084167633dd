#include "harness/campaign/interrupt.h"

#include <atomic>
#include <csignal>
#include <ctime>

#include "harness/campaign/shared_memory.h"

namespace redstep {
namespace {

// When the first interrupt came; 0 before that.
std::atomic<double>* interrupted_at = nullptr;

void OnInterrupt(int signal) {
  // `timeout` and job schedulers send one signal twice: to the process and to its group.
  if (*interrupted_at == 0) {
    *interrupted_at = WallSeconds();
  } else if (WallSeconds() - *interrupted_at >= 1) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

}  // namespace

void CatchInterrupts() {
  static auto* const shared = new SharedMemory<std::atomic<double>>;
  interrupted_at = &**shared;
  std::signal(SIGINT, OnInterrupt);
  std::signal(SIGTERM, OnInterrupt);
}

bool Interrupted() { return interrupted_at != nullptr && *interrupted_at != 0; }

double SecondsOn(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

double WallSeconds() { return SecondsOn(CLOCK_MONOTONIC); }

double CpuSeconds() { return SecondsOn(CLOCK_PROCESS_CPUTIME_ID); }

Deadline::Deadline(std::optional<double> seconds_from_now) {
  if (seconds_from_now) end_ = WallSeconds() + *seconds_from_now;
}

}  // namespace redstep
