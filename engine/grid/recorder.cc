#include "engine/grid/recorder.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

constexpr size_t kMostRivals = 160;
constexpr int kMostRecordingsPerSite = 1024;
// So few wires and lamps make far fewer requests than UPD-6 accepts.
constexpr size_t kMostActionsPerRecording = 4096;
// Of actions, 8 bytes each; an entry of a table counts for as many as it would hold.
constexpr size_t kCapacity = size_t{1} << 23;
constexpr size_t kActionsPerEntry = 8;

constexpr int kKeyBits = 64;
constexpr int kPrefixBits = 24;

int OutputOf(CellWord word) { return (word & kEmitting) != 0 ? LevelOf(word) : 0; }

// EXP-2, as one of four.
int Heading(Orientation orientation) { return static_cast<int>(WithUp(orientation, Dir::kUp)) % 4; }

bool IsAtTarget(const Grid& grid, CellId wire, const WireNode& node) {
  return LevelOf(grid.WordAt(wire)) ==
         std::max(PowerFromOutside(grid, node), PowerFromWire(grid, node));
}

// Whether its shape rule reads no level and no switch.
bool HasFixedShape(const StateInfo& info) {
  switch (info.family) {
    case Family::kWire:
    case Family::kComparator:
    case Family::kTorch:
    case Family::kWallTorch:
    case Family::kLever:
    case Family::kButton:
    case Family::kPlate:
    case Family::kLightPlate:
    case Family::kHeavyPlate:
      return true;
    default:
      return false;
  }
}

}  // namespace

void Recorder::Reset() {
  Forget();
  resumes_at_ = 0;
}

// The pause keeps recording a small share of the work in a world that keeps changing.
void Recorder::Clear() {
  resumes_at_ = grid_.scheduled_ticks() + std::exchange(work_, 0) / 4 +
                static_cast<int64_t>(cells_.id_limit() >> Cells::kBrickShift);
  recording_ = false;
  site_at_.Clear();
  network_at_.Clear();
  sites_.clear();
  networks_.clear();
  actions_.clear();
  recordings_.clear();
  key_prefixes_.clear();
}

// Makes the draws of the switch (ORI-7) from `random`.
[[gnu::always_inline]] inline uint64_t Recorder::KeyOf(const Site& site, CellWord old_word,
                                                       CellWord word, RandomSource& random) {
  const Family family = grid_.Info(StateOf(word)).family;
  const bool toggles = StateOf(old_word) != StateOf(word);
  uint64_t key = OutputOf(old_word) << 6 | OutputOf(word) << 2 | (toggles ? 3 : 1);
  const Orientation first = random.DrawOrientation();
  key = key << 2 | (site.first_draw_counts ? Heading(first) : 0);
  key <<= 2;
  if (toggles && family != Family::kRepeater) {
    const Orientation second = random.DrawOrientation();
    if (site.second_draw_counts) key |= Heading(WithFront(second, Dir::kDown));
  }
  int bits = kPrefixBits;
  for (const CellId rival : site.rivals) {
    if (Seeded(Fault::kRivalUnkeyed) && rival == site.rivals.back()) break;
    if (bits == kKeyBits) {
      // A full key goes on as its number among those seen.
      key = key_prefixes_.try_emplace(key, key_prefixes_.size() + 1).first->second;
      bits = kPrefixBits;
    }
    key = key << 4 | OutputOf(cells_[rival]);
    bits += 4;
  }
  return key;
}

bool Recorder::Replay(CellId cell, CellWord word) {
  if (grid_.stop() != nullptr) return false;
  if (actions_.size() + kActionsPerEntry * (recordings_.size() + key_prefixes_.size()) >
      kCapacity) {
    Clear();
  }
  uint32_t number = site_at_.Get(cell);
  if (number == 0) [[unlikely]] {
    if (grid_.scheduled_ticks() < resumes_at_) return false;
    number = AddSite(cell);
  }
  Site& site = sites_[number - 1];
  if (!site.prepared && !Prepare(cell, site)) return false;

  const CellWord old_word = cells_[cell];
  RandomSource random = grid_.random();
  const uint64_t key = KeyOf(site, old_word, word, random);
  Recording& recording = site.latest[(word & kEmitting) != 0 ? 1 : 0];
  if (recording.key != key) {
    const auto found = recordings_.find({cell, key});
    if (found == recordings_.end()) {
      BeginRecording(cell, key, random);
      return false;
    }
    recording = found->second;
  }

  // The source may itself be what locks a repeater.
  std::span<const Action> actions(actions_.data() + recording.first, recording.size);
  cells_.Replace(cell, word | (old_word & kMarkBits));
  for (; !actions.empty() && actions.front().what == kCheckLock; actions = actions.subspan(1)) {
    if (IsLockStale(actions.front().cell)) {
      cells_.Replace(cell, old_word);
      return false;
    }
  }
  grid_.Log(cell);
  grid_.random() = random;
  Perform(actions);
  return true;
}

