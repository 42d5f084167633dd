#include "harness/report/track.h"

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "corpus/formats/case_json.h"
#include "harness/campaign/worker.h"
#include "harness/engines.h"
#include "harness/playback.h"
#include "harness/report/causes.h"
#include "harness/report/wording.h"
#include "model/rules/model.h"
#include "model/world/block_text.h"
#include "oracles/compare.h"

namespace redstep {
namespace {

constexpr size_t kMostPending = 60;
constexpr int kMostLinksBack = 40;
// CPU seconds for one moment, or for loading.
constexpr double kPatienceSeconds = 2;
constexpr double kPatiencePerBlock = 2e-5;

// The names in drawings.js, in the order of Family.
constexpr std::string_view kDrawings[] = {
    "air",       "inert",     "wire",   "repeater",  "comparator", "torch",     "torch",
    "lamp",      "source",    "lever",  "button",    "plate",      "plate",     "plate",
    "observer",  "target",    "door",   "trapdoor",  "gate",       "note",      "bulb",
    "rail",      "rail",      "rail",   "fence",     "fence",      "fence",     "leaves",
    "piston",    "piston",    "head",   "moving",    "slime",      "slime",     "container",
    "container", "container", "hopper", "container", "container",  "container", "container"};
static_assert(std::size(kDrawings) == kFamilyCount);

std::string HeldText(BlockState state, const BlockData& data) {
  if (state.Is(Family::kComparator)) return absl::StrFormat("output %d", data.output);
  if (state.Is(Family::kMovingPiston)) return MovingText(data.moving);
  if (state.facts().slots == 0) return "";
  return ItemsText(data.items) +
         (data.cooldown > 0 ? absl::StrFormat(", cooldown %d", data.cooldown) : "");
}

// Gathers the lists of one frame.
class FrameWriter {
 public:
  FrameWriter(const Excerpt& excerpt, const Capabilities& capabilities, const CauseLog* log)
      : region_(excerpt.region), capabilities_(capabilities), log_(log) {}

  void AddCell(Pos pos, const Mirror& world) {
    if (!region_.Contains(pos)) return;
    const BlockState state = world.StateAt(pos);
    const BlockData& data = world.DataAt(pos);
    AddState(state);
    if (data.moving) AddState(data.moving->carried);
    lists_["cells"].push_back(
        absl::StrFormat("[%s,%d,%d,%s%s]", ToString(pos), state.id(), SignalLevel(state, data),
                        JsonString(HeldText(state, data)),
                        data.moving ? absl::StrFormat(",%d", data.moving->carried.id()) : ""));
  }

  // Item frames and entities come and go by edits alone.
  void AddThing(const Edit& edit) {
    const auto* frame = std::get_if<FrameEdit>(&edit.action);
    const auto* stand = std::get_if<StandEdit>(&edit.action);
    if ((frame == nullptr && stand == nullptr) || !region_.Contains(edit.pos)) return;
    const bool gone = frame != nullptr ? !frame->facing : *stand == StandEdit{};
    lists_["things"].push_back(absl::StrFormat("[%s,\"%s\",%s]", ToString(edit.pos),
                                               Name(KindOf(edit)),
                                               gone ? "null" : JsonString(EditText(edit))));
  }

  // Without a tick or an edit to put them down to, causes are passed over.
  void PassOverCauses() { next_cause_ = log_ != nullptr ? log_->next_id() : 0; }

  std::string Finish(Moment moment, const Edit* edit, const Activity& activity) {
    AddActivity(moment.tick, activity);
    if (log_ != nullptr) AddCauses();
    std::string json = absl::StrFormat("{\"step\":%d,\"tick\":%d,\"pendingCount\":%d", moment.step,
                                       moment.tick, activity.pending.size());
    if (edit != nullptr) json += ",\"edit\":" + JsonString(EditText(*edit));
    for (const auto& [name, entries] : std::exchange(lists_, {})) {
      absl::StrAppendFormat(&json, ",\"%s\":[%s]", name, absl::StrJoin(entries, ","));
    }
    return json + "}";
  }

 private:
  void AddState(BlockState state) {
    if (!known_states_.insert(state).second) return;
    const std::string properties =
        absl::StrJoin(PropertiesOf(state), ",", [](std::string* out, const NamedProperty& named) {
          absl::StrAppendFormat(out, "\"%s\":\"%s\"", named.name, named.value);
        });
    lists_["states"].push_back(
        absl::StrFormat("[%d,\"%s\",\"%s\",%d,%d,{%s}]", state.id(), state.block().name(),
                        kDrawings[static_cast<int>(state.family())], state.Is(Trait::kConductor),
                        capabilities_.shown_blocks.Has(state.block()), properties));
  }

  void AddActivity(int64_t now, const Activity& activity) {
    for (const PendingTick& tick : activity.pending) {
      if (!region_.Contains(tick.pos) || lists_["pending"].size() == kMostPending) continue;
      lists_["pending"].push_back(absl::StrFormat("[%s,\"%s\",%d,%d]", ToString(tick.pos),
                                                  tick.block.name(), now + tick.delay,
                                                  tick.priority));
    }
    for (const BlockEvent& event : activity.events) {
      if (!region_.Contains(event.pos)) continue;
      lists_["events"].push_back(
          absl::StrFormat("[%s,\"%s\",%d]", ToString(event.pos), event.block.name(), event.type));
    }
  }

