#include "harness/campaign/worker.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "harness/campaign/interrupt.h"
#include "model/world/packing.h"

namespace redstep {
namespace {

constexpr int kWatchMilliseconds = 5;
constexpr int kExitMilliseconds = 5000;
// A call may take this many times as long as all that came before it in its request.
constexpr double kHangFactor = 10;
constexpr off_t kPrintedTailBytes = 8192;
constexpr int kPipeBytes = 256 * 1024;

// What a worker says on its socket.
constexpr char kDone = '.';
constexpr char kFull = '!';

absl::Status SystemError(std::string_view what) {
  return absl::UnavailableError(absl::StrFormat("cannot %s: %s", what, std::strerror(errno)));
}

void SendAll(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;  // The reader is dead, which Poll will tell.
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

bool ReceiveAll(int socket, void* buffer, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t got = recv(socket, static_cast<char*>(buffer) + done, size - done, 0);
    if (got == 0 || (got < 0 && errno != EINTR)) return false;
    done += std::max<ssize_t>(got, 0);
  }
  return true;
}

std::string PrintedTail(int file) {
  const off_t end = lseek(file, 0, SEEK_END);
  std::string tail(std::min(end, kPrintedTailBytes), '\0');
  tail.resize(std::max<ssize_t>(pread(file, tail.data(), tail.size(), end - std::ssize(tail)), 0));
  return tail;
}

// The parent is woken only if the pipe is full, so that a record costs no switch of process.
void WriteRecord(int pipe, int socket, std::string_view record) {
  const std::string framed = Pack(record.size()).append(record);
  for (std::string_view rest = framed; true;) {
    rest.remove_prefix(std::max<ssize_t>(write(pipe, rest.data(), rest.size()), 0));
    if (rest.empty()) return;
    SendAll(socket, {&kFull, 1});
    pollfd room = {.fd = pipe, .events = POLLOUT};
    poll(&room, 1, -1);
  }
}

// A sanitizer ends with "SUMMARY: AddressSanitizer: heap-use-after-free file:line",
// and then with a dump of shadow memory that would crowd out the stack.
std::optional<std::string> CutAtSanitizerSummary(std::string& printed) {
  const size_t summary = printed.rfind("SUMMARY: ");
  constexpr std::string_view kTool = "Sanitizer: ";
  const size_t tool = printed.find(kTool, summary);
  if (tool == std::string::npos) return std::nullopt;
  printed = printed.substr(0, printed.find('\n', tool));
  const std::string rest = printed.substr(tool + kTool.size());
  return rest.substr(0, rest.find(' '));
}

std::string KindOfExit(int status) {
  return WIFSIGNALED(status) ? absl::AsciiStrToLower(strsignal(WTERMSIG(status)))
                             : absl::StrFormat("exit %d", WEXITSTATUS(status));
}

}  // namespace

Worker::~Worker() {
  if (!running()) return;
  if (!busy_) {
    // An orderly end lets engines clean up, and a coverage build write its counts.
    shutdown(socket_, SHUT_WR);
    pollfd closed = {.fd = socket_, .events = POLLIN};
    poll(&closed, 1, kExitMilliseconds);
  }
  Kill();
}

absl::Status Worker::Start() {
  std::array<int, 2> sockets = {-1, -1};
  std::array<int, 2> pipe = {-1, -1};
  printed_ = memfd_create("redstep-worker", MFD_CLOEXEC);
  const pid_t parent = getpid();
  heartbeat_->calls = 0;
  std::fflush(nullptr);
  if (printed_ < 0 || pipe2(pipe.data(), O_CLOEXEC | O_NONBLOCK) != 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0 ||
      (pid_ = fork()) < 0) {
    const absl::Status error = SystemError("start a worker process");
    for (const int file : {printed_, pipe[0], pipe[1], sockets[0], sockets[1]}) close(file);
    return error;
  }
  socket_ = sockets[0];
  pipe_ = pipe[0];
  if (pid_ == 0) RunChild(parent, sockets[1], pipe[1]);
  close(sockets[1]);
  close(pipe[1]);
  return absl::OkStatus();
}

void Worker::RunChild(pid_t parent, int socket, int pipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(0);
  setpgid(0, 0);
  const rlimit no_core_files = {};
  setrlimit(RLIMIT_CORE, &no_core_files);
  close(socket_);
  fcntl(pipe, F_SETPIPE_SZ, kPipeBytes);
  fcntl(printed_, F_SETFL, O_APPEND);
  dup2(printed_, STDOUT_FILENO);
  dup2(printed_, STDERR_FILENO);

  // An exception must end this process, not unwind into its copy of the parent's stack.
  [&]() noexcept {
    const Emit emit = std::bind_front(WriteRecord, pipe, socket);
    const std::unique_ptr<Service> service = make_service_(*heartbeat_);
    std::string request;
    for (size_t size = 0; ReceiveAll(socket, &size, sizeof size);) {
      request.resize(size);
      if (!ReceiveAll(socket, request.data(), size)) break;
      heartbeat_->earlier = 0;
      service->Serve(request, emit);
      SendAll(socket, {&kDone, 1});
    }
  }();
  std::exit(0);
}

absl::Status Worker::Send(std::string_view request, double patience, bool by_wall_clock) {
  if (!running()) {
    if (absl::Status started = Start(); !started.ok()) return started;
  } else if (ftruncate(printed_, 0) != 0) {
    return SystemError("forget what a worker printed");
  }
  busy_ = true;
  patience_ = patience;
  by_wall_clock_ = by_wall_clock;
  watched_call_ = 0;
  SendAll(socket_, Pack(request.size()));
  SendAll(socket_, request);
  return absl::OkStatus();
}

std::optional<Reply> Worker::Poll() {
  if (!busy_) return std::nullopt;
  char news = 0;
  recv(socket_, &news, 1, MSG_DONTWAIT);
  if (news == kFull) Drain();
  if (news == kDone) {
    busy_ = false;
    cpu_at_request_ = ChildCpuSeconds();
    return Reply{.records = TakeRecords()};
  }
  // The socket alone cannot tell of a death: the worker's own children may hold it open.
  siginfo_t ended = {};
  waitid(P_PID, pid_, &ended, WEXITED | WNOHANG | WNOWAIT);
  if (ended.si_pid != 0) return Bury(/*hang=*/false);
  if (IsHung()) return Bury(/*hang=*/true);
  return std::nullopt;
}

std::vector<std::string> Worker::Abandon() {
  return running() ? Bury(/*hang=*/false).records : std::vector<std::string>();
}

void Worker::Await(const std::vector<Worker*>& workers) {
  std::vector<pollfd> sockets;
  for (const Worker* worker : workers) {
    if (worker->busy_) sockets.push_back({.fd = worker->socket_, .events = POLLIN});
  }
  poll(sockets.data(), sockets.size(), kWatchMilliseconds);
}

double Worker::ChildCpuSeconds() const {
  clockid_t clock = 0;
  return clock_getcpuclockid(pid_, &clock) == 0 ? std::max(SecondsOn(clock), cpu_at_request_)
                                                : cpu_at_request_;
}

bool Worker::IsHung() {
  // The clock is read between two looks at the call, so that the time is all its own.
  const uint64_t call = heartbeat_->calls;
  const double cpu = ChildCpuSeconds();
  const double allowance = heartbeat_->allowance;
  if (call % 2 == 0 || call != heartbeat_->calls) return false;
  if (call != watched_call_) {
    watched_call_ = call;
    cpu_at_call_ = cpu;
    wall_at_call_ = WallSeconds();
  }
  if (by_wall_clock_) {
    return WallSeconds() - wall_at_call_ >
           patience_ + allowance + kHangFactor * heartbeat_->earlier;
  }
  // The CPU time before the call is known only to the nearest look, and its
  // wall time grows with the machine's load, so the lesser of them counts.
  const double before = std::min(cpu_at_call_ - cpu_at_request_, heartbeat_->earlier.load());
  return cpu - cpu_at_call_ > patience_ + allowance + kHangFactor * before;
}

Reply Worker::Bury(bool hang) {
  cpu_at_request_ = ChildCpuSeconds();
  std::string printed = PrintedTail(printed_);
  Reply reply = {.records = TakeRecords()};
  const int status = Kill();
  const std::string kind =
      hang ? "an endless call" : CutAtSanitizerSummary(printed).value_or(KindOfExit(status));
  absl::StripTrailingAsciiWhitespace(&printed);
  reply.death = {.hang = hang,
                 .kind = kind,
                 .details = printed.empty() ? kind : kind + ", after printing:\n" + printed,
                 .in_call = heartbeat_->calls % 2 == 1,
                 .in_reference = heartbeat_->in_reference,
                 .edits = heartbeat_->edits,
                 .ticks = heartbeat_->ticks};
  return reply;
}

void Worker::Drain() {
  std::array<char, 65536> buffer;
  for (ssize_t got = 0; (got = read(pipe_, buffer.data(), buffer.size())) > 0;) {
    received_.append(buffer.data(), got);
  }
}

std::vector<std::string> Worker::TakeRecords() {
  Drain();
  const std::string journal = std::exchange(received_, {});
  std::vector<std::string> records;
  for (std::string_view rest = journal; rest.size() >= sizeof(size_t);) {
    const auto size = packing::Take<size_t>(rest);
    if (size > rest.size()) break;  // It died while writing this one.
    records.emplace_back(rest.substr(0, size));
    rest.remove_prefix(size);
  }
  return records;
}

int Worker::Kill() {
  kill(pid_, SIGKILL);
  kill(-pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  for (const int file : {socket_, pipe_, printed_}) close(file);
  pid_ = 0;
  busy_ = false;
  earlier_cpu_ += std::exchange(cpu_at_request_, 0);
  return status;
}

}  // namespace redstep
