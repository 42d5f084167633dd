// The faults of engine/grid.
