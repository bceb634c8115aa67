// Memory that tensors share. It may be on a device, so the host reaches it only by transfers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace stridewise {

// Sizes and positions count bytes. Transfers are ordered after every earlier op.
class Storage {
 public:
  Storage() = default;
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  virtual ~Storage() = default;

  virtual std::int64_t size() const = 0;
  virtual void upload(std::int64_t position, std::span<const std::byte> bytes) = 0;
  virtual void download(std::int64_t position, std::span<std::byte> bytes) const = 0;

  // Borrowed memory cannot grow.
  virtual bool can_grow() const { return true; }
  // Keeps the contents and the identity, so every tensor on this storage sees the new size. If it
  // throws, nothing has changed.
  virtual void grow(std::int64_t size) = 0;
};

using StoragePtr = std::shared_ptr<Storage>;

}  // namespace stridewise
