// What it costs to break or place one block in a running circuit, against compiling all of it.

#include <algorithm>
#include <random>
#include <vector>

#include "absl/strings/str_format.h"
#include "corpus/formats/case_file.h"
#include "engine/engine.h"
#include "harness/campaign/interrupt.h"

namespace redstep {
namespace {

constexpr int kWarmUpTicks = 2000;
constexpr int kBlocksEdited = 50;
// Charged to each edit, so that work which the engine puts off counts too.
constexpr int kTicksAfterEdit = 20;

template <typename Work>
double CpuSecondsOf(Work work) {
  const double start = CpuSeconds();
  work();
  return CpuSeconds() - start;
}

std::vector<Cell> ComponentsOf(const Snapshot& world) {
  constexpr EnumSet<Family> kComponents = {Family::kWire, Family::kRepeater, Family::kComparator,
                                           Family::kTorch, Family::kWallTorch};
  std::vector<Cell> components = world.blocks;
  std::erase_if(components,
                [&](const Cell& cell) { return !kComponents.Has(cell.state.family()); });
  return components;
}

absl::Status Measure(const char* path) {
  const absl::StatusOr<Case> workload = ReadCase(path);
  if (!workload.ok()) return workload.status();
  const std::vector<Cell> components = ComponentsOf(workload->world);
  if (components.empty()) return absl::InvalidArgumentError("the case has no wire, diode or torch");
  const std::unique_ptr<Simulator> engine = MakeEngine();
  engine->Load(*workload, Plan::kUnknown);
  const double compile = CpuSecondsOf([&] { engine->Advise(Hint::kCompile); });
  RunSteps(*engine, WithTotalTicks(workload->steps, kWarmUpTicks));

  const Statistics before = engine->statistics();
  std::mt19937_64 random(1);
  std::vector<double> costs;
  for (int count = 0; count < kBlocksEdited; ++count) {
    const auto [pos, state] = components[random() % components.size()];
    for (const Edit& edit : {Edit{pos, BreakEdit{}}, Edit{pos, PlaceEdit{{{state}}}}}) {
      costs.push_back(CpuSecondsOf([&] { RunSteps(*engine, {edit, Wait{kTicksAfterEdit}}); }));
    }
  }
  if (const Stop* stop = engine->stop()) return absl::InvalidArgumentError(ToString(*stop));
  const Statistics after = engine->statistics();
  const int64_t scheduled = after.scheduled_ticks - before.scheduled_ticks;

  std::ranges::sort(costs);
  const double median = costs[costs.size() / 2];
  absl::PrintF(
      "| case | full compile ms | median edit ms | of a compile | worst edit ms | scheduled ticks "
      "meanwhile | compiled |\n"
      "| --- | ---: | ---: | ---: | ---: | ---: | ---: |\n"
      "| `%s` | %.1f | %.3f | %.3f%% | %.1f | %d | %.1f%% |\n",
      workload->name, 1e3 * compile, 1e3 * median, 100 * median / compile, 1e3 * costs.back(),
      scheduled,
      100 * static_cast<double>(after.compiled_ticks - before.compiled_ticks) /
          static_cast<double>(std::max<int64_t>(scheduled, 1)));
  return absl::OkStatus();
}

}  // namespace
}  // namespace redstep

int main(int argc, char** argv) {
  const absl::Status status =
      argc == 2 ? redstep::Measure(argv[1]) : absl::InvalidArgumentError("usage: edit_cost CASE");
  if (!status.ok()) absl::FPrintF(stderr, "%s\n", status.message());
  return status.ok() ? 0 : 2;
}
