#include "harness/audit/audit.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "absl/strings/str_format.h"
#include "corpus/formats/cells.h"
#include "harness/playback.h"
#include "harness/status_line.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

// A watched block that is not as it was at the last look. The start is a look at an empty world.
struct Sighting {
  int64_t look = 0;  // The tick; one more for the look after the last edits.
  Pos pos;
  BlockState state;
  friend bool operator==(const Sighting&, const Sighting&) = default;
};

// A run, mapped back to the case as it is given.
struct History {
  std::vector<Sighting> sightings;  // By look, then position.
  std::optional<Stop> stop;

  // The last state of each block, without air.
  absl::flat_hash_map<Pos, BlockState> End() const {
    absl::flat_hash_map<Pos, BlockState> end;
    for (const Sighting& s : sightings) end[s.pos] = s.state;
    absl::erase_if(end, [](const auto& entry) { return entry.second == kAir; });
    return end;
  }
  size_t Hash() const {
    size_t hash = stop ? 1 : 0;
    for (const Sighting& s : sightings) hash = absl::HashOf(hash, s.look, s.pos, s.state.id());
    return hash;
  }
  BlockState StateAt(Pos pos, int64_t look) const {
    const auto found = std::find_if(sightings.rbegin(), sightings.rend(), [&](const Sighting& s) {
      return s.pos == pos && s.look <= look;
    });
    return found != sightings.rend() ? found->state : kAir;
  }
};

class Observer {
 public:
  Observer(const Case& given, Transform transform)
      : watch_(given.watch), back_(transform.Inverse()), mapped_back_(BlockState::Count()) {}

  void See(Pos pos, BlockState before, BlockState after) {
    pos = Transformed(pos, back_);
    if (!watch_ || watch_->Contains(pos)) unsighted_.push_back({pos, before, after});
  }

  void Look(int64_t look) {
    SortByPosition(unsighted_);
    for (auto first = unsighted_.begin(); first != unsighted_.end();) {
      const auto next = std::find_if(
          first, unsighted_.end(), [&](const Change& change) { return change.pos != first->pos; });
      if (const BlockState state = std::prev(next)->after; state != first->before) {
        history_.sightings.push_back({look, first->pos, MappedBack(state)});
      }
      first = next;
    }
    unsighted_.clear();
  }

  History history() && { return std::move(history_); }

 private:
  struct Change {
    Pos pos;
    BlockState before;
    BlockState after;
  };

  BlockState MappedBack(BlockState state) {
    std::optional<BlockState>& mapped = mapped_back_[state.id()];
    if (!mapped) mapped = Transformed(state, back_);
    return *mapped;
  }

  std::optional<Box> watch_;
  Transform back_;
  std::vector<std::optional<BlockState>> mapped_back_;  // By id.
  std::vector<Change> unsighted_;                       // In the order seen.
  History history_;
};

absl::StatusOr<History> RunUnder(const Case& given, const Setting& setting, Simulator& simulator) {
  Case variant = setting.transform == Transform{} ? given : Transformed(given, setting.transform);
  variant.origin = setting.origin;
  variant.controller = setting.controller;
  variant.world.activity.random_state = RandomStateOfSeed(setting.seed);
  if (absl::Status supported = CheckSupported(simulator, variant); !supported.ok())
    return supported;

  Playback playback(variant, simulator);
  Observer observer(given, setting.transform);
  for (const Cell& cell : playback.start().blocks) observer.See(cell.pos, kAir, cell.state);
  observer.Look(0);
  int64_t tick = 0;
  playback.Play([&](const Happening& happening) {
    for (const CellChange& change : happening.changes)
      observer.See(change.pos, change.before, change.after);
    if (std::exchange(tick, happening.moment.tick) != happening.moment.tick) observer.Look(tick);
    return true;
  });
  if (simulator.stop() == nullptr) observer.Look(tick + 1);

  History history = std::move(observer).history();
  if (const Stop* stop = simulator.stop()) {
    if (stop->kind != Stop::Kind::kUnmodelled && stop->kind != Stop::Kind::kGameCrash) {
      return absl::InternalError(ToString(*stop));
    }
    history.stop = *stop;
    history.stop->pos = Transformed(stop->pos, setting.transform.Inverse());
  }
  return history;
}

