// The generators and oracles under libFuzzer, whose feedback comes from the
// engine's own code. An input is a list of seeds: the first generates a case,
// and each later one mutates it.

#include <fuzzer/FuzzedDataProvider.h>

#include <cstdlib>
#include <memory>

#include "engine/engine.h"
#include "generators/generator.h"
#include "model/rules/model.h"
#include "oracles/judge.h"
#include "tests/fuzz/checks.h"

namespace redstep {
namespace {

constexpr int kMostMutations = 16;

// REDSTEP_FAULT names a seeded fault, to show that this target can fail.
std::unique_ptr<Simulator> MakeSubject() {
  const char* fault = std::getenv("REDSTEP_FAULT");
  std::unique_ptr<Simulator> engine = fault != nullptr ? MakeFaultyEngine(fault) : MakeEngine();
  Require(engine != nullptr, "REDSTEP_FAULT names a seeded fault");
  return engine;
}

void Fuzz(FuzzedDataProvider input) {
  static const std::unique_ptr<Simulator> kModel = MakeModel();
  static const std::unique_ptr<Simulator> kEngine = MakeSubject();
  static const Generator kGenerator = Generator::Create({kEngine->capabilities()}).value();

  Case test_case = kGenerator.Generate(input.ConsumeIntegral<uint32_t>(), 0);
  for (int done = 0; done < kMostMutations && input.remaining_bytes() > 0; ++done) {
    Random random(input.ConsumeIntegral<uint32_t>());
    test_case = kGenerator.Mutate(test_case, random);
  }
  const Verdict verdict =
      Judge(test_case, *kModel, *kEngine, {.relations = EnumSet<Relation>::All()});
  if (!verdict.finding) return;
  std::fputs(CaseText(test_case).c_str(), stdout);
  std::fflush(stdout);
  Require(
      false,
      ("the engine equals the model: " + Describe(*verdict.finding, "model", "engine")).c_str());
}

}  // namespace
}  // namespace redstep

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  redstep::Fuzz({data, size});
  return 0;
}
