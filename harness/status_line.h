#pragma once

#include <chrono>
#include <string>

namespace redstep {

// Progress of long work, on standard error. A terminal gets one line that is
// rewritten; a log gets a new line now and then. Short work prints nothing.
class StatusLine {
 public:
  StatusLine();
  ~StatusLine() { Clear(); }
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;

  // Whether Show would print now, so that callers need not format in vain.
  bool Due() const { return std::chrono::steady_clock::now() >= next_; }
  void Show(const std::string& text);
  // Call it before printing anything else.
  void Clear();

 private:
  bool terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace redstep
