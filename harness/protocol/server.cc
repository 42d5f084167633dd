#include "harness/protocol/server.h"

#include <istream>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "harness/protocol/messages.h"
#include "harness/protocol/told_world.h"

namespace redstep {
namespace {

// A flush for every line would cost more than the ticks do. This is far below
// the time for which the other end waits.
constexpr absl::Duration kFlushInterval = absl::Milliseconds(100);

class Run {
 public:
  Run(Simulator& simulator, const Case& test_case, std::ostream& answers)
      : simulator_(simulator), case_(test_case), answers_(answers), told_(ToldAtFirst(test_case)) {}

  void LookAtEach() {
    simulator_.Load(case_, Plan::kWatchEveryMoment);
    if (Goes()) Send(WholeLook());
    const int stride = simulator_.capabilities().ticks_per_step;
    ForEachStep(case_.steps, [&](const Step& step) {
      if (const auto* wait = std::get_if<Wait>(&step)) {
        for (int64_t done = 0; done < wait->ticks && Goes(); done += stride) {
          simulator_.Tick(stride);
          SendChanges();
        }
      } else if (const auto* edit = std::get_if<Edit>(&step)) {
        simulator_.Apply(*edit);
        SendChanges();
      } else if (const auto* hint = std::get_if<Hint>(&step)) {
        simulator_.Advise(*hint);
        SendChanges();
      }
      return Goes();
    });
    SendEnd();
  }

  void LookAtEnd() {
    simulator_.Load(case_, Plan::kWatchEnd);
    // At once, for `bench` tells loading from running by it.
    if (Goes()) answers_ << Line(Answer{}) << std::flush;
    RunSteps(simulator_, case_.steps);
    SendEnd();
  }

 private:
  bool Goes() const { return simulator_.stop() == nullptr && answers_.good(); }

  Answer Telling(Changes changes) const {
    if (changes.tick_order == told_.tick_order) changes.tick_order.reset();
    const bool is_news = !changes.blocks.empty() || !changes.data.empty() || changes.tick_order ||
                         changes.activity != told_.activity;
    return is_news ? Answer{.changes = std::move(changes)} : Answer{};
  }

  Answer WholeLook() {
    Snapshot now = simulator_.TakeSnapshot();
    const bool changes_suffice = now.frames == told_.frames && now.occupants == told_.occupants;
    Answer answer = changes_suffice ? Telling(ChangesBetween(told_, now)) : Answer{.state = now};
    told_ = std::move(now);
    return answer;
  }

  void SendChanges() {
    if (!Goes()) return;
    Changes changes;
    simulator_.TakeChanges(changes);
    const Answer answer = Telling(std::move(changes));
    if (answer.changes) ApplyChanges(*answer.changes, told_);
    Send(answer);
  }

  void SendEnd() {
    Answer answer = Goes() ? WholeLook() : Answer{};
    answer.end = true;
    if (const Stop* stop = simulator_.stop()) answer = {.stop = *stop};
    answer.statistics = simulator_.statistics();
    Send(answer);
  }

  void Send(const Answer& answer) {
    answers_ << Line(answer);
    if (const absl::Time now = absl::Now(); now - last_flush_ > kFlushInterval) {
      answers_.flush();
      last_flush_ = now;
    }
  }

  Simulator& simulator_;
  const Case& case_;
  std::ostream& answers_;
  Snapshot told_;
  absl::Time last_flush_ = absl::Now();
};

// The same request with "look":"end", if it ends as ours do; else a text that no line equals.
std::string Unwatched(const std::string& line) {
  constexpr std::string_view kWatched = R"("look":"each"})";
  if (!line.ends_with(kWatched)) return "\n";
  return line.substr(0, line.size() - kWatched.size()) + R"("look":"end"})";
}

}  // namespace

absl::Status Serve(Simulator& simulator, std::istream& requests, std::ostream& answers) {
  std::string line;
  std::string same_run_unwatched;
  absl::StatusOr<Request> request;
  for (int64_t number = 1; std::getline(requests, line); ++number) {
    // Most cases come twice in a row, and reading one costs more than running it.
    if (request.ok() && line == same_run_unwatched) {
      request->look = Look::kEnd;
    } else {
      request = ParseRequest(line);
      same_run_unwatched = Unwatched(line);
    }
    if (!request.ok()) {
      return absl::InvalidArgumentError(
          absl::StrFormat("request %d: %s", number, request.status().message()));
    }
    if (!request->run) {
      answers << Line(Hello{.capabilities = simulator.capabilities()});
    } else if (request->look == Look::kEach) {
      Run(simulator, *request->run, answers).LookAtEach();
    } else {
      Run(simulator, *request->run, answers).LookAtEnd();
    }
    if (!answers.flush()) return absl::UnavailableError("cannot write the answers");
  }
  return absl::OkStatus();
}

}  // namespace redstep
