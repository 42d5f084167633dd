#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "model/world/simulator.h"

namespace redstep {

// The engine behind a shell command that speaks docs/protocol.md. An error says
// how it failed to answer the hello. Whatever it does wrong later is a Stop, and
// the next Load starts it afresh, as does the first Load after a fork.
//
// Under Plan::kWatchEveryMoment it may be ticked two steps at a time, to keep
// pace with a slower side. Under Plan::kUnknown every look runs the case again from its start, and
// only a look finds a stop.
absl::StatusOr<std::unique_ptr<Simulator>> MakeRemoteEngine(
    const std::string& command, absl::Duration hello_timeout = absl::Seconds(30));

}  // namespace redstep
