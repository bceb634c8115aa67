#include "optimized/cpu/kernels/moves.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "optimized/cpu/kernels/moves.cc"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "optimized/cpu/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::optimized::cpu::HWY_NAMESPACE {
namespace {

// From here on the C library is faster: its string instructions write lines without reading them.
constexpr int64_t kLongRun = 6 << 10;

// From `kBytes` to twice as many.
template <int64_t kBytes>
HWY_INLINE void move_ends(std::byte* to, const std::byte* from, int64_t bytes) {
  move<kBytes>(to, from);
  move<kBytes>(to + bytes - kBytes, from + bytes - kBytes);
}

// More than a line. The stores between the two ends are aligned.
HWY_INLINE void move_lines(std::byte* to, const std::byte* from, int64_t bytes) {
  if (bytes >= kLongRun) {
    std::memmove(to, from, bytes);
    return;
  }
  move<kVector>(to, from);
  for (int64_t done = kVector - misalignment(to, kVector); done < bytes - kLine; done += kLine) {
    move<kLine>(to + done, from + done);
  }
  move<kLine>(to + bytes - kLine, from + bytes - kLine);
}

HWY_INLINE void move_any(std::byte* to, const std::byte* from, int64_t bytes) {
  if (bytes > kLine) return move_lines(to, from, bytes);
  if (bytes >= 32) return move_ends<32>(to, from, bytes);
  if (bytes >= 16) return move_ends<16>(to, from, bytes);
  if (bytes >= 8) return move_ends<8>(to, from, bytes);
  if (bytes >= 4) return move_ends<4>(to, from, bytes);
  if (bytes >= 2) return move_ends<2>(to, from, bytes);
  if (bytes == 1) *to = *from;
}

template <class Visit>
HWY_INLINE void for_each_step(std::byte* to, const std::byte* from, Step step, const Visit& visit) {
  for (int64_t index = 0; index < step.count; ++index) {
    visit(to + index * step.to, from + index * step.from);
  }
}

template <class Move>
HWY_NOINLINE void move_each(Panel panel, Move move_one) {
  if (panel.inner.count < 8 && panel.outer.count > panel.inner.count) {
    // Short rows go column by column, in bands that stay in cache.
    constexpr int64_t kBand = 64;
    for (int64_t row = 0; row < panel.outer.count; row += kBand) {
      const Step band{std::min(kBand, panel.outer.count - row), panel.outer.to, panel.outer.from};
      for_each_step(panel.to + row * band.to, panel.from + row * band.from, panel.inner,
                    [&](std::byte* to, const std::byte* from) HWY_ATTR {
                      _Pragma("GCC unroll 4") for (int64_t index = 0; index < band.count; ++index) {
                        move_one(to + index * band.to, from + index * band.from);
                      }
                    });
    }
    return;
  }
  for_each_step(panel.to, panel.from, panel.outer,
                [&](std::byte* to, const std::byte* from) HWY_ATTR {
                  const Step inner = panel.inner;
                  _Pragma("GCC unroll 4") for (int64_t index = 0; index < inner.count; ++index) {
                    move_one(to + index * inner.to, from + index * inner.from);
                  }
                });
}

template <int64_t kBytes = 1>
void move_items(const Panel& panel) {
  const int64_t item = panel.item;
  if constexpr (kBytes > kLine) {
    for_each_step(panel.to, panel.from, panel.outer,
                  [&](std::byte* row, const std::byte* source) HWY_ATTR {
                    for_each_step(row, source, panel.inner,
                                  [item](std::byte* to, const std::byte* from)
                                      HWY_ATTR { move_lines(to, from, item); });
                  });
  } else if (item == kBytes) {
    move_each(panel, [](std::byte* to, const std::byte* from) HWY_ATTR { move<kBytes>(to, from); });
  } else if constexpr (kBytes == 1 || kBytes == kLine) {  // NOLINT(bugprone-branch-clone)
    move_items<2 * kBytes>(panel);
  } else if (item < 2 * kBytes) {
    if constexpr (kBytes < kVector) {
      if (panel.inner.to == item && panel.inner.from > item && panel.inner.count > 8) {
        // One move that is too long does it: the next item covers the excess on both sides.
        Panel most = panel;
        const int64_t last = --most.inner.count;
        move_each(most, [](std::byte* to, const std::byte* from)
                            HWY_ATTR { move<2 * kBytes>(to, from); });
        return move_items<kBytes>(
            {panel.to + last * item, panel.from + last * panel.inner.from, item, panel.outer});
      }
    }
    move_each(panel, [item](std::byte* to, const std::byte* from)
                         HWY_ATTR { move_ends<kBytes>(to, from, item); });
  } else {
    move_items<2 * kBytes>(panel);
  }
}

// Where short items repeat side by side, writes enough of them to copy on as long runs.
void move_or_repeat_items(const Panel& panel) {
  const int64_t item = panel.item;
  const int64_t bytes = panel.inner.count * item;
  if (panel.inner.from != 0 || panel.inner.to != item || item >= kLongRun ||
      bytes < 16 * kLongRun) {
    return move_items(panel);
  }
  constexpr int64_t kRun = 16 << 10;
  const int64_t seeds = kRun / item + 2;
  for_each_step(
      panel.to, panel.from, panel.outer, [&](std::byte* to, const std::byte* from) HWY_ATTR {
        move_items({to, from, item, {seeds, item, 0}});
        int64_t done = seeds * item;
        while (done < bytes) {
          const int64_t run = std::min(kRun - misalignment(to + done, kLine), bytes - done);
          move_any(to + done, to + done % item, run);
          done += run;
        }
      });
}

#if STRIDEWISE_HAS_VECTORS

// At least one vector.
template <int64_t kItem>
HWY_INLINE void fill_vectors(std::byte* to, const std::byte* value, int64_t bytes) {
  const auto vector = repeated<kItem>(value);
  store(vector, Bytes(), to);
  int64_t done = (kVector - misalignment(to, kVector)) / kItem * kItem;
  for (; done + 2 * kVector <= bytes; done += 2 * kVector) {
    store(vector, Bytes(), to + done);
    store(vector, Bytes(), to + done + kVector);
  }
  store(vector, Bytes(), to + std::min(done, bytes - kVector));
  store(vector, Bytes(), to + bytes - kVector);
}

template <int64_t kItem>
HWY_INLINE hn::Vec<Bytes> reversed(hn::Vec<Bytes> vector) {
  alignas(16) static constexpr auto kOrder = [] {
    std::array<std::uint8_t, 16> order{};
    for (int byte = 0; byte < 16; ++byte) order[byte] = byte ^ (16 - kItem);
    return order;
  }();
  const auto order = hn::LoadDup128(Bytes(), kOrder.data());
  const hn::ScalableTag<std::uint32_t> d;
  return hn::BitCast(Bytes(),
                     hn::ReverseBlocks(d, hn::BitCast(d, hn::TableLookupBytes(vector, order))));
}

// One of `kStep` vectors, whose lanes are dealt out in turn.
template <int64_t kStep, int64_t kChannel, class D>
HWY_INLINE hn::Vec<D> load_channel(D d, const std::byte* from) {
  if constexpr (kStep == 2) {
    const auto low = load(d, from);
    const auto high = load(d, from + kVector);
    return kChannel == 0 ? hn::ConcatEven(d, high, low) : hn::ConcatOdd(d, high, low);
  } else {
    hn::Vec<D> channels[kStep];
    load_interleaved<kStep>(d, from, channels);
    return channels[kChannel];
  }
}

// Takes every `kStep`th item. The last load ends on its item, so as not to read past it.
template <int64_t kItem, int64_t kStep>
HWY_INLINE void take_every(std::byte* to, const std::byte* from, int64_t bytes) {
  const hn::ScalableTag<Lane<kItem>> d;
  const int64_t last = bytes - kVector;
  for (int64_t first = 0; first < last; first += kVector) {
    store(load_channel<kStep, 0>(d, from + first * kStep), d, to + first);
  }
  store(load_channel<kStep, kStep - 1>(d, from + last * kStep - (kStep - 1) * kItem), d, to + last);
}

// The rows are contiguous in the destination, and longer than a vector.
template <int64_t kItem>
bool try_vector_rows(const Panel& panel) {
  const int64_t bytes = panel.inner.count * kItem;
  const auto rows = [&](const auto& move_row) HWY_ATTR {
    for_each_step(panel.to, panel.from, panel.outer,
                  [&](std::byte* to, const std::byte* from)
                      HWY_ATTR { move_row(to, from, bytes); });
    return true;
  };
  const int64_t step = panel.inner.from;
  if (step == 0) return rows(fill_vectors<kItem>);
  if (step == -kItem) {
    return rows([](std::byte* to, const std::byte* from, int64_t count) HWY_ATTR {
      cover(count, kVector, [&](int64_t first) HWY_ATTR {
        store(reversed<kItem>(load(Bytes(), from + kItem - kVector - first)), Bytes(), to + first);
      });
    });
  }
  if constexpr (kItem <= 8) {
    if (step == 2 * kItem) return rows(take_every<kItem, 2>);
  }
  if constexpr (kItem <= 4) {
    if (step == 3 * kItem) return rows(take_every<kItem, 3>);
    if (step == 4 * kItem) return rows(take_every<kItem, 4>);
  }
  return false;
}

// Writes the partial lines at both ends with `cached(first, bytes)`, and streams `vector(first)`
// between them.
template <class Cached, class Vector>
HWY_INLINE void stream(std::byte* to, int64_t bytes, const Cached& cached, const Vector& vector) {
  int64_t done = std::min(bytes, -misalignment(to, kLine) & (kLine - 1));
  if (done > 0) cached(0, done);
  for (; done + kLine <= bytes; done += kLine) {
    hn::Vec<Bytes> line[kLine / kVector];
    STRIDEWISE_UNROLL
    for (int64_t part = 0; part < kLine / kVector; ++part)
      line[part] = vector(done + part * kVector);
    STRIDEWISE_UNROLL
    for (int64_t part = 0; part < kLine / kVector; ++part) {
      hn::Stream(line[part], Bytes(), reinterpret_cast<std::uint8_t*>(to + done + part * kVector));
    }
  }
  if (done < bytes) cached(done, bytes - done);
}

#endif

}  // namespace

