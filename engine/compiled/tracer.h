#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/compiled/bytes.h"
#include "engine/compiled/reach.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// Plays one change of a driver through its wires in the order of the default
// controller, and notes what each listener sees when it is notified.
class Tracer {
 public:
  // A listener is notified and finds that the driver gives an input this level.
  struct Sighting {
    uint16_t listener;
    Port port;
    int8_t level;         // kNoChange for a notification that brings none.
    bool silent = false;  // The next sighting, of the other input, is part of it.
  };
  static constexpr int8_t kNoChange = -1;

  // `floor` is the level that other sources give each wire, or null for none.
  // Only the sightings that can decide the order of bookings are kept.
  const std::vector<Sighting>& Trace(const Reach& reach, int from, int to, const uint8_t* floor);
  // Appends the last trace as the links of a stored list.
  void AppendLinks(std::vector<Link>& links);

 private:
  static constexpr int32_t kUnwatched = -1;

  struct Progress {
    std::array<int8_t, 2> seen;
    std::array<int32_t, 2> last;  // An index into sightings_, or -1.
    bool notified;
    int32_t watch = kUnwatched;  // An index into watches_.
  };
  // Of a comparator that is fed at both inputs.
  struct Watch {
    std::array<int, 2> first;  // What it saw at the start, and when last notified.
    std::array<int, 2> last;
    // By the levels that other drivers give its side and its rear: 1 until it would have booked.
    std::array<Bytes, 16> undecided;
  };

  void Notify(Reach::Item item);
  void UpdateWire(size_t wire);
  void BeginWatch(size_t listener);
  bool Decides(size_t listener);
  void Sight(size_t listener);
  int LevelSeen(const Listener::Input& input, int driver_level) const;
  bool CanDecide(const Listener& listener, Port port, int before, int level) const;
  bool IsContested(size_t listener, int32_t since) const;

  const Reach* reach_ = nullptr;
  int from_ = 0;
  int to_ = 0;
  std::vector<uint8_t> levels_;
  std::vector<uint8_t> bases_;  // What each wire gets from outside the reach's wires.
  std::vector<Progress> progress_;
  std::vector<Watch> watches_;
  std::vector<Sighting> sightings_;
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
