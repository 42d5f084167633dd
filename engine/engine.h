#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "model/world/simulator.h"

namespace redstep {

// The optimised engine.
std::unique_ptr<Simulator> MakeEngine();

std::vector<std::string_view> FaultNames();
// One line; empty if there is no fault of that name.
std::string_view FaultDescription(std::string_view fault);

// The engine with one seeded fault; null if there is none of that name.
std::unique_ptr<Simulator> MakeFaultyEngine(std::string_view fault);

}  // namespace redstep
