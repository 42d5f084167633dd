#pragma once

#include "model/world/case.h"
#include "model/world/snapshot.h"

// Both ends of the protocol keep the world as it has been told so far, so that
// an answer need hold only what is new.

namespace redstep {

// What is taken as told before the first answer: the case's start as written.
Snapshot ToldAtFirst(const Case& test_case);

void ApplyChanges(const Changes& changes, Snapshot& world);

// All but the frames and the occupants, which Changes cannot hold.
Changes ChangesBetween(const Snapshot& before, const Snapshot& after);

// Makes `earlier` span both.
void AppendChanges(const Changes& later, Changes& earlier);

}  // namespace redstep