void copy_bytes_kernel(std::byte* to, const std::byte* from, int64_t bytes,
                       [[maybe_unused]] Stores stores) {
#if STRIDEWISE_HAS_VECTORS
  if (stores == Stores::Streamed) {
    return stream(
        to, bytes,
        [=](int64_t first, int64_t count) HWY_ATTR { move_any(to + first, from + first, count); },
        [=](int64_t first) HWY_ATTR { return load(Bytes(), from + first); });
  }
#endif
  move_any(to, from, bytes);
}

void copy_panel_kernel(const Panel& panel) {
  if (panel.inner.to != panel.item) return move_items(panel);
  const int64_t bytes = panel.inner.count * panel.item;
  if (panel.inner.from == panel.item)
    return move_or_repeat_items({panel.to, panel.from, bytes, panel.outer});
#if STRIDEWISE_HAS_VECTORS
  if (is_element_size(panel.item) && bytes > kVector) {
    bool done = false;
    visit_item(panel.item, [&](auto item) HWY_ATTR { done = try_vector_rows<item>(panel); });
    if (done) return;
  }
#endif
  move_or_repeat_items(panel);
}

void fill_items_kernel(std::byte* to, const std::byte* value, int64_t item, int64_t count,
                       [[maybe_unused]] Stores stores) {
  const auto cached = [=](int64_t first, int64_t bytes) HWY_ATTR {
    copy_panel_kernel({to + first, value, item, {bytes / item, item, 0}});
  };
#if STRIDEWISE_HAS_VECTORS
  if (stores == Stores::Streamed && misalignment(to, item) == 0) {
    hn::Vec<Bytes> vector;
    visit_item(item, [&](auto size) HWY_ATTR { vector = repeated<size>(value); });
    return stream(to, count * item, cached, [vector](int64_t) HWY_ATTR { return vector; });
  }
#endif
  cached(0, count * item);
}

}  // namespace stridewise::optimized::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise::optimized::cpu {

HWY_EXPORT(copy_bytes_kernel);
HWY_EXPORT(fill_items_kernel);
HWY_EXPORT(copy_panel_kernel);

void finish_streaming() { hwy::FlushStream(); }

void copy_bytes(std::byte* to, const std::byte* from, int64_t bytes, Stores stores) {
  HWY_DYNAMIC_DISPATCH(copy_bytes_kernel)(to, from, bytes, stores);
}

void fill_items(std::byte* to, const std::byte* value, int64_t item, int64_t count, Stores stores) {
  HWY_DYNAMIC_DISPATCH(fill_items_kernel)(to, value, item, count, stores);
}

void copy_panel(const Panel& panel) { HWY_DYNAMIC_DISPATCH(copy_panel_kernel)(panel); }

}  // namespace stridewise::optimized::cpu
#endif
