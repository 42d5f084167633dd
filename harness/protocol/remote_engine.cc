#include "harness/protocol/remote_engine.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "harness/protocol/child_process.h"
#include "harness/protocol/messages.h"
#include "harness/protocol/told_world.h"

namespace redstep {
namespace {

// The limits of docs/protocol.md.
constexpr size_t kLineBytes = size_t{16} << 20;
constexpr size_t kLineBytesPerBlock = 400;
constexpr double kBlocksPerTimeout = 100'000;
constexpr double kTicksPerTimeout = 1'000;

// How long an engine may take to finish a run that nobody waits for, or to exit.
constexpr absl::Duration kGrace = absl::Seconds(1);

// An engine is never sent the answers that a case expects.
Steps StepsToSend(const Steps& steps, bool with_hints) {
  Steps sent;
  for (const Step& step : steps) {
    if (const auto* repeat = std::get_if<Repeat>(&step)) {
      Steps inner = StepsToSend(repeat->steps, with_hints);
      if (!inner.empty()) sent.emplace_back(Repeat{repeat->times, std::move(inner)});
    } else if (std::holds_alternative<Wait>(step) || std::holds_alternative<Edit>(step) ||
               (with_hints && std::holds_alternative<Hint>(step))) {
      sent.push_back(step);
    }
  }
  return sent;
}

// Of steps that are sent.
int64_t CountMoments(const Steps& steps, int ticks_per_step) {
  int64_t moments = 0;
  for (const Step& step : steps) {
    if (const auto* repeat = std::get_if<Repeat>(&step)) {
      moments += repeat->times * CountMoments(repeat->steps, ticks_per_step);
    } else {
      const auto* wait = std::get_if<Wait>(&step);
      moments += wait != nullptr ? wait->ticks / ticks_per_step : 1;
    }
  }
  return moments;
}

std::string Excerpt(std::string_view line) {
  constexpr size_t kShownBytes = 120;
  return Printable(line.substr(0, kShownBytes)) + (line.size() > kShownBytes ? "..." : "");
}

class RemoteEngine final : public Simulator {
 public:
  RemoteEngine(std::string command, absl::Duration hello_timeout)
      : command_(std::move(command)), hello_timeout_(hello_timeout) {}

  ~RemoteEngine() override {
    if (child_ && child_->IsOurs() && !running_) child_->Finish(kGrace);
  }

  // Starts the program and greets it, or sets the stop.
  void Connect() {
    absl::StatusOr<std::unique_ptr<ChildProcess>> child =
        ChildProcess::Start({"/bin/sh", "-c", command_});
    if (!child.ok()) return Fail(std::string(child.status().message()));
    child_ = *std::move(child);
    child_->Send(HelloRequestLine());
    if (std::optional<Hello> hello = Receive(ParseHello, hello_timeout_)) hello_ = *hello;
  }

  Capabilities capabilities() const override { return hello_.capabilities; }

  void Load(const Case& test_case, Plan plan) override {
    AbandonRun();
    plan_ = plan;
    stop_.reset();
    statistics_ = {};
    unseen_.reset();
    has_looked_ = false;
    tick_ = 0;
    sent_ = {.controller = test_case.controller,
             .origin = test_case.origin,
             .start = test_case.start,
             .world = test_case.world};
    if (plan != Plan::kUnknown) sent_.steps = StepsToSend(test_case.steps, hello_.takes_hints);
    moments_left_ = CountMoments(sent_.steps, hello_.capabilities.ticks_per_step);
    if (plan != Plan::kUnknown) BeginRun();
  }

  void Apply(const Edit& edit) override {
    if (plan_ == Plan::kUnknown) sent_.steps.emplace_back(edit);
    Pass(1);
  }

  void Tick(int64_t ticks) override {
    if (plan_ == Plan::kUnknown) sent_.steps.emplace_back(Wait{ticks});
    tick_ += ticks;
    Pass(ticks / hello_.capabilities.ticks_per_step);
  }

