#include <utility>

#include "engine/engine.h"
#include "engine/simulator.h"

namespace redstep {
namespace {

using engine::Fault;

struct NamedFault {
  Fault fault;
  std::string_view name;
  std::string_view description;
};

const std::vector<NamedFault>& AllFaults() {
  static const std::vector<NamedFault> kAll = {
#define REDSTEP_FAULT(id, name, description) {Fault::id, name, description},
#include "engine/faults/faults.inc"
#undef REDSTEP_FAULT
  };
  return kAll;
}

const NamedFault* FindFault(std::string_view name) {
  for (const NamedFault& entry : AllFaults()) {
    if (entry.name == name) return &entry;
  }
  return nullptr;
}

// Switches its fault on at every call, so that several can run side by side.
class FaultyEngine final : public Simulator {
 public:
  explicit FaultyEngine(Fault fault) : fault_(fault) {}

  Capabilities capabilities() const override { return Armed().capabilities(); }
  void Load(const Case& test_case, Plan plan) override { Armed().Load(test_case, plan); }
  void Apply(const Edit& edit) override { Armed().Apply(edit); }
  void Tick(int64_t ticks) override { Armed().Tick(ticks); }
  void Advise(Hint hint) override { Armed().Advise(hint); }
  const Stop* stop() const override { return Armed().stop(); }
  Snapshot TakeSnapshot() override { return Armed().TakeSnapshot(); }
  void TakeChanges(Changes& changes) override { Armed().TakeChanges(changes); }
  Statistics statistics() const override { return Armed().statistics(); }

 private:
  Simulator& Armed() const {
    engine::faulty::active_fault = fault_;
    return *engine_;
  }

  Fault fault_;
  std::unique_ptr<Simulator> engine_ = engine::faulty::MakeSimulator();
};

}  // namespace

std::vector<std::string_view> FaultNames() {
  std::vector<std::string_view> names;
  for (const NamedFault& entry : AllFaults()) names.push_back(entry.name);
  return names;
}

std::string_view FaultDescription(std::string_view fault) {
  const NamedFault* entry = FindFault(fault);
  return entry != nullptr ? entry->description : std::string_view();
}

std::unique_ptr<Simulator> MakeFaultyEngine(std::string_view fault) {
  const NamedFault* entry = FindFault(fault);
  return entry != nullptr ? std::make_unique<FaultyEngine>(entry->fault) : nullptr;
}

}  // namespace redstep