bool Recorder::IsLockStale(CellId repeater) {
  const StateInfo& info = grid_.InfoAt(repeater);
  return info.locked != IsLocked(grid_, repeater, info);
}

[[gnu::always_inline]] inline void Recorder::Perform(std::span<const Action> actions) {
  for (const auto [cell, what] : actions) {
    if ((what & kIsWire) != 0) {
      grid_.StoreAlike(cell, what);
      continue;
    }
    const StateInfo& self = grid_.InfoAt(cell);
    if (what == kRepeater) {
      UpdateRepeater(grid_, cell, self);
    } else if (what == kTorch) {
      UpdateTorch(grid_, cell, self);
    } else if (what == kComparator) {
      UpdateComparator(grid_, cell, self);
    } else if (what == kLamp) {
      grid_.Update(cell, self.block, Orientation::kNone);
    } else {
      OnShapeUpdate(grid_, cell, self, {self.facing, grid_.InfoAt(grid_.Step(cell, self.facing))});
    }
  }
}

// Each stage reads what the one before it has loaded.
void Recorder::Prefetch(std::span<const ScheduledTick> coming) const {
  constexpr size_t kWorthwhileSites = 2048;  // Fewer stay in the cache.
  if (sites_.size() < kWorthwhileSites || coming.size() <= 8) return;
  const auto site_of = [&](size_t ahead) -> const Site& {
    return sites_[std::max(site_at_.Get(coming[ahead].cell), 1U) - 1];
  };
  const auto likely_actions = [&](size_t ahead) {
    const bool on = (cells_[coming[ahead].cell] & kEmitting) != 0;
    const Recording& recording = site_of(ahead).latest[on ? 0 : 1];
    return std::span(actions_).subspan(recording.first, std::min(recording.size, 16U));
  };
  site_at_.Prefetch(coming[8].cell);
  cells_.Prefetch(coming[8].cell);
  __builtin_prefetch(&site_of(6));
  __builtin_prefetch(likely_actions(4).data());
  for (const Action& action : likely_actions(2)) cells_.Prefetch(action.cell);
}

uint32_t Recorder::AddSite(CellId cell) {
  ++work_;
  MarkSurroundings(grid_, cell);
  sites_.emplace_back();
  return site_at_[cell] = static_cast<uint32_t>(sites_.size());
}

// Succeeds once every wire that the source updates is in a steady network.
bool Recorder::Prepare(CellId cell, Site& site) {
  if (site.wait > 0) {
    --site.wait;
    return false;
  }
  const StateInfo& info = grid_.InfoAt(cell);
  absl::InlinedVector<uint32_t, 8> fed;
  bool steady = true;
  const auto is_fed = [&](CellId near) {
    if (!grid_.IsWire(near)) return false;
    const uint32_t number = NetworkAt(near);
    Network& network = networks_[number - 1];
    steady = steady && IsSteady(network);
    if (!std::ranges::binary_search(network.feeders, cell)) return false;
    if (std::ranges::find(fed, number) == fed.end()) fed.push_back(number);
    return true;
  };
  for (const Dir dir : kAllDirs) {
    if (info.IsDiode() && dir != Opposite(info.facing)) continue;
    const CellId next = grid_.Step(cell, dir);
    if (is_fed(next) && dir == Dir::kDown) site.second_draw_counts = true;
    for (const Dir beyond : kAllDirs) {
      if (is_fed(grid_.Step(next, beyond)) && !IsHorizontal(dir) && info.family == Family::kTorch) {
        site.first_draw_counts |= beyond == dir;
      }
    }
  }
  size_t feeders = 0;
  for (const uint32_t number : fed) feeders += networks_[number - 1].feeders.size() - 1;
  if (!steady || feeders > kMostRivals) {
    BackOff(site);
    return false;
  }
  for (const uint32_t number : fed) {
    for (const CellId feeder : networks_[number - 1].feeders) {
      if (feeder != cell) site.rivals.push_back(feeder);
    }
  }
  return site.prepared = true;
}

uint32_t Recorder::NetworkAt(CellId wire) {
  if (const uint32_t known = network_at_.Get(wire); known != 0) return known;
  Network& network = networks_.emplace_back();
  const auto number = static_cast<uint32_t>(networks_.size());
  network_at_[wire] = number;
  for (absl::InlinedVector<CellId, 32> open = {wire}; !open.empty(); ++work_) {
    const CellId cell = open.back();
    open.pop_back();
    const WireNode& node = grid_.wires().Get(cell, WireNode::kLinks);
    if (!IsAtTarget(grid_, cell, node)) network.stale.push_back(cell);
    network.feeders.insert(network.feeders.end(), node.feeders.begin(), node.feeders.end());
    for (uint32_t places = node.offers_to; places != 0; places &= places - 1) {
      const CellId other = node.near[std::countr_zero(places)];
      if (std::exchange(network_at_[other], number) == 0) open.push_back(other);
    }
  }
  std::ranges::sort(network.feeders);
  network.feeders.erase(std::ranges::unique(network.feeders).begin(), network.feeders.end());
  return number;
}

