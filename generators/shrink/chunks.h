#pragma once

#include <algorithm>
#include <cstddef>

namespace redstep {

// Walks a list in chunks, from its end: the whole, then halves, and so on down
// to single elements.
class ChunkCursor {
 public:
  explicit ChunkCursor(size_t size) : size_(size), length_(size), end_(size) {}

  bool done() const { return size_ == 0 || length_ == 0; }
  size_t begin() const { return end_ - std::min(length_, end_); }
  size_t end() const { return end_; }

  // The chunk stays in the list.
  void Keep() { MoveTo(begin()); }
  // The chunk has gone. The list may have lost more than that.
  void Removed(size_t new_size) {
    size_ = new_size;
    MoveTo(std::min(begin(), size_));
  }

 private:
  void MoveTo(size_t end) {
    end_ = end;
    if (end_ > 0) return;
    length_ = length_ == 1 ? 0 : (std::min(length_, size_) + 1) / 2;
    end_ = size_;
  }

  size_t size_;
  size_t length_;
  size_t end_;
};

}  // namespace redstep
