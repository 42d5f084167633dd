// Every seeded fault, as REDSTEP_FAULT(id, name, description). Each has a
// directed case, corpus/cases/faults/<name>.json.
#include "engine/faults/compiled_faults.inc"
#include "engine/faults/grid_faults.inc"