// A wire that has come to its target is there after every later switch.
bool Recorder::IsSteady(Network& network) {
  for (; !network.stale.empty(); network.stale.pop_back()) {
    const CellId wire = network.stale.back();
    if (!IsAtTarget(grid_, wire, grid_.wires().Get(wire, WireNode::kLinks))) return false;
  }
  return true;
}

void Recorder::BackOff(Site& site) {
  site.wait = static_cast<uint16_t>((1U << site.failures) - 1);
  if (site.failures < 12) ++site.failures;
}

void Recorder::BeginRecording(CellId cell, uint64_t key, RandomSource after) {
  Site& site = sites_[site_at_.Get(cell) - 1];
  if (site.wait > 0) {
    --site.wait;
    return;
  }
  recording_ = site.recordings < kMostRecordingsPerSite;
  spoilt_ = false;
  source_ = cell;
  key_ = key;
  random_after_ = after;
  locks_.clear();
  noted_.clear();
}

void Recorder::EndRecording() {
  recording_ = false;
  work_ += std::ssize(noted_);
  Site& site = sites_[site_at_.Get(source_) - 1];
  if (spoilt_ || noted_.size() > kMostActionsPerRecording || grid_.stop() != nullptr ||
      grid_.random().state != random_after_.state) {
    return BackOff(site);
  }
  const Recording recording = {key_, static_cast<uint32_t>(actions_.size()),
                               static_cast<uint32_t>(locks_.size() + noted_.size())};
  actions_.insert(actions_.end(), locks_.begin(), locks_.end());
  actions_.insert(actions_.end(), noted_.begin(), noted_.end());
  ++site.recordings;
  site.latest[(cells_[source_] & kEmitting) != 0 ? 1 : 0] = recording;
  recordings_.try_emplace({source_, key_}, recording);
}

void Recorder::NoteWire(CellId cell) { Append(noted_, {cell, cells_[cell] & ~kMarkBits}); }

void Recorder::NoteUpdate(CellId cell) {
  if (spoilt_ || grid_.IsWire(cell) || IsRedundant(cell)) return;
  const StateInfo& info = grid_.InfoAt(cell);
  if (info.IsDiode()) {
    cells_.Mark(grid_.Step(cell, Dir::kDown), kNearWire);  // A replay takes it as supported.
    Append(noted_, {cell, info.family == Family::kRepeater ? kRepeater : kComparator});
  } else if (info.family == Family::kTorch || info.family == Family::kWallTorch) {
    Append(noted_, {cell, kTorch});
  } else if (info.family == Family::kLamp && IsLampPassive(cell)) {
    Append(noted_, {cell, kLamp});
  } else {
    spoilt_ = true;
  }
}

// Whether the block was updated lately, and no wire that it can read has been written since.
bool Recorder::IsRedundant(CellId cell) const {
  const auto lately = std::span(noted_).last(std::min<size_t>(noted_.size(), 64));
  const auto last = std::ranges::find(lately.rbegin(), lately.rend(), cell, &Action::cell);
  return last != lately.rend() && std::none_of(lately.rbegin(), last, [&](Action action) {
           if ((action.what & kIsWire) == 0) return false;
           const Pos apart = cells_.PosOf(action.cell) - cells_.PosOf(cell);
           return std::abs(apart.x) + std::abs(apart.y) + std::abs(apart.z) <= 2;
         });
}

void Recorder::NoteShapeUpdate(CellId cell, const StateInfo& neighbour, BlockState result) {
  if (spoilt_ || neighbour.family == Family::kLamp) return;  // A lamp sends its own.
  const StateInfo& info = grid_.InfoAt(cell);
  if (info.family == Family::kObserver) return Append(noted_, {cell, kObserver});
  spoilt_ = result != info.state() || !Covers(cell, info);
}

// Whether a shape update that leaves this block alone now will do so in every replay.
bool Recorder::Covers(CellId cell, const StateInfo& info) {
  if (info.family != Family::kRepeater) return HasFixedShape(info);
  const auto can_lock = [&](Dir side) {
    const StateInfo& beside = grid_.InfoAt(grid_.Step(cell, side));
    return beside.IsDiode() && beside.facing == side;
  };
  if (can_lock(Clockwise(info.facing)) || can_lock(Anticlockwise(info.facing))) {
    Append(locks_, {cell, kCheckLock});
  }
  return true;
}

// Whether the shape updates of its write can do no more than start observers.
bool Recorder::IsLampPassive(CellId lamp) {
  MarkSurroundings(grid_, lamp);
  return std::ranges::all_of(kAllDirs, [&](Dir dir) {
    const CellId cell = grid_.Step(lamp, dir);
    const StateInfo& info = grid_.InfoAt(cell);
    if (!Has(info.shape_sides, Opposite(dir)) || info.family == Family::kObserver) return true;
    return Covers(cell, info) &&
           OnShapeUpdate(grid_, cell, info, {Opposite(dir), grid_.InfoAt(lamp)}) == info.state();
  });
}

}  // namespace redstep::engine::REDSTEP_BUILD
