#pragma once

#include <optional>
#include <string>

#include "oracles/mirror.h"

namespace redstep {

// The part of `box` that lies within a box of at most this size around `focus`.
Box Cropped(const Box& box, Pos focus, Pos size);

// The cells of `box` in text, layer by layer as seen from above, with a key to
// the symbols. `marked` stands in brackets.
std::string Picture(const Mirror& world, const Box& box, std::optional<Pos> marked, bool colour);

}  // namespace redstep
