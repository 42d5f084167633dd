#pragma once

#include <memory>

#include "model/world/simulator.h"

namespace redstep {

class Tracer;

// The reference model. The tracer, if any, must outlive it.
std::unique_ptr<Simulator> MakeModel(Tracer* tracer = nullptr);

}  // namespace redstep
