// Dealing a batch's bookings to their queues.

#include <algorithm>
#include <bit>

#include "engine/compiled/agenda.h"
#include "engine/compiled/processor.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace redstep::engine::REDSTEP_BUILD::compiled {

void Agenda::Deal(const Booking* bookings, size_t count, uint32_t first_serial) {
  const size_t offset = serial_offset();
  const int64_t now = now_;
  for (size_t index = 0; index < count; ++index) {
    // No booking is written past the end of a spent queue.
    const unsigned queue = bookings[index] >> kQueueShift;
    NodeId*& tail = tails_[TailIndex(now, queue)];
    NodeId* const end = tail;
    end[0] = bookings[index] & kNodeMask;
    end[offset] = first_serial + static_cast<uint32_t>(index);
    tail = end + (queue != 0 ? 1 : 0);
  }
}

#if defined(__x86_64__)
// A stable partition: the bookings of 32 links are packed together, and then
// each queue that the circuit uses takes its own.
REDSTEP_WIDE_VECTORS void Agenda::DealWide(const Booking* bookings, size_t count,
                                           uint32_t first_serial, uint64_t queues) {
  const size_t offset = serial_offset();
  const int64_t now = now_;
  const __m512i node_mask = _mm512_set1_epi32(kNodeMask);
  const __m512i block = _mm512_set1_epi32(kBlock);
  __m512i next_serials =
      _mm512_add_epi32(_mm512_set1_epi32(static_cast<int>(first_serial)),
                       _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
  size_t first = 0;
  do {
    const uint32_t valid = _bzhi_u32(~0U, std::min<size_t>(count - first, 2 * kBlock));
    const __m512i low = _mm512_loadu_si512(bookings + first);
    const __m512i high = _mm512_loadu_si512(bookings + first + kBlock);
    const __mmask16 in_low = _mm512_mask_cmpgt_epu32_mask(valid, low, node_mask);
    const __mmask16 in_high = _mm512_mask_cmpgt_epu32_mask(valid >> kBlock, high, node_mask);
    const int from_low = std::popcount(static_cast<unsigned>(in_low));
    const bool both_fit = from_low + std::popcount(static_cast<unsigned>(in_high)) <= 16;
    const auto rest = static_cast<__mmask16>(both_fit ? 0xffffU << from_low : 0);
    const __m512i high_serials = _mm512_add_epi32(next_serials, block);
    const __m512i packed = _mm512_mask_expand_epi32(_mm512_maskz_compress_epi32(in_low, low), rest,
                                                    _mm512_maskz_compress_epi32(in_high, high));
    const __m512i serials =
        _mm512_mask_expand_epi32(_mm512_maskz_compress_epi32(in_low, next_serials), rest,
                                 _mm512_maskz_compress_epi32(in_high, high_serials));
    const __m512i nodes = _mm512_and_si512(packed, node_mask);
    const __m512i targets = _mm512_xor_si512(packed, nodes);
    for (uint64_t left = queues; left != 0; left &= left - 1) {
      const unsigned queue = std::countr_zero(left);
      const __mmask16 chosen = _mm512_cmpeq_epi32_mask(
          targets, _mm512_set1_epi32(static_cast<int>(queue << kQueueShift)));
      NodeId*& tail = tails_[TailIndex(now, queue)];
      NodeId* const end = tail;
      _mm512_storeu_si512(end, _mm512_maskz_compress_epi32(chosen, nodes));
      _mm512_storeu_si512(end + offset, _mm512_maskz_compress_epi32(chosen, serials));
      tail = end + std::popcount(static_cast<unsigned>(chosen));
    }
    const int step = both_fit ? 2 * kBlock : kBlock;
    next_serials = _mm512_add_epi32(next_serials, _mm512_set1_epi32(step));
    first += step;
  } while (first < count);
}
#else
void Agenda::DealWide(const Booking* bookings, size_t count, uint32_t first_serial,
                      uint64_t /*queues*/) {
  Deal(bookings, count, first_serial);
}
#endif

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
