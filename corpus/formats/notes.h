#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace redstep {

// Gathers what a reader or writer leaves behind, into one line for each kind.
class Notes {
 public:
  // `detail` tells things of one kind apart, such as the names of entities.
  void Add(std::string_view kind, std::string_view detail = {});
  void AddIf(bool applies, std::string_view kind, std::string_view detail = {}) {
    if (applies) Add(kind, detail);
  }
  // Such as "entities are left out: boat, minecart (3 in all)". Null discards.
  void AppendTo(std::vector<std::string>* lines) const;

 private:
  struct Entry {
    int64_t count = 0;
    std::set<std::string, std::less<>> details;
  };
  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace redstep
