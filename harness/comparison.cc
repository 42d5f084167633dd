#include "harness/comparison.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "harness/engines.h"
#include "harness/protocol/order_dependence.h"

namespace redstep {

absl::StatusOr<Capabilities> CommonCapabilities(const Comparison& comparison) {
  const auto reference = MakeSimulator(comparison.against);
  if (!reference.ok()) return reference.status();
  const auto subject = MakeSimulator(comparison.engine);
  if (!subject.ok()) return subject.status();
  return Common((*reference)->capabilities(), (*subject)->capabilities());
}

Contest ContestOf(const Comparison& comparison) {
  const auto factory = [](const std::string& name) {
    return [name] { return MakeSimulator(name); };
  };
  Contest contest = {.subject = factory(comparison.engine),
                     .options = {.relations = EnumSet<Relation>::All()}};
  if (comparison.against != "model") contest.reference = factory(comparison.against);
  if (comparison.strictness != "exact") contest.options.parts = {Part::kBlocks};
  if (comparison.strictness == "order-free") contest.screen = FindOrderDependence;
  contest.subject_is_external = IsExternal(comparison.engine);
  // The protocol has no whole look in mid-run; each would be a run of its own.
  if (contest.subject_is_external) contest.options.relations.Remove(Relation::kWatching);
  return contest;
}

std::string Describe(const Finding& finding, const Comparison& comparison) {
  // A whole command would push the values out of sight.
  return Describe(finding, IsExternal(comparison.against) ? "reference" : comparison.against,
                  IsExternal(comparison.engine) ? "engine" : comparison.engine) +
         "strictness: " + comparison.strictness + "\n";
}

std::string ShellWord(const std::string& word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("_-+.,/:@").contains(c);
  });
  return plain ? word : "'" + absl::StrReplaceAll(word, {{"'", "'\\''"}}) + "'";
}

std::string CommandToReplay(const Comparison& comparison, const std::string& path) {
  const Comparison usual;
  std::string command = "redstep replay " + ShellWord(path.starts_with('-') ? "./" + path : path);
  if (comparison.engine != usual.engine) command += " --engine " + ShellWord(comparison.engine);
  if (comparison.against != usual.against) command += " --against " + ShellWord(comparison.against);
  if (comparison.strictness != usual.strictness)
    command += " --strictness " + comparison.strictness;
  return command;
}

}  // namespace redstep
