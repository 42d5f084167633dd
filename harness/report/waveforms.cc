#include "harness/report/waveforms.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "harness/report/wording.h"

namespace redstep {
namespace {

constexpr int64_t kTickMilliseconds = 50;

// A VCD identifier is any word of printable characters.
std::string Identifier(size_t number) {
  std::string word;
  do {
    word += static_cast<char>('a' + number % 26);
    number /= 26;
  } while (number > 0);
  return word;
}

std::string Binary(int value) {
  std::string digits;
  for (int bit = 3; bit >= 0; --bit) digits += (value >> bit & 1) != 0 ? '1' : '0';
  return digits;
}

}  // namespace

void Waveforms::Follow(Pos pos, BlockState state, const BlockData& data) {
  samples_[pos] = {{0, state.block(), static_cast<uint8_t>(SignalLevel(state, data))}};
}

void Waveforms::Advance(const Happening& happening) {
  const int64_t tick_began = happening.moment.tick * kTickMilliseconds;
  now_ = happening.edit == nullptr ? std::max(now_, tick_began)
                                   : std::clamp(now_ + 1, tick_began + kTickMilliseconds / 2,
                                                tick_began + kTickMilliseconds - 1);
}

void Waveforms::Add(const CellChange& change) {
  if (!samples_.contains(change.pos)) Follow(change.pos, change.before, change.data_before);
  std::vector<Sample>& samples = samples_[change.pos];
  const Sample sample = {now_, change.after.block(),
                         static_cast<uint8_t>(SignalLevel(change.after, change.data_after))};
  if (sample.block != samples.back().block || sample.level != samples.back().level) {
    samples.push_back(sample);
  }
}

Block Waveforms::MainBlock(const std::vector<Sample>& samples) {
  const auto found = std::ranges::find_if(samples, [](const Sample& s) { return s.block.id != 0; });
  return found != samples.end() ? found->block : Block{};
}

std::string Waveforms::Strips(int64_t most_ticks) const {
  int64_t last_change = 0;
  for (const auto& [pos, samples] : samples_) {
    last_change = std::max(last_change, samples.back().milliseconds / kTickMilliseconds);
  }
  const int64_t last = std::min(now_ / kTickMilliseconds, last_change + 10);
  const int64_t first = std::max<int64_t>(0, (last - most_ticks + 10) / 10 * 10);
  int width = 4;
  const auto label = [](Pos pos, const std::vector<Sample>& samples) {
    return absl::StrFormat("%s %s", ToString(pos), MainBlock(samples).name());
  };
  for (const auto& [pos, samples] : samples_) {
    width = std::max(width, static_cast<int>(label(pos, samples).size()));
  }

  std::string text = absl::StrFormat("%-*s  ", width, "tick");
  for (int64_t tick = first; tick <= last; tick += 10) {
    absl::StrAppendFormat(&text, "%-*d", tick + 10 <= last ? 10 : 0, tick);
  }
  for (const auto& [pos, samples] : samples_) {
    absl::StrAppendFormat(&text, "\n%-*s  ", width, label(pos, samples));
    for (int64_t tick = first; tick <= last; ++tick) {
      // As it stands when the next tick begins.
      const int level = std::prev(std::ranges::lower_bound(samples, (tick + 1) * kTickMilliseconds,
                                                           {}, &Sample::milliseconds))
                            ->level;
      text += level == 0 ? "▁" : level == 15 ? "█" : absl::StrFormat("%X", level);
    }
  }
  return text + "\n";
}

std::string Waveforms::Vcd() const {
  std::string text = "$version redstep $end\n$timescale 1 ms $end\n$scope module redstep $end\n";
  std::map<int64_t, std::string> changes_at;
  size_t variables = 0;
  for (const auto& [pos, samples] : samples_) {
    const std::string place = absl::StrReplaceAll(ToString(pos), {{",", "_"}, {"-", "m"}});
    const std::string level_id = Identifier(variables++);
    absl::StrAppendFormat(&text, "$var wire 4 %s %s_%s $end\n", level_id, MainBlock(samples).name(),
                          place);
    // Text values are an extension of GTKWave's, so only a cell that needs one gets one.
    const bool block_changes =
        std::ranges::count(samples, samples.front().block, &Sample::block) != std::ssize(samples);
    const std::string block_id = block_changes ? Identifier(variables++) : "";
    if (block_changes) {
      absl::StrAppendFormat(&text, "$var string 1 %s block_%s $end\n", block_id, place);
    }
    for (const Sample& sample : samples) {
      std::string& changes = changes_at[sample.milliseconds];
      absl::StrAppendFormat(&changes, "b%s %s\n", Binary(sample.level), level_id);
      if (block_changes) absl::StrAppendFormat(&changes, "s%s %s\n", sample.block.name(), block_id);
    }
  }
  absl::StrAppendFormat(&text, "$upscope $end\n$enddefinitions $end\n#0\n$dumpvars\n%s$end\n",
                        changes_at[0]);
  changes_at.erase(0);
  changes_at.try_emplace((now_ / kTickMilliseconds + 1) * kTickMilliseconds);
  for (const auto& [milliseconds, changes] : changes_at) {
    absl::StrAppendFormat(&text, "#%d\n%s", milliseconds, changes);
  }
  return text;
}

}  // namespace redstep
