#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "harness/playback.h"

namespace redstep {

// The signal level of some cells over a run.
class Waveforms {
 public:
  // Follows a cell that does not change, too. Call it before the first Add.
  void Follow(Pos pos, BlockState state, const BlockData& data);
  // Call it for each happening, and then Add for those of its changes that are of interest.
  void Advance(const Happening& happening);
  void Add(const CellChange& change);

  // One line a cell, one column a tick, for at most this many ticks up to
  // just after the last change.
  std::string Strips(int64_t most_ticks) const;
  // A value change dump, in game time: tick n is at 50 n ms, and the edits
  // after it follow from 25 ms on.
  std::string Vcd() const;

 private:
  struct Sample {
    int64_t milliseconds = 0;
    Block block;
    uint8_t level = 0;
  };

  // The first block that the cell holds other than air.
  static Block MainBlock(const std::vector<Sample>& samples);

  std::map<Pos, std::vector<Sample>> samples_;
  int64_t now_ = 0;  // In milliseconds.
};

}  // namespace redstep
