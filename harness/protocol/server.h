#pragma once

#include <iosfwd>

#include "absl/status/status.h"
#include "model/world/simulator.h"

namespace redstep {

// Answers the requests of docs/protocol.md with this simulator, until the input
// ends or holds a bad line.
absl::Status Serve(Simulator& simulator, std::istream& requests, std::ostream& answers);

}  // namespace redstep
