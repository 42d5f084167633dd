// The faults of engine/compiled.
