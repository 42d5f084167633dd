#include "tests/bench/netlist.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace redstep {
namespace {

// A latch is locked from the side, so its two inputs have neighbouring tracks to themselves.
constexpr int kLatchTrack = 0;
constexpr int kLockTrack = 1;

constexpr int kGateWidth = 4;
constexpr int kTrackHeight = 2;
constexpr int kLongestRun = 14;  // Of wire between two repeaters of a gate.
constexpr int kDelay = 2;        // Of a torch or repeater, in game ticks.
constexpr int kLampDelay = 4;
constexpr std::string_view kEastward = "repeater[facing=west]";

}  // namespace

class Netlist::Ribbon {
 public:
  Ribbon(const Netlist& netlist, Workbench& bench) : netlist_(netlist), bench_(bench) {}

  void Lay(Signal signal) {
    const Gate& gate = netlist_.gates_[signal];
    x_ = signal * kGateWidth;
    int arrival = 0;
    std::vector<int> read;
    for (const Signal input : gate.inputs) {
      read.push_back(track_of_[input]);
      arrival = std::max(arrival, tracks_[read.back()]->arrival);
    }
    if (gate.continues) arrival = std::max(arrival, tracks_[track_of_[*gate.continues]]->arrival);
    ExtendTracks(signal);
    const int track =
        gate.continues ? track_of_[*gate.continues] : gate.track.value_or(FreeTrack());
    track_of_.push_back(track);

    if (gate.kind == Kind::kLever) {
      bench_.AddLever(OnTrack(track, 3));
    } else {
      arrival +=
          gate.kind == Kind::kLatch ? LayLatch() : LayCrossing(read, track) + LayRiser(gate, track);
      if (gate.kind != Kind::kLamp) bench_.PutWire(OnTrack(track, 3));
    }
    latency_ = std::max(latency_, arrival + kLampDelay);
    if (track >= std::ssize(tracks_)) tracks_.resize(track + 1);
    if (netlist_.last_use_[signal] > signal) tracks_[track] = Track{signal, kFreshPower, arrival};
  }

  int latency() const { return latency_; }

 private:
  // Where the next gate begins, after a repeater or a gate's output.
  static constexpr int kFreshPower = 13;
  struct Track {
    Signal signal;
    int power;
    int arrival;
  };

  Pos OnTrack(int track, int offset) const { return {x_ + offset, kTrackHeight, 2 * track}; }

  int FreeTrack() const {
    int track = kLockTrack + 1;
    while (track < std::ssize(tracks_) && tracks_[track]) ++track;
    return track;
  }

  // Every track reaches this gate, and those that later gates read go on past it.
  void ExtendTracks(Signal now) {
    for (int index = 0; index < std::ssize(tracks_); ++index) {
      std::optional<Track>& track = tracks_[index];
      if (!track) continue;
      bench_.PutWire(OnTrack(index, 0));
      if (netlist_.last_use_[track->signal] == now) {
        track.reset();
        continue;
      }
      for (int offset = 1; offset < kGateWidth; ++offset) bench_.PutWire(OnTrack(index, offset));
      track->power -= kGateWidth;
      if (track->power > 0) continue;
      bench_.Put(OnTrack(index, 1), kEastward);
      track->power = kFreshPower;
      track->arrival += kDelay;
    }
  }

  // These three return their delay. The crossing carries the NAND of the tracks read.
  int LayCrossing(const std::vector<int>& read, int output) {
    const int exit = 2 * output;
    int first = exit;
    int last = exit;
    for (const int track : read) {
      const int z = 2 * track + 1;
      bench_.Put({x_, 1, z}, "redstone_wall_torch[facing=south]");
      first = std::min(first, z);
      last = std::max(last, z);
    }
    for (int z = first; z <= last; ++z) {
      bench_.PutWire({x_, 0, z});
      if (z == exit || (z - exit) % kLongestRun != 0) continue;
      bench_.Put({x_, 0, z}, z < exit ? "repeater[facing=north]" : "repeater[facing=south]");
    }
    return kDelay * (1 + std::max(exit - first, last - exit) / kLongestRun);
  }

  // From the crossing up to a track: by wire, or inverted by a torch.
  int LayRiser(const Gate& gate, int track) {
    const Pos top = OnTrack(track, 2);
    bench_.PutOnStone({x_ + 1, 0, top.z}, kEastward);
    if (gate.kind == Kind::kNand) {
      bench_.PutWire(top + Dir::kDown);
      return kDelay;
    }
    bench_.PutOnStone(top + Dir::kDown, "redstone_torch");
    if (gate.kind == Kind::kLamp) {
      bench_.AddLamp(top);
    } else {
      bench_.Put(top, "stone");
    }
    if (gate.continues) bench_.PutOnStone(OnTrack(track, 1), kEastward);
    return 2 * kDelay;
  }

  int LayLatch() {
    bench_.PutOnStone(OnTrack(kLatchTrack, 1), kEastward);
    bench_.PutWire(OnTrack(kLatchTrack, 2));
    bench_.PutWire(OnTrack(kLockTrack, 1));
    bench_.PutOnStone(OnTrack(kLatchTrack, 1) + Dir::kSouth, "repeater[facing=south]");
    return 2 * kDelay;
  }

  const Netlist& netlist_;
  Workbench& bench_;
  std::vector<std::optional<Track>> tracks_;
  std::vector<int> track_of_;
  int x_ = 0;
  int latency_ = 0;
};

Netlist::Signal Netlist::Add(Gate gate) {
  const auto signal = static_cast<Signal>(gates_.size());
  for (const Signal input : gate.inputs) last_use_[input] = signal;
  if (gate.continues) last_use_[*gate.continues] = signal;
  gates_.push_back(std::move(gate));
  last_use_.push_back(signal);
  return signal;
}

Netlist::Signal Netlist::InvertingLatch(Signal data, std::vector<Signal> enables) {
  const Signal inverse = Add({Kind::kNand, {data}, std::nullopt, kLatchTrack});
  const Signal lock = Add({Kind::kNand, std::move(enables), std::nullopt, kLockTrack});
  return Add({Kind::kLatch, {lock}, inverse});
}

int Netlist::LayOut(Workbench& bench) const {
  Ribbon ribbon(*this, bench);
  for (Signal signal = 0; signal < std::ssize(gates_); ++signal) ribbon.Lay(signal);
  return ribbon.latency();
}

}  // namespace redstep
