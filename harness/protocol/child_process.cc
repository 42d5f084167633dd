#include "harness/protocol/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"

namespace redstep {
namespace {

constexpr size_t kErrorTailBytes = 2000;
constexpr size_t kChunkBytes = size_t{1} << 16;

// The guard's descriptors: the program's three streams, then its line to us.
constexpr int kGuardLifeline = 3;
using GuardDescriptors = std::array<int, kGuardLifeline + 1>;

void Close(int& descriptor) {
  if (descriptor >= 0) close(descriptor);
  descriptor = -1;
}

// Appends what can be read now, and closes the descriptor at the end of its stream.
void ReadInto(int& descriptor, std::string& text) {
  std::array<char, kChunkBytes> chunk;
  const ssize_t count = read(descriptor, chunk.data(), chunk.size());
  if (count > 0) text.append(chunk.data(), count);
  if (count == 0) Close(descriptor);
}

// False if the other end has gone.
bool ReceiveNumber(int socket, int& number) {
  return TEMP_FAILURE_RETRY(recv(socket, &number, sizeof number, MSG_WAITALL)) == sizeof number;
}

void TellOwner(int number) { send(kGuardLifeline, &number, sizeof number, MSG_NOSIGNAL); }

void KeepOnly(GuardDescriptors descriptors) {
  for (int& descriptor : descriptors) descriptor = fcntl(descriptor, F_DUPFD, kGuardLifeline + 1);
  for (int target = 0; target <= kGuardLifeline; ++target) dup2(descriptors[target], target);
  fcntl(kGuardLifeline, F_SETFD, FD_CLOEXEC);
  closefrom(kGuardLifeline + 1);
}

// Returns an errno value.
int SpawnInOwnGroup(char* const* arguments, pid_t& program) {
  sigset_t none;
  sigset_t all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  return posix_spawnp(&program, arguments[0], nullptr, &attributes, arguments, environ);
}

// The program's wait status; nothing if the lifeline is cut first.
std::optional<int> AwaitProgram(pid_t program) {
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  std::array<pollfd, 2> watched = {
      {{kGuardLifeline, POLLIN, 0}, {signalfd(-1, &child_ended, SFD_NONBLOCK), POLLIN, 0}}};
  while (watched[0].revents == 0) {
    poll(watched.data(), watched.size(), -1);
    signalfd_siginfo ignored;
    if (read(watched[1].fd, &ignored, sizeof ignored) < 0) continue;
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == program) return status;
    }
  }
  return std::nullopt;
}

// Every orphan below a subreaper becomes its child, so this reaches even those
// that left the program's process group.
void KillChildrenUntilNoneIsLeft() {
  do {
    std::array<char, 4096> list = {};
    const int file = open("/proc/thread-self/children", O_RDONLY);
    if (file < 0 || read(file, list.data(), list.size() - 1) < 0) return;
    close(file);
    char* rest = list.data();
    // A number without its space was cut short, and waits for the next round.
    for (long child = 0; (child = std::strtol(rest, &rest, 10)) > 0 && *rest == ' ';) {
      kill(static_cast<pid_t>(child), SIGKILL);
    }
  } while (waitpid(-1, nullptr, 0) > 0);
}

// The process between us and the program. It outlives us just long enough to
// clean up, which nothing inside a killed process could do.
[[noreturn]] void Guard(char* const* arguments, GuardDescriptors descriptors) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  setsid();
  prctl(PR_SET_NAME, "engine-guard");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  KeepOnly(descriptors);

  pid_t program = 0;
  const int error = SpawnInOwnGroup(arguments, program);
  for (int stream = 0; stream < kGuardLifeline; ++stream) close(stream);
  TellOwner(error);
  if (error != 0) _exit(0);

  const std::optional<int> status = AwaitProgram(program);
  kill(-program, SIGKILL);
  KillChildrenUntilNoneIsLeft();
  if (status) TellOwner(*status);
  _exit(0);
}

Ending EndingOf(int wait_status) {
  if (WIFEXITED(wait_status)) return {.status = WEXITSTATUS(wait_status)};
  return {.status = 128 + WTERMSIG(wait_status), .signal = WTERMSIG(wait_status)};
}

}  // namespace

std::string ToString(Ending ending) {
  if (ending.signal == 0) return absl::StrFormat("exited with status %d", ending.status);
  return absl::StrFormat("was ended by signal %d (%s)", ending.signal, strsignal(ending.signal));
}

std::string Printable(std::string_view text) {
  std::string printable(text);
  for (char& letter : printable) {
    if (letter != '\n' && absl::ascii_iscntrl(letter)) letter = ' ';
  }
  return printable;
}

