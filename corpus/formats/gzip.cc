#include "corpus/formats/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <cstdlib>

#include "absl/cleanup/cleanup.h"
#include "corpus/formats/errors.h"

namespace redstep {
namespace {

constexpr int kGzipWindowBits = MAX_WBITS + 16;
using Buffer = std::array<char, 1 << 16>;

z_stream StreamOver(std::string_view input) {
  return {.next_in = reinterpret_cast<const Bytef*>(input.data()),
          .avail_in = static_cast<uInt>(input.size())};
}

// Runs one step of zlib and returns what it put out.
std::string_view Step(int (*step)(z_stream*, int), int flush, z_stream& stream, Buffer& buffer,
                      int& result) {
  stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
  stream.avail_out = buffer.size();
  result = step(&stream, flush);
  return {buffer.data(), buffer.size() - stream.avail_out};
}

absl::Status ForEachPiece(std::string_view compressed, bool verify_checksum,
                          absl::FunctionRef<absl::Status(std::string_view)> visit) {
  z_stream stream = StreamOver(compressed);
  if (inflateInit2(&stream, kGzipWindowBits) != Z_OK) std::abort();  // Out of memory.
  const absl::Cleanup ender = [&] { inflateEnd(&stream); };
  inflateValidate(&stream, verify_checksum ? 1 : 0);
  Buffer buffer;
  int result = Z_OK;
  while (result == Z_OK) {
    const std::string_view piece = Step(inflate, Z_NO_FLUSH, stream, buffer, result);
    if (absl::Status status = visit(piece); !status.ok()) return status;
    // Parallel compressors join several streams.
    if (result == Z_STREAM_END && IsGzip(compressed.substr(compressed.size() - stream.avail_in))) {
      result = inflateReset(&stream);
    }
  }
  if (result == Z_STREAM_END) return absl::OkStatus();
  return BadInput("the compressed data is damaged: %s",
                  stream.msg != nullptr ? stream.msg : "it ends too early");
}

}  // namespace

absl::StatusOr<std::string> Inflate(std::string_view compressed, size_t max_bytes,
                                    absl::FunctionRef<absl::Status(std::string_view)> check_start) {
  // The size in a gzip trailer can lie, so a first pass measures the stream.
  size_t size = 0;
  absl::Status status =
      ForEachPiece(compressed, /*verify_checksum=*/false, [&](std::string_view piece) {
        size += piece.size();
        if (size > max_bytes) return BadInput("it inflates past the limit of %d bytes", max_bytes);
        return size > 0 && size == piece.size() ? check_start(piece) : absl::OkStatus();
      });
  if (!status.ok()) return status;

  std::string bytes;
  bytes.reserve(size);
  status = ForEachPiece(compressed, /*verify_checksum=*/true, [&](std::string_view piece) {
    bytes += piece;
    return absl::OkStatus();
  });
  if (!status.ok()) return status;
  return bytes;
}

std::string Gzip(std::string_view bytes) {
  z_stream stream = StreamOver(bytes);
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindowBits, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    std::abort();  // Out of memory.
  }
  const absl::Cleanup ender = [&] { deflateEnd(&stream); };
  std::string compressed;
  Buffer buffer;
  for (int result = Z_OK; result == Z_OK;)
    compressed += Step(deflate, Z_FINISH, stream, buffer, result);
  return compressed;
}

}  // namespace redstep
