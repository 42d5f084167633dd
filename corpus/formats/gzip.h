#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"

struct z_stream_s;

namespace redstep {

inline bool IsGzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

// Inflates a gzip file as it is read. A copy goes on from the same place.
class Inflater {
 public:
  static constexpr size_t kPieceBytes = 1 << 16;

  Inflater(std::string compressed, size_t max_bytes);
  Inflater(const Inflater& other);
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  // Appends `count` bytes, or fewer at the end or on an error. These two return how many.
  size_t Read(size_t count, std::string& bytes);
  size_t Skip(size_t count = SIZE_MAX);
  // An error once the stream proves damaged, or longer than `max_bytes`.
  absl::Status status() const;

 private:
  std::shared_ptr<const std::string> compressed_;
  std::unique_ptr<z_stream_s> stream_;
  size_t max_bytes_;
  size_t inflated_ = 0;
  int result_;
};

std::string Gzip(std::string_view bytes);

}  // namespace redstep
