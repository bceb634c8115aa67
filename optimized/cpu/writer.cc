#include "optimized/cpu/writer.h"

#include <cstring>

namespace stridewise::optimized::cpu {

std::byte* Writer::open(std::byte* to) {
  if (stores_ == Stores::Cached) return to;
  if (to != next_) {
    send(end_);
    next_ = to;
    begin_ = end_ = misalignment(to, kLine);
  }
  return buffer_.data() + end_;
}

void Writer::close(int64_t bytes) {
  if (stores_ == Stores::Cached) return;
  next_ += bytes;
  end_ += bytes;
  if (end_ < kShortPiece / 2) return;
  const int64_t whole = end_ / kLine * kLine;
  send(whole);
  std::memcpy(buffer_.data(), buffer_.data() + whole, kLine);
  begin_ = 0;
  end_ -= whole;
}

// A long run has only two partial lines, which are not worth a second pass.
bool Writer::needs_buffer(const std::byte* to, int64_t bytes) const {
  return stores_ == Stores::Streamed && bytes < kPiece / 2 &&
         (misalignment(to, kLine) != 0 || bytes % kLine != 0);
}

void Writer::copy(std::byte* to, const std::byte* from, int64_t bytes) {
  if (!needs_buffer(to, bytes)) return copy_bytes(to, from, bytes, stores_);
  write(to, bytes, 1, [from](std::byte* place, int64_t first, int64_t count) {
    copy_bytes(place, from + first, count, Stores::Cached);
  });
}

void Writer::fill(std::byte* to, const std::byte* value, int64_t item, int64_t count) {
  if (!needs_buffer(to, count * item)) return fill_items(to, value, item, count, stores_);
  write(to, count, item, [=](std::byte* place, int64_t /*first*/, int64_t items) {
    fill_items(place, value, item, items, Stores::Cached);
  });
}

void Writer::send(int64_t end) {
  if (end == begin_) return;
  copy_bytes(next_ - (end_ - begin_), buffer_.data() + begin_, end - begin_, Stores::Streamed);
}

void Writer::finish() {
  send(end_);
  finish_streaming();
}

}  // namespace stridewise::optimized::cpu
