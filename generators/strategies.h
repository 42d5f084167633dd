#pragma once

#include <cstdint>

#include "generators/palette.h"
#include "generators/random.h"
#include "model/world/case.h"

// The ways to make a case. What they return has yet to pass Conform.

namespace redstep {

Case SwarmCase(const Palette& palette, Random& random);
Case UniformCase(const Palette& palette, Random& random);

uint64_t TinyCaseCount(const Palette& palette);
Case TinyCase(const Palette& palette, uint64_t index);

Case MutatedCase(const Palette& palette, Random& random, Case parent);
Case SplicedCase(const Palette& palette, Random& random, Case first, const Case& second);

}  // namespace redstep
