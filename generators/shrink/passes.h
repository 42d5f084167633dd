#pragma once

#include <vector>

#include "generators/shrink/search.h"

// The passes, as docs/shrinking.md lists them.

namespace redstep {

// step_passes.cc
void DropTail(Search& search);
void DropSteps(Search& search);
void DropOtherExpectations(Search& search);
void ShortenWaits(Search& search);

// cut_passes.cc
void CutByDistance(Search& search);
void CutByCause(Search& search);
void CutUnconnected(Search& search);
void DropBlocks(Search& search);
void DropState(Search& search);
void Squeeze(Search& search);
void Shortcut(Search& search);
// Tries what lies within a growing distance of the failure, in each of these cases.
bool TryNeighbourhoods(Search& search, const std::vector<Case>& cases);

// plain_passes.cc
void PlainSettings(Search& search);
void PlainBlocks(Search& search);
void PlainStates(Search& search);
void PlainData(Search& search);
void PlainEdits(Search& search);
void PlainOrigin(Search& search);

// restart.cc
// The best case resumed from states that the model saves before the failure, the latest first.
std::vector<Case> SavedStates(const Search& search);
// The case with a first step that asks the engine to compile. An engine that
// does so by itself only for a large or busy circuit would otherwise hold the
// case at that size.
Case CompiledAtOnce(Case test_case);
// The case with a change of tier asked for at the start or shortly before the
// end, in place of whatever drove the engine to it.
std::vector<Case> WithTiersForced(const Case& test_case);

}  // namespace redstep
