#include "cuda/buffer.h"

#include <fmt/core.h>

#include <stdexcept>

namespace stridewise::cuda {

Buffer::Buffer(std::shared_ptr<Machine> machine, int64_t size)
    : machine_(std::move(machine)),
      size_(size),
      address_(size > 0 ? machine_->allocate(size) : 0) {}

Buffer::~Buffer() {
  if (size_ > 0) machine_->release(address_);
}

void Buffer::upload(int64_t position, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  require_inside(position, bytes.size());
  machine_->upload(address_ + position, bytes);
}

void Buffer::download(int64_t position, std::span<std::byte> bytes) const {
  if (bytes.empty()) return;
  require_inside(position, bytes.size());
  machine_->download(bytes, address_ + position);
}

void Buffer::grow(int64_t size) {
  if (size <= size_) return;
  Buffer larger(machine_, size);
  if (size_ > 0) machine_->copy(larger.address_, address_, size_);
  std::swap(size_, larger.size_);
  std::swap(address_, larger.address_);
}

void Buffer::require_inside(int64_t position, std::size_t length) const {
  if (position < 0 || position > size_ - static_cast<int64_t>(length)) {
    throw std::out_of_range(
        fmt::format("a transfer of {} bytes at {} in a storage of {}", length, position, size_));
  }
}

}  // namespace stridewise::cuda