  void Advise(Hint hint) override {
    if (!hello_.takes_hints) return;
    if (plan_ == Plan::kUnknown) sent_.steps.emplace_back(hint);
    Pass(1);
  }

  const Stop* stop() const override { return stop_ ? &*stop_ : nullptr; }

  Snapshot TakeSnapshot() override {
    if (plan_ == Plan::kUnknown && !stop_) BeginRun();
    // A watched run has one answer for its start and another for its end, even without steps.
    if (!IsWatched() || (has_looked_ && moments_left_ == 0)) AwaitEnd();
    has_looked_ = true;
    unseen_.reset();
    return told_;
  }

  void TakeChanges(Changes& changes) override {
    if (!IsWatched()) {
      const Snapshot before = told_;
      changes = ChangesBetween(before, TakeSnapshot());
      return;
    }
    changes = unseen_ ? *std::move(unseen_) : Changes{.activity = told_.activity};
    unseen_.reset();
  }

  Statistics statistics() const override { return statistics_; }

 private:
  bool IsWatched() const { return plan_ == Plan::kWatchEveryMoment; }

  void BeginRun() {
    told_ = ToldAtFirst(sent_);
    if (std::optional<std::string> lack = FindUnsupported(hello_.capabilities, sent_)) {
      stop_ = Stop{.kind = Stop::Kind::kDeclined, .reason = "it lacks " + *lack};
      return;
    }
    if (!child_) Connect();
    if (stop_) return;
    child_->Send(RunRequestLine(sent_, IsWatched() ? Look::kEach : Look::kEnd));
    running_ = true;
    ReadAnswer(/*is_end=*/false, Timeout(0));
  }

  // The caller has gone this many moments further.
  void Pass(int64_t moments) {
    if (plan_ == Plan::kUnknown) return;
    moments_left_ -= moments;
    if (IsWatched()) {
      for (; moments > 0 && running_; --moments) ReadAnswer(/*is_end=*/false, Timeout(0));
    } else if (moments_left_ <= 0) {
      AwaitEnd();
    }
  }

  void AwaitEnd() {
    if (running_) ReadAnswer(/*is_end=*/true, Timeout(IsWatched() ? 0 : TotalTicks(sent_.steps)));
  }

  absl::Duration Timeout(int64_t ticks) const {
    const auto blocks = static_cast<double>(sent_.world.blocks.size());
    return absl::Seconds(hello_.timeout_seconds * (1 + blocks / kBlocksPerTimeout) *
                         (1 + static_cast<double>(ticks) / kTicksPerTimeout));
  }

  size_t MaxLineBytes() const { return kLineBytes + kLineBytesPerBlock * told_.blocks.size(); }

  void ReadAnswer(bool is_end, absl::Duration timeout) {
    std::optional<Answer> answer = Receive(ParseAnswer, timeout);
    if (!answer) return;
    running_ = !answer->IsLast();
    statistics_ = answer->statistics;
    if (answer->stop) {
      stop_ = std::move(answer->stop);
      stop_->reason = Printable(stop_->reason);
    } else if (answer->end && !is_end) {
      Fail(R"(it sent "end" too early: one answer is due for the start, then with "look":"each" )"
           "one for each edit and each tick, then the end");
    } else if (!answer->end && is_end) {
      Fail(R"(it sent too many answers, or its last one lacks "end":true)");
    } else if (answer->state) {
      Note(ChangesBetween(told_, *answer->state));
      told_ = *std::move(answer->state);
    } else if (answer->changes) {
      ApplyChanges(*answer->changes, told_);
      Note(*std::move(answer->changes));
    }
  }

  void Note(Changes changes) {
    if (unseen_) {
      AppendChanges(changes, *unseen_);
    } else {
      unseen_ = std::move(changes);
    }
  }

