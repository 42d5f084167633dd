#include "harness/status_line.h"

#include <unistd.h>

#include <cstdio>

namespace redstep {
namespace {

std::chrono::steady_clock::time_point NextTime(bool terminal) {
  return std::chrono::steady_clock::now() + std::chrono::milliseconds(terminal ? 250 : 15'000);
}

}  // namespace

StatusLine::StatusLine() : terminal_(isatty(STDERR_FILENO) != 0), next_(NextTime(terminal_)) {}

void StatusLine::Show(const std::string& text) {
  if (!Due()) return;
  next_ = NextTime(terminal_);
  shown_ = terminal_;
  // Wrapping is off while the line is drawn, so that a long one stays one line.
  std::fprintf(stderr, terminal_ ? "\r\x1b[?7l%s\x1b[K\x1b[?7h" : "%s\n", text.c_str());
}

void StatusLine::Clear() {
  if (shown_) std::fputs("\r\x1b[K", stderr);
  shown_ = false;
}

}  // namespace redstep
