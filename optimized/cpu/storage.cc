#include "optimized/cpu/storage.h"

#include <algorithm>
#include <stdexcept>

namespace stridewise::optimized::cpu {

std::byte* HostStorage::range(int64_t position, int64_t count) const {
  if (count == 0) return data_;
  if (position < 0 || position > size_ - count) {
    throw std::out_of_range("a transfer lies outside its storage");
  }
  return data_ + position;
}

void HostStorage::upload(int64_t position, std::span<const std::byte> bytes) {
  will_write(std::ssize(bytes));
  std::ranges::copy(bytes, range(position, std::ssize(bytes)));
}

void HostStorage::download(int64_t position, std::span<std::byte> bytes) const {
  std::copy_n(range(position, std::ssize(bytes)), bytes.size(), bytes.data());
}

void HostStorage::grow(int64_t size) {
  if (size <= size_) return;
  if (!can_grow()) throw std::logic_error("borrowed or pinned memory cannot grow");
  block_.grow(size, size_);
  data_ = block_.data();
  size_ = size;
}

}  // namespace stridewise::optimized::cpu