  // The next line as a message, or nothing and a stop.
  template <typename Message>
  std::optional<Message> Receive(absl::StatusOr<Message> (*parse)(std::string_view),
                                 absl::Duration timeout) {
    std::string_view line;
    switch (child_->ReadLine(timeout, MaxLineBytes(), line)) {
      case ChildProcess::Read::kLine: {
        absl::StatusOr<Message> message = parse(line);
        if (message.ok()) return *std::move(message);
        Fail(absl::StrFormat("it broke the protocol: %s\nin the line: %s",
                             Printable(std::string(message.status().message())), Excerpt(line)));
        break;
      }
      case ChildProcess::Read::kEnded:
        Fail(absl::StrFormat("it %s before it had answered",
                             ToString(child_->Finish(absl::ZeroDuration()).value_or(Ending{}))));
        break;
      case ChildProcess::Read::kTimedOut:
        Fail(absl::StrFormat("it sent no whole line within %.1f seconds; does it flush its output?",
                             absl::ToDoubleSeconds(timeout)),
             Stop::Kind::kEngineHang);
        break;
      case ChildProcess::Read::kTooLong:
        Fail(absl::StrFormat("it sent a line of over %d MiB, which begins: %s",
                             MaxLineBytes() >> 20, Excerpt(line)));
        break;
    }
    return std::nullopt;
  }

  void Fail(std::string reason, Stop::Kind kind = Stop::Kind::kEngineCrash) {
    if (const std::string tail = child_ ? child_->ErrorTail() : ""; !tail.empty()) {
      reason +=
          "\nthe end of its standard error:\n| " + absl::StrReplaceAll(tail, {{"\n", "\n| "}});
    }
    stop_ = Stop{.kind = kind, .tick = tick_, .reason = std::move(reason)};
    child_.reset();
    running_ = false;
  }

  // Leaves the program ready for a request, or gone.
  void AbandonRun() {
    if (child_ && !child_->IsOurs()) child_.reset();
    if (child_ && running_ && !SkipRestOfRun()) child_.reset();
    running_ = false;
  }

  bool SkipRestOfRun() {
    const absl::Time deadline = absl::Now() + kGrace;
    std::string_view line;
    // One line for each moment and one for the end: reading on would only wade through a flood.
    for (int64_t lines = std::max<int64_t>(moments_left_, 0) + 1; lines > 0; --lines) {
      const absl::Time now = absl::Now();
      if (now >= deadline) break;
      if (child_->ReadLine(deadline - now, MaxLineBytes(), line) != ChildProcess::Read::kLine)
        break;
      // Most lines need no parsing to show that they are not the last.
      if (!line.contains(R"("end")") && !line.contains(R"("stop")")) continue;
      const absl::StatusOr<Answer> answer = ParseAnswer(line);
      if (!answer.ok() || answer->IsLast()) return answer.ok();
    }
    return false;
  }

  const std::string command_;
  const absl::Duration hello_timeout_;
  std::unique_ptr<ChildProcess> child_;
  Hello hello_;
  bool running_ = false;  // The program has yet to send the last line of a run.

  Plan plan_ = Plan::kUnknown;
  Case sent_;
  int64_t moments_left_ = 0;
  int64_t tick_ = 0;
  bool has_looked_ = false;
  Snapshot told_;
  std::optional<Changes> unseen_;
  std::optional<Stop> stop_;
  Statistics statistics_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Simulator>> MakeRemoteEngine(const std::string& command,
                                                            absl::Duration hello_timeout) {
  auto engine = std::make_unique<RemoteEngine>(command, hello_timeout);
  engine->Connect();
  if (const Stop* stop = engine->stop()) {
    return absl::InvalidArgumentError(
        absl::StrFormat("exec:%s did not answer the hello: %s", command, stop->reason));
  }
  return std::unique_ptr<Simulator>(std::move(engine));
}

}  // namespace redstep
