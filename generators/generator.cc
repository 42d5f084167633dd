#include "generators/generator.h"

#include <utility>

#include "generators/palette.h"
#include "generators/setting.h"
#include "generators/strategies.h"

namespace redstep {
namespace {

Case Conformed(const Palette& palette, Case test_case) {
  Conform(palette, test_case);
  return test_case;
}

}  // namespace

Generator::Generator(Strategy strategy, std::shared_ptr<const Palette> palette)
    : strategy_(strategy), palette_(std::move(palette)) {}

absl::StatusOr<Generator> Generator::Create(const GeneratorOptions& options) {
  auto palette = std::make_shared<const Palette>(options.capabilities);
  const Box& room = palette->room();
  const auto lacking = [](const std::string& what) {
    return absl::InvalidArgumentError("no case can be generated: the two sides have no " + what +
                                      " in common");
  };
  if (palette->pieces().empty()) return lacking("modelled block");
  if (palette->controllers().empty()) return lacking("controller");
  if (palette->starts().empty()) return lacking("start mode");
  if (!room.Contains(room.from)) return lacking("position");
  return Generator(options.strategy, std::move(palette));
}

std::optional<uint64_t> Generator::CaseCount() const {
  if (strategy_ != Strategy::kExhaustive) return std::nullopt;
  return TinyCaseCount(*palette_);
}

Case Generator::Generate(uint64_t seed, uint64_t index) const {
  if (strategy_ == Strategy::kExhaustive) return Conformed(*palette_, TinyCase(*palette_, index));
  Random random(seed, index);
  return Conformed(*palette_, strategy_ == Strategy::kSwarm ? SwarmCase(*palette_, random)
                                                            : UniformCase(*palette_, random));
}

Case Generator::Mutate(const Case& parent, Random& random) const {
  return Conformed(*palette_, MutatedCase(*palette_, random, parent));
}

Case Generator::Splice(const Case& first, const Case& second, Random& random) const {
  return Conformed(*palette_, SplicedCase(*palette_, random, first, second));
}

}  // namespace redstep
