#include "optimized/cpu/kernels/segments.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "optimized/cpu/kernels/segments.cc"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "optimized/cpu/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::optimized::cpu::HWY_NAMESPACE {
namespace {

HWY_NOINLINE void pad_exactly(const PaddedRows& to, int64_t row, const Segments& from,
                              int64_t segment) {
  std::byte* data = to.data + row * to.row_bytes;
  const int64_t bytes = std::min(from.bytes(segment), to.row_bytes);
  if (bytes > 0) copy_bytes(data, from.data + from.start(segment), bytes, Stores::Cached);
  if (bytes == to.row_bytes) return;
  fill_items(data + bytes, to.padding, to.item, (to.row_bytes - bytes) / to.item, Stores::Cached);
}

#if STRIDEWISE_HAS_VECTORS
// From `kWidestNarrowRow - n` on, this is a mask of n bytes.
constexpr auto kMasks = [] {
  std::array<std::byte, 2 * kWidestNarrowRow> masks{};
  std::fill_n(masks.begin(), kWidestNarrowRow, std::byte{0xff});
  return masks;
}();
#endif

}  // namespace

void pad_kernel(const PaddedRows& rows, const Segments& segments, int64_t first) {
  int64_t row = 0;
#if STRIDEWISE_HAS_VECTORS
  // Local copies, which the stores cannot alias.
  const PaddedRows to = rows;
  const Segments from = segments;
  hn::Vec<Bytes> padding;
  visit_item(to.item, [&](auto item) HWY_ATTR { padding = repeated<item>(to.padding); });
  const int64_t span = (to.row_bytes + kVector - 1) / kVector * kVector;
  for (; row * to.row_bytes + span <= to.count * to.row_bytes; ++row) {
    const int64_t start = from.start(first + row);
    if (HWY_UNLIKELY(start < 0 || start > from.size - span)) {
      pad_exactly(rows, row, segments, first + row);
      continue;
    }
    std::byte* data = to.data + row * to.row_bytes;
    const std::byte* mask = &kMasks[kWidestNarrowRow - std::min(from.bytes(first + row), span)];
    for (int64_t done = 0; done < span; done += kVector) {
      store(hn::IfThenElse(hn::MaskFromVec(load(Bytes(), mask + done)),
                           load(Bytes(), from.data + start + done), padding),
            Bytes(), data + done);
    }
  }
#endif
  for (; row < rows.count; ++row) pad_exactly(rows, row, segments, first + row);
}

int64_t pack_kernel(std::byte* to, int64_t room, const int64_t* offsets, const Segments& segments,
                    int64_t first, int64_t last) {
  constexpr int64_t kGroup = 2 * kLine;
  constexpr int64_t kBytesAhead = 2048;
  const Segments from = segments;
  for (int64_t row = first; row < last; ++row) {
    const int64_t bytes = (offsets[row + 1] - offsets[row]) * from.unit;
    const int64_t start = from.start(row);
    if (start < 0 || bytes + kGroup > std::min(room, from.size - start)) return row;
    const std::byte* source = from.data + start;
    int64_t done = 0;
    do {
      // The gaps in the source defeat the hardware's prefetcher.
      hwy::Prefetch(source + done + kBytesAhead);
      hwy::Prefetch(source + done + kBytesAhead + kLine);
      move<kGroup>(to + done, source + done);
      done += kGroup;
    } while (done < bytes);
    to += bytes;
    room -= bytes;
  }
  return last;
}

}  // namespace stridewise::optimized::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise::optimized::cpu {

HWY_EXPORT(pad_kernel);
HWY_EXPORT(pack_kernel);

void pad_narrow(const PaddedRows& to, const Segments& from, int64_t first) {
  HWY_DYNAMIC_DISPATCH(pad_kernel)(to, from, first);
}

int64_t pack_narrow(std::byte* to, int64_t room, const int64_t* offsets, const Segments& from,
                    int64_t first, int64_t last) {
  return HWY_DYNAMIC_DISPATCH(pack_kernel)(to, room, offsets, from, first, last);
}

}  // namespace stridewise::optimized::cpu
#endif
