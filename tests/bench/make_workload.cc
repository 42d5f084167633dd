// Writes workloads for `redstep bench` (docs/performance.md).

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "corpus/formats/case_file.h"
#include "corpus/formats/files.h"
#include "corpus/formats/format.h"
#include "model/rules/model.h"
#include "model/world/transform.h"
#include "tests/bench/circuits.h"
#include "tests/bench/variations.h"

namespace redstep {
namespace {

// Beyond this the blocks go into a schematic beside the case.
constexpr size_t kMostInlineBlocks = 1000;

absl::Status Usage() {
  std::string usage =
      "usage: make_workload OUT.json KIND ..., with one of these and numbers above 0:\n";
  for (const Circuit& circuit : AllCircuits()) {
    absl::StrAppendFormat(&usage, "  %s SIZE ROUNDS [--checked] (SIZE: %s)\n", circuit.name,
                          circuit.size_counts);
  }
  return absl::InvalidArgumentError(
      usage +
      "  flying-machine TICKS\n  cycled CASE TIMES\n  tiled CASE COPIES\n"
      "  with-piston CASE TICKS_TO_WATCH\n  experimental CASE TICKS");
}

// 0 if it is not one.
int PositiveNumber(const std::string& text) {
  int number = 0;
  return absl::SimpleAtoi(text, &number) && number > 0 ? number : 0;
}

absl::StatusOr<Case> Vary(const std::string& kind, const std::string& path, int count) {
  absl::StatusOr<Case> original = ReadCase(path);
  if (!original.ok()) return original;
  if (kind == "cycled") return Cycled(*std::move(original), count);
  if (kind == "tiled") return Tiled(*original, count);
  if (kind == "with-piston")
    return WithPistonOnBusiestLamp(*std::move(original), count, *MakeModel());
  if (kind != "experimental") return Usage();
  original->controller = Controller::kExperimental;
  original->steps = WithTotalTicks(original->steps, count);
  return original;
}

absl::StatusOr<Case> Make(const std::string& kind, const std::vector<std::string>& arguments,
                          bool checked) {
  const int count = PositiveNumber(arguments.back());
  if (count == 0) return Usage();
  if (kind == "flying-machine" && arguments.size() == 1) return FlyingMachine(count);
  if (arguments.size() != 2) return Usage();
  for (const Circuit& circuit : AllCircuits()) {
    if (circuit.name != kind) continue;
    const int size = PositiveNumber(arguments[0]);
    return size == 0 ? Usage() : MakeWorkload(circuit, size, count, checked, *MakeModel());
  }
  return Vary(kind, arguments[0], count);
}

absl::Status Write(Case workload, std::filesystem::path path) {
  workload.name = path.stem();
  // A schematic's lowest corner is local 0,0,0.
  const Pos corner = workload.world.Bounds().value_or(Box{}).from;
  workload = Transformed(workload, {}, Pos{} - corner);
  workload.origin = workload.origin + corner;
  absl::PrintF("%s: %d blocks, %d ticks; %s\n", workload.name, workload.world.blocks.size(),
               TotalTicks(workload.steps), workload.note);
  if (workload.world.blocks.size() <= kMostInlineBlocks)
    return ReplaceFile(path, CaseText(workload));

  const std::string schematic_name = workload.name + ".schem";
  const absl::StatusOr<std::string> schematic = Encode(workload, Format::kSponge);
  if (!schematic.ok()) return schematic.status();
  workload.world.blocks.clear();
  workload.world.data.clear();
  absl::Status status = ReplaceFile(path, CaseText(workload, schematic_name));
  status.Update(ReplaceFile(path.replace_filename(schematic_name), *schematic));
  return status;
}

absl::Status Run(std::vector<std::string> words) {
  const bool checked = std::erase(words, "--checked") > 0;
  if (words.size() < 3) return Usage();
  absl::StatusOr<Case> workload = Make(words[1], {words.begin() + 2, words.end()}, checked);
  return workload.ok() ? Write(*std::move(workload), words[0]) : workload.status();
}

}  // namespace
}  // namespace redstep

int main(int argc, char** argv) {
  const absl::Status status = redstep::Run({argv + 1, argv + argc});
  if (!status.ok()) absl::FPrintF(stderr, "%s\n", status.message());
  return status.ok() ? 0 : 2;
}
