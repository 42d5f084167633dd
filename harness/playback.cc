#include "harness/playback.h"

#include <utility>

#include "oracles/compare.h"

namespace redstep {
namespace {

Snapshot Loaded(const Case& test_case, Simulator& simulator) {
  simulator.Load(test_case, Plan::kWatchEveryMoment);
  return simulator.stop() == nullptr ? simulator.TakeSnapshot() : Snapshot{};
}

}  // namespace

Playback::Playback(const Case& test_case, Simulator& simulator)
    : case_(test_case),
      simulator_(simulator),
      start_(Loaded(test_case, simulator)),
      mirror_(start_) {}

void Playback::Play(const std::function<bool(const Happening&)>& visit, int stride) {
  if (stride == 0) stride = simulator_.capabilities().ticks_per_step;
  Happening happening;
  ForEachStep(case_.steps, [&](const Step& step) {
    ++happening.moment.step;
    happening.edit = std::get_if<Edit>(&step);
    if (happening.edit != nullptr) {
      simulator_.Apply(*happening.edit);
      return Look(happening) && visit(happening);
    }
    if (const auto* hint = std::get_if<Hint>(&step)) {
      simulator_.Advise(*hint);
      // Only a faulty engine shows anything here.
      return Look(happening) && (happening.changes.empty() || visit(happening));
    }
    const auto* wait = std::get_if<Wait>(&step);
    for (int64_t done = 0; wait != nullptr && done < wait->ticks; done += stride) {
      simulator_.Tick(stride);
      happening.moment.tick += stride;
      if (!Look(happening) || !visit(happening)) return false;
    }
    return true;
  });
}

bool Playback::Look(Happening& happening) {
  if (simulator_.stop() == nullptr) simulator_.TakeChanges(changes_);
  if (simulator_.stop() != nullptr) return false;
  happening.changes.clear();
  ForEachPosition(
      changes_.blocks, changes_.data, [&](Pos pos, const Cell* cell, const CellData* data) {
        CellChange change = {
            .pos = pos, .before = mirror_.StateAt(pos), .data_before = mirror_.DataAt(pos)};
        change.after = cell != nullptr ? cell->state : change.before;
        change.data_after = data != nullptr ? data->data : change.data_before;
        if (change.after != change.before || change.data_after != change.data_before) {
          happening.changes.push_back(std::move(change));
        }
      });
  mirror_.Apply(changes_);
  return true;
}

absl::Status CheckSupported(const Simulator& simulator, const Case& test_case) {
  const std::optional<std::string> what = FindUnsupported(simulator.capabilities(), test_case);
  return what ? absl::InvalidArgumentError("the engine does not support: " + *what)
              : absl::OkStatus();
}

}  // namespace redstep
