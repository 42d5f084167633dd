#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "model/world/simulator.h"

namespace redstep {

// "fast", "model", "faulty:NAME" or "exec:COMMAND".
absl::StatusOr<std::unique_ptr<Simulator>> MakeSimulator(const std::string& name);

// Whether the engine of this name runs in a process of its own.
inline bool IsExternal(const std::string& name) { return name.starts_with("exec:"); }

}  // namespace redstep
