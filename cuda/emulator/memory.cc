#include "cuda/emulator/memory.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "cuda/emulator/fault.h"

namespace stridewise::cuda {
namespace {

constexpr int64_t kLargestSmall = int64_t{4} << 20;
constexpr int64_t kChunkBytes = int64_t{64} << 10;
constexpr int kGarbage = 0xa7;
constexpr uint64_t kSlots = uint64_t{1} << (64 - kOffsetBits);

}  // namespace

Allocation::Allocation(int64_t size) : size_(size) {
  if (!is_large()) {
    bytes_ = new std::byte[size];
    std::memset(bytes_, kGarbage, size);
    return;
  }
  void* pages = mmap(nullptr, mapped_size(), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  bytes_ = static_cast<std::byte*>(pages);
}

Allocation::~Allocation() {
  if (is_large()) {
    munmap(bytes_, mapped_size());
  } else {
    delete[] bytes_;
  }
}

std::byte* Allocation::write(int64_t offset, int64_t length) {
  if (is_large()) {
    for (int64_t chunk = offset / kChunkBytes; chunk * kChunkBytes < offset + length; ++chunk) {
      // Threads may write different parts of one chunk at once.
      __atomic_store_n(reinterpret_cast<unsigned char*>(bytes_ + size_ + chunk), 1,
                       __ATOMIC_RELAXED);
    }
  }
  return bytes_ + offset;
}

void Allocation::copy_from(const Allocation& other, int64_t length) {
  for (int64_t offset = 0; offset < length; offset += kChunkBytes) {
    if (other.is_large() && other.bytes_[other.size_ + offset / kChunkBytes] == std::byte{0})
      continue;
    const int64_t part = std::min(kChunkBytes, length - offset);
    std::memcpy(write(offset, part), other.read(offset), part);
  }
}

bool Allocation::is_large() const { return size_ > kLargestSmall; }

int64_t Allocation::mapped_size() const { return size_ + size_ / kChunkBytes + 1; }

Address Memory::allocate(int64_t size) {
  const std::lock_guard lock(mutex_);
  // The upper half of each slot stays empty, for accesses just below the next.
  if (size > available_ || slot_of(uint64_t{2} * size) != 0) throw std::bad_alloc();
  // Slots come round again as late as possible, so that a use after release faults.
  do {
    next_slot_ = (next_slot_ + 1) % kSlots;
  } while (next_slot_ == 0 || allocations_.contains(next_slot_));
  allocations_.try_emplace(next_slot_, size);
  available_ -= size;
  return next_slot_ << kOffsetBits;
}

void Memory::release(Address address) noexcept {
  const std::lock_guard lock(mutex_);
  available_ += allocations_.at(slot_of(address)).size();
  allocations_.erase(slot_of(address));
}

Allocation* Memory::find(Address address) {
  const std::lock_guard lock(mutex_);
  const auto found = allocations_.find(slot_of(address));
  return found == allocations_.end() ? nullptr : &found->second;
}

Allocation& Memory::holding(Address address, int64_t length) {
  Allocation* allocation = find(address);
  if (allocation == nullptr || !allocation->holds(offset_of(address), length)) {
    throw Fault(fmt::format("a transfer of {} bytes is outside every allocation", length));
  }
  return *allocation;
}

}  // namespace stridewise::cuda
