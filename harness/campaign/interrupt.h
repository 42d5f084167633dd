#pragma once

#include <ctime>
#include <optional>

namespace redstep {

// From now on Ctrl-C or SIGTERM only sets a flag, which forked workers see too.
// A second one, a second or more later, ends the program.
void CatchInterrupts();
bool Interrupted();

double SecondsOn(clockid_t clock);
// On a clock that all processes share.
double WallSeconds();
// Of this process alone.
double CpuSeconds();

// When to give up: at a time, if there is one, and on Ctrl-C.
class Deadline {
 public:
  Deadline() = default;
  explicit Deadline(std::optional<double> seconds_from_now);

  bool Passed() const { return Interrupted() || (end_ && WallSeconds() >= *end_); }

 private:
  std::optional<double> end_;
};

}  // namespace redstep
