#pragma once

#include <memory>

#include "engine/faults/fault.h"
#include "model/world/simulator.h"

namespace redstep::engine::REDSTEP_BUILD {

// The engine as this build has it.
std::unique_ptr<Simulator> MakeSimulator();

}  // namespace redstep::engine::REDSTEP_BUILD
