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
  static constexpr int64_t kShortPiece = 512;

  // A kernel that waits on memory runs up to twice as fast on short pieces, the shorter the more it
  // reads. The arguments are bytes for each unit.
  static int64_t short_piece(int64_t written, int64_t read) {
    return read > written ? kShortPiece / 2 : kShortPiece;
  }

  explicit Writer(Stores stores) : stores_(stores) {}
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() {
    if (stores_ == Stores::Streamed) finish();
  }

  // Calls `produce(place, first, count)` until `total` units of `unit` bytes, at most `kPiece`, are
  // on their way to `to`.
  template <class Produce>
  void write(std::byte* to, int64_t total, int64_t unit, const Produce& produce,
             int64_t piece = kPiece) {
    if (stores_ == Stores::Cached) return produce(to, 0, total);
    // Pieces of many units end on whole vectors.
    const int64_t fit = std::max<int64_t>(piece / unit, 1);
    const int64_t step = fit >= 32 ? fit / 32 * 32 : fit;
    for (int64_t first = 0; first < total; first += step) {
      const int64_t count = std::min(step, total - first);
      produce(open(to + first * unit), first, count);
      close(count * unit);
    }
  }

  // Where to put up to `kPiece` bytes that are meant for `to`. `close` says how many there were.
  std::byte* open(std::byte* to);
  void close(int64_t bytes);
  // How much of `wanted` fits where `open` says.
  int64_t room(int64_t wanted) const {
    return stores_ == Stores::Cached ? wanted : std::min(wanted, kPiece);
  }

  void copy(std::byte* to, const std::byte* from, int64_t bytes);
  // `value` has `item` bytes, a power of two up to 16.
  void fill(std::byte* to, const std::byte* value, int64_t item, int64_t count);

  // When streaming, asks for the source of a later piece, given that of this one. `bytes` is
  // negative for a source that is read backwards.
  void read_ahead(const std::byte* from, int64_t bytes) const {
    if (stores_ == Stores::Cached || bytes == 0) return;
    prefetch(bytes < 0 ? from - kPiece + bytes : from + kPiece, std::abs(bytes));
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
  alignas(kLine) std::array<std::byte, kPiece + kShortPiece> buffer_;
};

}  // namespace stridewise::optimized::cpu
