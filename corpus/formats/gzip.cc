#include "corpus/formats/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "absl/cleanup/cleanup.h"
#include "corpus/formats/errors.h"

namespace redstep {
namespace {

constexpr int kGzipWindowBits = MAX_WBITS + 16;

z_stream StreamOver(std::string_view input) {
  return {.next_in = reinterpret_cast<const Bytef*>(input.data()),
          .avail_in = static_cast<uInt>(input.size())};
}

void RequireMemory(int result) {
  if (result != Z_OK) std::abort();
}

}  // namespace

Inflater::Inflater(std::string compressed, size_t max_bytes)
    : compressed_(std::make_shared<const std::string>(std::move(compressed))),
      stream_(std::make_unique<z_stream>(StreamOver(*compressed_))),
      max_bytes_(max_bytes),
      result_(Z_OK) {
  RequireMemory(inflateInit2(stream_.get(), kGzipWindowBits));
}

Inflater::Inflater(const Inflater& other)
    : compressed_(other.compressed_),
      stream_(std::make_unique<z_stream>()),
      max_bytes_(other.max_bytes_),
      inflated_(other.inflated_),
      result_(other.result_) {
  RequireMemory(inflateCopy(stream_.get(), other.stream_.get()));
}

Inflater::~Inflater() { inflateEnd(stream_.get()); }

size_t Inflater::Read(size_t count, std::string& bytes) {
  if (inflated_ > max_bytes_) return 0;
  const size_t start = bytes.size();
  bytes.resize(start + count);
  stream_->next_out = reinterpret_cast<Bytef*>(bytes.data() + start);
  stream_->avail_out = count;
  while (result_ == Z_OK && stream_->avail_out > 0) {
    result_ = inflate(stream_.get(), Z_NO_FLUSH);
    // Parallel compressors join several streams.
    if (result_ == Z_STREAM_END &&
        IsGzip({reinterpret_cast<const char*>(stream_->next_in), stream_->avail_in})) {
      result_ = inflateReset(stream_.get());
    }
  }
  count -= stream_->avail_out;
  bytes.resize(start + count);
  inflated_ += count;
  return count;
}

size_t Inflater::Skip(size_t count) {
  size_t skipped = 0;
  for (std::string piece; Read(std::min(count - skipped, kPieceBytes), piece) > 0; piece.clear())
    skipped += piece.size();
  return skipped;
}

absl::Status Inflater::status() const {
  if (inflated_ > max_bytes_) return BadInput("it inflates past the limit of %d bytes", max_bytes_);
  if (result_ == Z_OK || result_ == Z_STREAM_END) return absl::OkStatus();
  return BadInput("the compressed data is damaged: %s",
                  stream_->msg != nullptr ? stream_->msg : "it ends too early");
}

std::string Gzip(std::string_view bytes) {
  z_stream stream = StreamOver(bytes);
  RequireMemory(deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindowBits,
                             MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY));
  const absl::Cleanup ender = [&] { deflateEnd(&stream); };
  std::string compressed;
  std::array<char, 1 << 16> buffer;
  for (int result = Z_OK; result == Z_OK;) {
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = buffer.size();
    result = deflate(&stream, Z_FINISH);
    compressed.append(buffer.data(), buffer.size() - stream.avail_out);
  }
  return compressed;
}

}  // namespace redstep
