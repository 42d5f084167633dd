#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace redstep {

// How a program ended.
struct Ending {
  int status = 0;  // 128 plus the signal, if one ended it.
  int signal = 0;
};
// Such as "exited with status 3" or "was ended by signal 11 (Segmentation fault)".
std::string ToString(Ending ending);

// Another program, with pipes on its three standard streams. It and all its
// descendants end when it exits, when this object goes, and when our own process
// dies, even by SIGKILL. It is outside our session, so Ctrl-C does not reach it.
class ChildProcess {
 public:
  // The first argument is looked up in PATH.
  static absl::StatusOr<std::unique_ptr<ChildProcess>> Start(
      const std::vector<std::string>& arguments);

  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  // After a fork the copy must not be used. Destroying it leaves the program alone.
  bool IsOurs() const;

  // Never blocks: what the pipe cannot take is written while we wait for a line.
  void Send(std::string_view text);

  enum class Read : uint8_t { kLine, kEnded, kTimedOut, kTooLong };
  // `line` lacks its line feed and holds until the next call. After kTooLong it
  // is what has come so far.
  Read ReadLine(absl::Duration timeout, size_t max_bytes, std::string_view& line);

  // Closes its input and discards its output until it ends. Nothing if it had
  // to be killed because the time ran out.
  std::optional<Ending> Finish(absl::Duration timeout);
  // The same, but a program that has not ended runs on.
  std::optional<Ending> Await(absl::Duration timeout);

  // The last lines of its standard error, without control characters.
  std::string ErrorTail();

 private:
  ChildProcess() = default;
  // Waits until something can move, and moves it. False once the deadline has passed.
  bool Pump(absl::Time deadline);
  void WriteInput();
  void Kill();

  pid_t owner_ = 0;
  pid_t guard_ = 0;
  int lifeline_ = -1;
  int input_ = -1;
  int input_reader_ = -1;  // Held open, so that a write never raises SIGPIPE.
  int output_ = -1;
  int errors_ = -1;

  std::string unsent_;
  size_t sent_ = 0;
  std::string received_;
  size_t consumed_ = 0;
  std::string error_tail_;
  std::optional<Ending> ending_;
};

// The text with every control character but the line feed replaced, so that it
// is safe on a terminal.
std::string Printable(std::string_view text);

}  // namespace redstep
