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
// Tries what lies within a growing distance of the failure, in each of these
// cases, for as long as its RunCost is within the limit. The shorter cases come first.
bool TryNeighbourhoods(Search& search, const std::vector<Case>& cases, int64_t most_cost);
// Blocks times ticks.
int64_t RunCost(const Case& test_case);

// plain_passes.cc
void PlainSettings(Search& search);
void PlainBlocks(Search& search);
void PlainStates(Search& search);
void PlainData(Search& search);
void PlainEdits(Search& search);
void PlainOrigin(Search& search);

// restart.cc
struct Sighting {
  int64_t ticks_left = 0;
  Cell cell;
};
// What the model shows of the run up to the failure.
struct History {
  std::vector<Case> saved;          // The case resumed from saved states, the latest first.
  std::vector<Sighting> sightings;  // The changes to all but wire in its last ticks, in order.
};
History HistoryOf(const Search& search);
// The case with a first step that asks the engine to compile. An engine that
// does so by itself only for a large or busy circuit would otherwise hold the
// case at that size.
Case CompiledAtOnce(Case test_case);
// The case with a change of tier asked for at the start or shortly before the
// end, in place of whatever drove the engine to it.
std::vector<Case> WithTiersForced(const Case& test_case);

// stand_ins.cc
// Tries what feeds the failure, with levers that replay what the rest of the circuit did.
bool TryStandIns(Search& search, const History& history);

}  // namespace redstep
