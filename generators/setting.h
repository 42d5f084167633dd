#pragma once

#include <cstdint>

#include "generators/palette.h"
#include "generators/random.h"
#include "model/world/case.h"

// Where a circuit stands, and in what state it starts.

namespace redstep {

// Plain, far, negative, across a chunk border, or at the world's top or bottom.
void ChooseOrigin(const Palette& palette, Random& random, Case& test_case);
// As near to 0,0,0 as the palette's room allows.
void ChoosePlainOrigin(const Palette& palette, Case& test_case);

// Pasted, settled, in mid-run, or stale.
void ChooseStart(const Palette& palette, Random& random, Case& test_case);

// Runs these steps on the model and starts from the state that they leave. If
// the model stops, the case stays as it is.
void StartAfter(const Steps& steps, Case& test_case);
// Sets a few states, outputs, waiting ticks or torch records at random.
void MakeStale(Random& random, Snapshot& world);

// Drops or rounds whatever lies outside the capabilities or is invalid (EDIT-6).
void Conform(const Palette& palette, Case& test_case);

}  // namespace redstep
