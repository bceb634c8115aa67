// Storage in a machine's memory.
#pragma once

#include "cuda/machine.h"
#include "spec/storage.h"

namespace stridewise::cuda {

class Buffer final : public Storage {
 public:
  Buffer(std::shared_ptr<Machine> machine, int64_t size);
  ~Buffer() override;

  Address address() const { return address_; }

  int64_t size() const override { return size_; }
  void upload(int64_t position, std::span<const std::byte> bytes) override;
  void download(int64_t position, std::span<std::byte> bytes) const override;
  void grow(int64_t size) override;

 private:
  void require_inside(int64_t position, std::size_t length) const;

  std::shared_ptr<Machine> machine_;
  int64_t size_;
  Address address_;  // 0 if the size is.
};

}  // namespace stridewise::cuda
