#pragma once

#include "generators/draft.h"

namespace redstep {

// Adds this many things to the circuit, each joined to what is there: runs of
// wire, parts, drivers, feedback loops. An empty one gets a source first.
void Grow(Draft& draft, int additions);

// Lays one or two nets of wire, each with many drivers and readers.
void LayNets(Draft& draft);

// Fills a small box densely with the swarm's pieces, and gives it a few inputs.
void StirSoup(Draft& draft);
// Likewise with blocks in any state, and some without support.
void StirWildSoup(Draft& draft);

}  // namespace redstep
