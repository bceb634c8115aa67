// Gives streaming stores to kernels that know nothing of them.
#pragma once

#include <algorithm>
#include <array>

#include "optimized/cpu/kernels/moves.h"

namespace stridewise::optimized::cpu {

// When streaming, a kernel writes each piece to a buffer, which leaves as whole cache lines however
// the pieces are cut. Otherwise it writes to the destination itself.
class Writer {
 public:
  static constexpr int64_t kPiece = 2048;

  explicit Writer(Stores stores) : stores_(stores) {}
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() {
    if (stores_ == Stores::Streamed) finish();
  }

  // Calls `produce(place, first, count)` until `total` units of `unit` bytes, at most `kPiece`, are
  // on their way to `to`.
  template <class Produce>
  void write(std::byte* to, int64_t total, int64_t unit, const Produce& produce) {
    if (stores_ == Stores::Cached) return produce(to, 0, total);
    const int64_t step = units_in_piece(unit);
    for (int64_t first = 0; first < total; first += step) {
      const int64_t count = std::min(step, total - first);
      produce(open(to + first * unit), first, count);
      close(count * unit);
    }
  }

  // Where to put up to `kPiece` bytes that are meant for `to`. `close` says how many there were.
  std::byte* open(std::byte* to);
  void close(int64_t bytes);

  void copy(std::byte* to, const std::byte* from, int64_t bytes);
  // `value` has `item` bytes, a power of two up to 16.
  void fill(std::byte* to, const std::byte* value, int64_t item, int64_t count);

  // A multiple of 64 if possible, so that pieces end on whole vectors.
  static int64_t units_in_piece(int64_t unit) {
    const int64_t units = kPiece / unit;
    return units >= 64 ? units / 64 * 64 : units;
  }

 private:
  bool needs_buffer(const std::byte* to, int64_t bytes) const;
  void send(int64_t end);
  void finish();

  Stores stores_;
  // Bytes [begin_, end_) of the buffer wait to go just before `next_`, and are aligned as they will
  // be there.
  std::byte* next_ = nullptr;
  int64_t begin_ = 0;
  int64_t end_ = 0;
  alignas(kLine) std::array<std::byte, 2 * kPiece + kLine> buffer_;
};

}  // namespace stridewise::optimized::cpu