absl::StatusOr<std::unique_ptr<ChildProcess>> ChildProcess::Start(
    const std::vector<std::string>& arguments) {
  if (arguments.empty()) return absl::InvalidArgumentError("there is no command to run");
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) words.push_back(const_cast<char*>(argument.data()));
  words.push_back(nullptr);

  using Pair = std::array<int, 2>;
  Pair input = {-1, -1};
  Pair output = input;
  Pair errors = input;
  Pair lifeline = input;
  const bool connected = pipe2(input.data(), O_CLOEXEC) == 0 &&
                         pipe2(output.data(), O_CLOEXEC) == 0 &&
                         pipe2(errors.data(), O_CLOEXEC) == 0 &&
                         socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, lifeline.data()) == 0;
  const pid_t guard = connected ? fork() : -1;
  if (guard == 0) Guard(words.data(), {input[0], output[1], errors[1], lifeline[1]});
  int error = errno;
  for (Pair* pair : {&output, &errors, &lifeline}) Close(pair->back());

  std::unique_ptr<ChildProcess> child(new ChildProcess);
  child->owner_ = getpid();
  child->guard_ = guard;
  child->lifeline_ = lifeline[0];
  child->input_ = input[1];
  child->input_reader_ = input[0];
  child->output_ = output[0];
  child->errors_ = errors[0];
  if (guard > 0 && !ReceiveNumber(child->lifeline_, error)) error = ECHILD;
  if (error != 0) {
    return absl::InvalidArgumentError(
        absl::StrFormat("cannot run %s: %s", arguments[0], std::strerror(error)));
  }
  fcntl(child->input_, F_SETFL, O_NONBLOCK);
  return child;
}

ChildProcess::~ChildProcess() {
  if (IsOurs()) Kill();
  for (int* descriptor : {&lifeline_, &input_, &input_reader_, &output_, &errors_}) {
    Close(*descriptor);
  }
}

bool ChildProcess::IsOurs() const { return owner_ == getpid(); }

void ChildProcess::Kill() {
  if (guard_ <= 0) return;
  // Unlike closing, this also cuts the copies that forked processes hold.
  shutdown(lifeline_, SHUT_WR);
  TEMP_FAILURE_RETRY(waitpid(guard_, nullptr, 0));
  guard_ = 0;
}

void ChildProcess::Send(std::string_view text) {
  unsent_ += text;
  WriteInput();
}

void ChildProcess::WriteInput() {
  sent_ += std::max<ssize_t>(0, write(input_, unsent_.data() + sent_, unsent_.size() - sent_));
  if (sent_ < unsent_.size()) return;
  unsent_.clear();
  sent_ = 0;
}

bool ChildProcess::Pump(absl::Time deadline) {
  const absl::Duration left = deadline - absl::Now();
  std::array<pollfd, 4> watched = {{{unsent_.empty() ? -1 : input_, POLLOUT, 0},
                                    {output_, POLLIN, 0},
                                    {errors_, POLLIN, 0},
                                    {lifeline_, POLLIN, 0}}};
  const timespec wait = absl::ToTimespec(std::clamp(left, absl::ZeroDuration(), absl::Hours(1)));
  ppoll(watched.data(), watched.size(), &wait, nullptr);

  if (watched[0].revents != 0) WriteInput();
  if (watched[1].revents != 0) ReadInto(output_, received_);
  if (watched[2].revents != 0) {
    ReadInto(errors_, error_tail_);
    error_tail_.erase(0, error_tail_.size() - std::min(error_tail_.size(), kErrorTailBytes));
  }
  // Its last words come before the news of its end.
  if (watched[3].revents != 0 && watched[1].revents == 0 && watched[2].revents == 0) {
    int status = 0;
    ending_ = EndingOf(ReceiveNumber(lifeline_, status) ? status : SIGKILL);
    Close(lifeline_);
  }
  return left > absl::ZeroDuration();
}

ChildProcess::Read ChildProcess::ReadLine(absl::Duration timeout, size_t max_bytes,
                                          std::string_view& line) {
  size_t end = received_.find('\n', consumed_);
  if (end == std::string::npos) {
    received_.erase(0, consumed_);
    consumed_ = 0;
    const absl::Time deadline = absl::Now() + timeout;
    for (bool in_time = true; end == std::string::npos;) {
      line = received_;
      if (ending_) return Read::kEnded;
      if (received_.size() > max_bytes) return Read::kTooLong;
      if (!in_time) return Read::kTimedOut;
      const size_t searched = received_.size();
      in_time = Pump(deadline);
      end = received_.find('\n', searched);
    }
  }
  line = std::string_view(received_).substr(consumed_, end - consumed_);
  consumed_ = end + 1;
  return Read::kLine;
}

std::optional<Ending> ChildProcess::Await(absl::Duration timeout) {
  Close(input_);
  const absl::Time deadline = absl::Now() + timeout;
  for (bool in_time = true; in_time && !ending_;) {
    received_.clear();
    consumed_ = 0;
    in_time = Pump(deadline);
  }
  return ending_;
}

std::optional<Ending> ChildProcess::Finish(absl::Duration timeout) {
  Await(timeout);
  Kill();
  return ending_;
}

std::string ChildProcess::ErrorTail() {
  Pump(absl::Now());  // A line of output can overtake what was written here before it.
  size_t begin = 0;
  if (error_tail_.size() == kErrorTailBytes) {
    // The first line is only part of one, unless it is all that there is.
    const size_t line_end = error_tail_.find('\n');
    if (line_end < kErrorTailBytes / 2) begin = line_end + 1;
  }
  std::string tail = Printable(std::string_view(error_tail_).substr(begin));
  absl::StripTrailingAsciiWhitespace(&tail);
  return tail;
}

}  // namespace redstep
