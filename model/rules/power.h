#pragma once

#include "model/rules/world.h"

// POW-1 to POW-5. A direction points from the emitter to the receiver.

namespace redstep::rules {

// WIRE-8 takes the outputs of wire as 0.
enum class Wires : uint8_t { kCount, kIgnored };

int Strong(const World& world, Pos pos, Dir towards, Wires wires = Wires::kCount);
int Signal(const World& world, Pos pos, Dir towards, Wires wires = Wires::kCount);
int Input(const World& world, Pos pos, Wires wires = Wires::kCount);
inline bool IsPowered(const World& world, Pos pos) { return Input(world, pos) > 0; }

// What a signal source gives while it is on, and otherwise 0.
int LevelOf(const World& world, Pos pos, BlockState state);

}  // namespace redstep::rules
