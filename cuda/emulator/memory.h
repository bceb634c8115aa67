// The emulator's global memory. Allocations lie 2^40 bytes apart in an address space of their own,
// so an access that leaves one cannot land in another.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "cuda/kernels/access.h"

namespace stridewise::cuda {

inline constexpr int kOffsetBits = 40;

constexpr uint64_t slot_of(Address address) { return address >> kOffsetBits; }
constexpr int64_t offset_of(Address address) {
  return static_cast<int64_t>(address % (uint64_t{1} << kOffsetBits));
}

// A small one starts full of garbage. A large one costs only the pages that are written.
class Allocation {
 public:
  explicit Allocation(int64_t size);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  int64_t size() const { return size_; }
  bool holds(int64_t offset, int64_t length) const { return offset + length <= size_; }

  const std::byte* read(int64_t offset) const { return bytes_ + offset; }
  // The caller may write `length` bytes there.
  std::byte* write(int64_t offset, int64_t length);
  void copy_from(const Allocation& other, int64_t length);

 private:
  bool is_large() const;
  int64_t mapped_size() const;

  int64_t size_;
  // After the bytes of a large one come flags, which say of each chunk whether it was written.
  std::byte* bytes_;
};

class Memory {
 public:
  explicit Memory(int64_t capacity) : available_(capacity) {}

  Address allocate(int64_t size);
  void release(Address address) noexcept;

  // The live allocation in the slot of `address`, or null.
  Allocation* find(Address address);
  // Throws `Fault` unless one holds all `length` bytes.
  Allocation& holding(Address address, int64_t length);

 private:
  std::mutex mutex_;
  int64_t available_;
  uint64_t next_slot_ = 0;
  std::unordered_map<uint64_t, Allocation> allocations_;
};

}  // namespace stridewise::cuda
