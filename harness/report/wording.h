#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "harness/playback.h"
#include "model/world/step.h"

// How timelines, explanations and reports put things.

namespace redstep {

// What a waveform shows of a block, from 0 to 15: the power of wire, the output
// of a comparator, and 15 for whatever is lit, extended, open or powered.
int SignalLevel(BlockState state, const BlockData& data);

// "powered false → true", or "becomes stone" if the block is another.
std::string ChangeText(BlockState before, BlockState after);
// The same, with stored outputs and contents. Empty if only a cooldown or a
// moving block's progress changed.
std::string ChangeText(const CellChange& change);

// "set 1,2,3 to stone".
std::string EditText(const Edit& edit);

// "1 tick", "2 ticks".
std::string Counted(int64_t count, std::string_view noun);

}  // namespace redstep
