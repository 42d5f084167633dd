#include "engine/engine.h"

#include "engine/simulator.h"

namespace redstep {

std::unique_ptr<Simulator> MakeEngine() { return engine::fast::MakeSimulator(); }

}  // namespace redstep
