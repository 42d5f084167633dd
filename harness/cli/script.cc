#include "harness/cli/script.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <map>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "corpus/formats/case_json.h"
#include "harness/cli/options.h"

namespace redstep {
namespace {

constexpr int64_t kLatestUse = 1'000'000'000;

// By tick, and within a tick in the order given.
using Uses = std::multimap<int64_t, Pos>;

absl::StatusOr<Uses> ParseUses(const std::vector<std::string>& texts) {
  Uses uses;
  for (const std::string& text : texts) {
    const size_t at = text.find('@');
    int64_t tick = 0;
    if (at != std::string::npos &&
        (!absl::SimpleAtoi(text.substr(at + 1), &tick) || tick < 0 || tick > kLatestUse)) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "--use %s: use POS@TICK with a tick from 0 to %d, such as 1,2,3@10", text, kLatestUse));
    }
    const absl::StatusOr<Pos> pos = ParsePosOption("--use", text.substr(0, at));
    if (!pos.ok()) return pos.status();
    uses.emplace(tick, *pos);
  }
  return uses;
}

// Each comes after the case's own edits of that time.
Steps WithUses(const Steps& steps, const Uses& uses) {
  Steps merged;
  auto use = uses.begin();
  int64_t now = 0;
  ForEachStep(steps, [&](const Step& step) {
    const auto* wait = std::get_if<Wait>(&step);
    if (wait == nullptr) {
      merged.push_back(step);
      return true;
    }
    for (const int64_t end = now + wait->ticks; now < end;) {
      for (; use != uses.end() && use->first == now; ++use) merged.emplace_back(Edit{use->second});
      const int64_t pause = use != uses.end() ? std::min(use->first, end) : end;
      merged.emplace_back(Wait{pause - now});
      now = pause;
    }
    return true;
  });
  for (; use != uses.end(); ++use) merged.emplace_back(Edit{use->second});
  return merged;
}

}  // namespace

void Script::Declare(Arguments& arguments) {
  arguments.Required("CASE", path_, "A case or a schematic");
  arguments.Texts("--use", uses_,
                  "POS@TICK: right-click the block at x,y,z once that many ticks have run");
  DeclareTicks(arguments, ticks_);
}

absl::StatusOr<Case> Script::Open() const {
  const absl::StatusOr<Uses> uses = ParseUses(uses_);
  if (!uses.ok()) return uses.status();
  absl::StatusOr<Case> opened = OpenCase(path_, ticks_);
  if (!opened.ok()) return opened;
  Steps& steps = opened->steps;

  const int64_t last_use = uses->empty() ? 0 : uses->rbegin()->first;
  if (ticks_ && last_use > *ticks_) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "--use at tick %d lies past --ticks %d; use it sooner, or run longer", last_use, *ticks_));
  }
  if (!ticks_ && (steps.empty() || (!uses->empty() && last_use >= TotalTicks(steps)))) {
    steps = WithTotalTicks(steps, last_use + kTicksToRunOn);
  }
  for (const auto& [tick, pos] : *uses) {
    const BlockState state = opened->world.StateAt(pos);
    if (state.Is(Family::kAir) || state.Is(Family::kInert)) {
      absl::FPrintF(stderr,
                    "redstep: --use %s: the build starts with %s there, which has no use; "
                    "positions count from the build's own 0,0,0\n",
                    ToString(pos), state.block().name());
    }
  }
  if (!uses->empty()) steps = WithUses(steps, *uses);
  return opened;
}

absl::Status Script::CheckOutput(const std::string& output) const {
  if (std::error_code none; !std::filesystem::equivalent(path_, output, none))
    return absl::OkStatus();
  return absl::InvalidArgumentError(output + ": that is the case itself; name another file");
}

absl::StatusOr<Pos> ParsePosOption(const std::string& option, const std::string& text) {
  absl::StatusOr<Pos> pos = ParsePos(text);
  if (pos.ok()) return pos;
  return absl::InvalidArgumentError(option + ": " + std::string(pos.status().message()));
}

}  // namespace redstep