  void AddCauses() {
    std::map<Pos, CauseId> last_effects;
    for (CauseId id = std::max(next_cause_, log_->first_id()); id < log_->next_id(); ++id) {
      const Cause& cause = *log_->Find(id);
      if (!cause.IsEffect() || !region_.Contains(cause.pos)) continue;
      // A dropped tick explains less than the one that was kept.
      if (cause.kind != Cause::Kind::kDropped || !last_effects.contains(cause.pos)) {
        last_effects[cause.pos] = id;
      }
    }
    PassOverCauses();
    for (const auto& [pos, last] : last_effects) {
      lists_["causes"].push_back(absl::StrFormat("[%s,%d]", ToString(pos), last));
      CauseId id = last;
      for (int back = 0; back < kMostLinksBack && log_->Find(id) != nullptr; ++back) {
        if (!known_links_.insert(id).second) break;
        const Link link = LinkEndingAt(*log_, id);
        lists_["links"].push_back(absl::StrFormat(
            "[%d,%d,%d,%s,\"%s\",%s,\"%s\"]", id, link.previous, link.tick, ToString(link.pos),
            link.block.name(), JsonString(link.text), link.rules));
        id = link.previous;
      }
    }
  }

  Box region_;
  Capabilities capabilities_;
  const CauseLog* log_;
  std::map<std::string, std::vector<std::string>> lists_;
  std::set<BlockState> known_states_;
  std::set<CauseId> known_links_;
  CauseId next_cause_ = 0;
};

// Emits frames, and last a JSON string or null: why the run was cut short.
class TrackService : public Worker::Service {
 public:
  TrackService(const Case& test_case, const std::string& engine, const Excerpt& excerpt,
               Heartbeat& heartbeat)
      : case_(test_case), engine_(engine), excerpt_(excerpt), heartbeat_(heartbeat) {}

  void Serve(std::string_view /*request*/, const Worker::Emit& emit) override {
    const bool traced = engine_ == "model";
    const auto simulator = traced ? MakeModel(&log_) : MakeSimulator(engine_);
    if (!simulator.ok()) return emit(JsonString(std::string(simulator.status().message())));
    FrameWriter writer(excerpt_, (*simulator)->capabilities(), traced ? &log_ : nullptr);
    ++heartbeat_.calls;
    Record(**simulator, writer, emit);
    ++heartbeat_.calls;
    const Stop* stop = (*simulator)->stop();
    emit(stop != nullptr ? JsonString(ToString(*stop)) : "null");
  }

 private:
  void Record(Simulator& simulator, FrameWriter& writer, const Worker::Emit& emit) {
    Playback playback(case_, simulator);
    for (const ItemFrame& frame : case_.world.frames) {
      writer.AddThing({frame.pos, FrameEdit{frame.facing, frame.rotation}});
    }
    for (const Occupants& occupants : case_.world.occupants) {
      writer.AddThing({occupants.pos, StandEdit{occupants.living, occupants.items}});
    }
    bool began = false;
    const auto begin_if_due = [&](Moment moment) {
      began = moment.tick >= excerpt_.first_tick;
      if (!began) return writer.PassOverCauses();
      AddRegion(playback.now(), writer);
      emit(writer.Finish(moment, nullptr, playback.now().activity()));
    };
    begin_if_due({});
    playback.Play(
        [&](const Happening& happening) {
          heartbeat_.calls += 2;
          if (happening.moment.tick > excerpt_.last_tick) return false;
          if (happening.edit != nullptr) writer.AddThing(*happening.edit);
          if (!began) {
            begin_if_due(happening.moment);
            return true;
          }
          for (const CellChange& change : happening.changes) {
            writer.AddCell(change.pos, playback.now());
          }
          emit(writer.Finish(happening.moment, happening.edit, playback.now().activity()));
          return true;
        },
        excerpt_.stride);
  }

  void AddRegion(const Mirror& world, FrameWriter& writer) const {
    const auto [from, to] = excerpt_.region;
    for (Pos pos = from; pos.y <= to.y; ++pos.y) {
      for (pos.x = from.x; pos.x <= to.x; ++pos.x) {
        for (pos.z = from.z; pos.z <= to.z; ++pos.z) {
          if (world.StateAt(pos) != kAir) writer.AddCell(pos, world);
        }
      }
    }
  }

  const Case& case_;
  const std::string& engine_;
  const Excerpt& excerpt_;
  Heartbeat& heartbeat_;
  CauseLog log_{kCausesKept};
};

}  // namespace

absl::StatusOr<std::string> RecordTrack(const Case& test_case, const std::string& engine,
                                        const Excerpt& excerpt) {
  Worker worker([&](Heartbeat& heartbeat) {
    return std::make_unique<TrackService>(test_case, engine, excerpt, heartbeat);
  });
  const double patience =
      kPatienceSeconds + kPatiencePerBlock * static_cast<double>(test_case.world.blocks.size());
  if (absl::Status sent = worker.Send("record", patience); !sent.ok()) return sent;
  std::optional<Reply> reply;
  while (!(reply = worker.Poll())) Worker::Await({&worker});

  std::vector<std::string>& frames = reply->records;
  if (reply->death) {
    std::erase_if(frames, [](const std::string& record) { return !record.starts_with('{'); });
    frames.push_back(JsonString(reply->death->hang ? "the engine timed out"
                                                   : "the engine crashed: " + reply->death->kind));
  }
  return absl::StrFormat("{\"name\":%s,\"end\":%s,\"frames\":[\n%s]}", JsonString(engine),
                         frames.back(), absl::StrJoin(frames.begin(), frames.end() - 1, ",\n"));
}

}  // namespace redstep
