#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "harness/campaign/shared_memory.h"

namespace redstep {

// What a worker is doing, for its parent to watch. Only the worker writes it.
struct Heartbeat {
  // Rises when a watched call begins and when it ends, so it is odd during one.
  std::atomic<uint64_t> calls;
  // CPU seconds that the call may take beyond the usual, for the size of its job.
  std::atomic<double> allowance;
  std::atomic<double> earlier;  // Wall seconds of the calls before it in this request.
  // Whose call it is, and how far that side has come since its Load.
  std::atomic<bool> in_reference;
  std::atomic<int64_t> edits;
  std::atomic<int64_t> ticks;
};

// How a worker ended before its time.
struct Death {
  bool hang = false;
  std::string kind;     // Such as "segmentation fault", "heap-use-after-free" or "exit 3".
  std::string details;  // The same, with the end of what it printed.
  bool in_call = false;
  bool in_reference = false;
  int64_t edits = 0;
  int64_t ticks = 0;
};

struct Reply {
  // All that the request emitted, also if the worker then died.
  std::vector<std::string> records;
  std::optional<Death> death;
};

// A forked process that serves one request at a time. It starts with the first
// request, and again with the first after a death. It never outlives its
// parent, and Ctrl-C does not reach it.
class Worker {
 public:
  using Emit = std::function<void(std::string_view record)>;

  // Lives in the forked process.
  class Service {
   public:
    virtual ~Service() = default;
    virtual void Serve(std::string_view request, const Emit& emit) = 0;
  };
  using ServiceFactory = std::function<std::unique_ptr<Service>(Heartbeat& heartbeat)>;

  explicit Worker(ServiceFactory make_service) : make_service_(std::move(make_service)) {}
  ~Worker();

  bool running() const { return pid_ > 0; }
  bool busy() const { return busy_; }
  // Of all the processes that it has been, up to their last reply.
  double cpu_seconds() const { return earlier_cpu_ + cpu_at_request_; }

  // A watched call is a hang once it has used more CPU time than `patience`
  // seconds, plus its allowance, plus a multiple of what the request had used
  // before it. Fails only if no process can be started.
  // With `by_wall_clock`, the call's wall time counts in place of its CPU time.
  absl::Status Send(std::string_view request, double patience, bool by_wall_clock = false);
  // The reply, if it is there. Does not block.
  std::optional<Reply> Poll();
  // Ends the process, and returns what the open request has emitted.
  std::vector<std::string> Abandon();

  // Sleeps until one of the busy workers has news, or for a few milliseconds.
  static void Await(const std::vector<Worker*>& workers);

 private:
  absl::Status Start();
  [[noreturn]] void RunChild(pid_t parent, int socket, int pipe);
  double ChildCpuSeconds() const;
  bool IsHung();
  Reply Bury(bool hang);
  void Drain();
  std::vector<std::string> TakeRecords();
  // Returns the wait status.
  int Kill();

  ServiceFactory make_service_;
  SharedMemory<Heartbeat> heartbeat_;
  pid_t pid_ = 0;
  int socket_ = -1;   // Requests go down it, and a byte comes back after each.
  int pipe_ = -1;     // The records come up it.
  int printed_ = -1;  // A file in memory with its standard output and error.
  std::string received_;
  bool busy_ = false;
  double patience_ = 0;
  bool by_wall_clock_ = false;
  double earlier_cpu_ = 0;
  double cpu_at_request_ = 0;
  uint64_t watched_call_ = 0;
  double cpu_at_call_ = 0;
  double wall_at_call_ = 0;
};

}  // namespace redstep
