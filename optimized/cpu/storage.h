// The storage of the CPU device.
#pragma once

#include <atomic>
#include <memory>

#include "optimized/cpu/memory.h"
#include "spec/tensor.h"

namespace stridewise::optimized::cpu {

class HostStorage final : public Storage {
 public:
  // Unwritten memory of its own.
  explicit HostStorage(int64_t size) : block_(size), data_(block_.data()), size_(size) {}
  // Borrowed memory of any alignment, valid as long as `owner` lives.
  HostStorage(std::byte* data, int64_t size, std::shared_ptr<void> owner)
      : owner_(std::move(owner)), data_(data), size_(size) {}

  std::byte* data() const { return data_; }

  // A pinned storage cannot grow, so `data()` stays valid. Pins nest.
  void pin() { ++pins_; }
  void unpin() { --pins_; }

  // See `Block::will_write`.
  void will_write(int64_t bytes) const { block_.will_write(bytes); }

  int64_t size() const override { return size_; }
  void upload(int64_t position, std::span<const std::byte> bytes) override;
  void download(int64_t position, std::span<std::byte> bytes) const override;
  bool can_grow() const override { return block_.data() != nullptr && pins_ == 0; }
  void grow(int64_t size) override;

 private:
  std::byte* range(int64_t position, int64_t count) const;

  Block block_;
  std::shared_ptr<void> owner_;
  std::byte* data_;
  int64_t size_;
  std::atomic<int64_t> pins_ = 0;
};

// `storage` must be the CPU device's.
inline HostStorage& host(const StoragePtr& storage) { return static_cast<HostStorage&>(*storage); }

// Of the element whose indices are all 0. The tensor is not empty.
inline std::byte* first_byte(const Tensor& tensor) {
  return host(tensor.storage).data() + tensor.layout.offset * element_size(tensor.dtype);
}

}  // namespace stridewise::optimized::cpu
