#include "harness/report/timeline.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "corpus/formats/case_json.h"
#include "harness/playback.h"
#include "harness/report/wording.h"
#include "harness/status_line.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

constexpr int kMostLinesAMoment = 24;
constexpr int kMostStripTicks = 80;

// The block as a case file writes it.
std::string BlockJson(BlockState state, const BlockData& data) {
  BlockSpec spec = {.block = {state}};
  if (state.Is(Family::kComparator)) spec.output = data.output;
  if (state.facts().slots > 0) spec.items = data.items;
  return JsonText(spec);
}

class Timeline {
 public:
  Timeline(const Case& test_case, Simulator& simulator, const TimelineOptions& options)
      : case_(test_case),
        simulator_(simulator),
        options_(options),
        playback_(test_case, simulator) {
    const Box box = playback_.start().Bounds().value_or(Box{});
    position_width_ =
        static_cast<int>(std::max({ToString(box.from).size(), ToString(box.to).size(), size_t{8}}));
  }

  Waveforms Print() && {
    if (simulator_.stop() != nullptr) return {};
    PrintStart();
    const int64_t total = TotalTicks(case_.steps);
    playback_.Play([&](const Happening& happening) {
      Take(happening);
      if (status_.Due()) status_.Show(absl::StrFormat("tick %d of %d", ticks_, total));
      return true;
    });
    status_.Clear();
    PrintEnd();
    return std::move(waveforms_);
  }

 private:
  bool Watches(Pos pos) const {
    if (!options_.watched.empty()) return options_.watched.contains(pos);
    return !case_.watch || case_.watch->Contains(pos);
  }

  void PrintLine(const std::string& tick, const std::string& pos, std::string_view block,
                 const std::string& text) const {
    absl::PrintF("%5s  %-*s  %-19s  %s\n", tick, position_width_, pos, block, text);
  }

  void PrintStart() {
    if (!options_.json) PrintLine("tick", "position", "block", "change");
    std::vector<std::string> entries;
    for (const Pos pos : options_.watched) {
      const BlockState state = playback_.now().StateAt(pos);
      const BlockData& data = playback_.now().DataAt(pos);
      waveforms_.Follow(pos, state, data);
      entries.push_back(JsonText(pos) + ":" + BlockJson(state, data));
      if (!options_.json) {
        PrintLine("0", ToString(pos), state.block().name(), "starts as " + ToString(state));
      }
    }
    if (options_.json) {
      absl::PrintF("{\"type\":\"start\",\"name\":%s,\"blocks\":{%s}}\n", JsonString(case_.name),
                   absl::StrJoin(entries, ","));
    }
  }

  void Take(const Happening& happening) {
    ticks_ = happening.moment.tick;
    waveforms_.Advance(happening);
    std::vector<const CellChange*> shown;
    for (const CellChange& change : happening.changes) {
      if (!Watches(change.pos)) continue;
      if (change.after == change.before && ChangeText(change).empty()) continue;
      shown.push_back(&change);
      if (options_.keep_waveforms || !options_.watched.empty()) waveforms_.Add(change);
    }
    if (shown.empty() && happening.edit == nullptr) return;
    change_count_ += std::ssize(shown);
    if (!shown.empty()) last_change_ = ticks_;
    status_.Clear();
    if (options_.json) {
      PrintAsJson(happening, shown);
    } else {
      PrintAsText(happening, shown);
    }
  }

  void PrintAsJson(const Happening& happening, const std::vector<const CellChange*>& shown) const {
    const std::string blocks = absl::StrJoin(shown, ",", [](std::string* out, const auto* change) {
      *out += JsonText(change->pos) + ":" + BlockJson(change->after, change->data_after);
    });
    const std::string kind = happening.edit != nullptr
                                 ? "\"edit\",\"edit\":" + JsonText(Step(*happening.edit))
                                 : "\"tick\"";
    absl::PrintF("{\"type\":%s,\"step\":%d,\"tick\":%d,\"blocks\":{%s}}\n", kind,
                 happening.moment.step, ticks_, blocks);
  }

  void PrintAsText(const Happening& happening, const std::vector<const CellChange*>& shown) const {
    std::string tick = std::to_string(ticks_);
    if (happening.edit != nullptr) {
      absl::PrintF("%5s  > %s\n", std::exchange(tick, ""), EditText(*happening.edit));
    }
    const bool cut = options_.watched.empty() && shown.size() > kMostLinesAMoment;
    for (size_t index = 0; index < (cut ? kMostLinesAMoment - 1 : shown.size()); ++index) {
      const CellChange& change = *shown[index];
      PrintLine(std::exchange(tick, ""), ToString(change.pos), change.before.block().name(),
                ChangeText(change));
    }
    if (cut) {
      absl::PrintF("%5s  … and %d more: pick some with --watch, or get all with --json\n", "",
                   shown.size() - kMostLinesAMoment + 1);
    }
  }

  void PrintEnd() const {
    const size_t pending = playback_.now().activity().pending.size();
    if (options_.json) {
      const Stop* stop = simulator_.stop();
      absl::PrintF(
          "{\"type\":\"summary\",\"ticks\":%d,\"changes\":%d,\"pending\":%d,\"stop\":%s}\n", ticks_,
          change_count_, pending, stop != nullptr ? JsonString(ToString(*stop)) : "null");
      return;
    }
    if (!options_.watched.empty()) absl::PrintF("\n%s", waveforms_.Strips(kMostStripTicks));
    absl::PrintF("\n%s, %s", Counted(ticks_, "tick"), Counted(change_count_, "change"));
    if (change_count_ > 0) absl::PrintF(", the last at tick %d", last_change_);
    absl::PrintF("; %s pending\n", Counted(static_cast<int64_t>(pending), "scheduled tick"));
  }

  const Case& case_;
  Simulator& simulator_;
  const TimelineOptions& options_;
  Playback playback_;
  Waveforms waveforms_;
  StatusLine status_;
  int position_width_ = 0;
  int64_t ticks_ = 0;
  int64_t change_count_ = 0;
  int64_t last_change_ = 0;
};

}  // namespace

Waveforms PrintTimeline(const Case& test_case, Simulator& simulator,
                        const TimelineOptions& options) {
  return Timeline(test_case, simulator, options).Print();
}

}  // namespace redstep
