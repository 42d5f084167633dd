#include "corpus/formats/notes.h"

#include "corpus/formats/errors.h"

namespace redstep {
namespace {

constexpr size_t kMostDetails = 24;

}  // namespace

void Notes::Add(std::string_view kind, std::string_view detail) {
  auto entry = entries_.find(kind);
  if (entry == entries_.end()) entry = entries_.emplace(kind, Entry{}).first;
  ++entry->second.count;
  auto& details = entry->second.details;
  if (!detail.empty() && details.size() <= kMostDetails) details.emplace(detail);
}

void Notes::AppendTo(std::vector<std::string>* lines) const {
  if (lines == nullptr) return;
  for (const auto& [kind, entry] : entries_) {
    std::string& line = lines->emplace_back(kind);
    size_t shown = 0;
    for (const std::string& detail : entry.details) {
      line += shown == 0 ? ": " : ", ";
      line += shown++ < kMostDetails ? Excerpt(detail) : "and more";
    }
    if (entry.count > 1) absl::StrAppendFormat(&line, " (%d in all)", entry.count);
  }
}

}  // namespace redstep