std::optional<Departure> Compare(const History& usual, const History& other, int64_t total_ticks) {
  const auto [ours, theirs] = std::ranges::mismatch(usual.sightings, other.sightings);
  std::optional<std::pair<int64_t, Pos>> first;
  if (ours != usual.sightings.end()) first = {ours->look, ours->pos};
  if (theirs != other.sightings.end() && (!first || std::pair(theirs->look, theirs->pos) < first)) {
    first = {theirs->look, theirs->pos};
  }
  if (other.stop && (!first || first->first >= other.stop->tick)) {
    const Stop& stop = *other.stop;
    return Departure{.tick = stop.tick,
                     .pos = stop.pos,
                     .usual = ToString(usual.StateAt(stop.pos, stop.tick)),
                     .other = ToString(stop)};
  }
  if (!first) return std::nullopt;
  const auto [look, pos] = *first;
  return Departure{.tick = std::min(look, total_ticks),
                   .pos = pos,
                   .usual = ToString(usual.StateAt(pos, look)),
                   .other = ToString(other.StateAt(pos, look)),
                   .ends_alike = !other.stop && usual.End() == other.End()};
}

std::vector<Setting> SettingsOf(Factor factor, const Case& given, const Setting& usual,
                                const AuditOptions& options) {
  std::vector<Setting> settings;
  const auto add = [&]() -> Setting& { return settings.emplace_back(usual); };
  if (factor == Factor::kLocation) {
    for (const Pos origin : OtherOrigins(given, options.origins)) add().origin = origin;
  } else if (factor == Factor::kFacing) {
    for (int index = 1; index < 8; ++index) add().transform = {index >= 4, index % 4};
  } else {
    if (usual.controller != Controller::kDefault) add().controller = Controller::kDefault;
    for (int seed = 0; seed < options.seeds; ++seed) {
      // Seeds that are close together begin with draws that are, too.
      add() = {usual.origin, {}, Controller::kExperimental, seed * uint64_t{2'654'435'761}};
    }
  }
  return settings;
}

// Block entities tick in the order they were built in, which turning does not change.
void PinTickOrder(Case& test_case, Simulator& simulator) {
  const Capabilities capabilities = simulator.capabilities();
  if (test_case.start != Start::kAsIs || !capabilities.loads.Has(Part::kTickOrder)) return;
  if (!capabilities.shows.Has(Part::kTickOrder) || FindUnsupported(capabilities, test_case)) return;
  test_case.world.tick_order = Playback(test_case, simulator).start().tick_order;
}

}  // namespace

std::string_view Name(Factor factor) {
  constexpr std::array<std::string_view, kFactors.size()> kNames = {"location", "facing",
                                                                    "controller"};
  return kNames[static_cast<int>(factor)];
}

std::string ToString(const Setting& setting, Factor factor) {
  if (factor == Factor::kLocation) return "origin " + ToString(setting.origin);
  if (factor == Factor::kController) {
    if (setting.controller == Controller::kDefault) return "default";
    return absl::StrFormat("experimental, seed %d", setting.seed);
  }
  const auto [mirrored, turns] = setting.transform;
  if (turns == 0) return mirrored ? "mirrored east to west" : "as given";
  return absl::StrFormat("%sturned %d degrees clockwise",
                         mirrored ? "mirrored east to west, then " : "", 90 * turns);
}

absl::StatusOr<Audit> RunAudit(Case test_case, Simulator& simulator, const AuditOptions& options) {
  PinTickOrder(test_case, simulator);
  Audit audit = {.usual = {.origin = test_case.origin,
                           .controller = test_case.controller,
                           .seed = RandomStateOfSeed(test_case.world.activity.random_state)}};
  const absl::StatusOr<History> usual = RunUnder(test_case, audit.usual, simulator);
  if (!usual.ok()) return usual.status();
  if (usual->stop) return absl::InvalidArgumentError(ToString(*usual->stop));
  audit.changes =
      std::ranges::count_if(usual->sightings, [](const Sighting& s) { return s.look > 0; });

  StatusLine status;
  std::set<size_t> seen_elsewhere;
  for (const Factor factor : kFactors) {
    FactorAudit& result = audit.factors[static_cast<int>(factor)] = {.factor = factor};
    bool unexplained = false;
    const std::vector<Setting> settings = SettingsOf(factor, test_case, audit.usual, options);
    for (const Setting& setting : settings) {
      status.Show(absl::StrFormat("%s: %d of %d", Name(factor), ++result.tried, settings.size()));
      const absl::StatusOr<History> other = RunUnder(test_case, setting, simulator);
      if (!other.ok()) return other.status();
      std::optional<Departure> departure = Compare(*usual, *other, TotalTicks(test_case.steps));
      if (!departure) continue;
      departure->setting = setting;
      ++result.differing;
      if (!departure->ends_alike) ++result.ending_differently;
      if (!result.example || (result.example->ends_alike && !departure->ends_alike)) {
        result.example = departure;
      }
      if (factor == Factor::kLocation) seen_elsewhere.insert(other->Hash());
      if (!seen_elsewhere.contains(other->Hash())) unexplained = true;
    }
    result.explained_by_location =
        factor == Factor::kFacing && result.differing > 0 && !unexplained;
  }
  return audit;
}

}  // namespace redstep
