#include "optimized/cpu/memory.h"

#include <hwy/base.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

#if HWY_IS_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace stridewise::optimized::cpu {
namespace {

using std::int64_t;

constexpr int64_t kAlignment = 64;
constexpr int64_t kSmallestMapping = 128 << 10;
constexpr int64_t kMappingUnit = 64 << 10;  // A whole number of pages on every system.
constexpr int64_t kHugePage = 2 << 20;
constexpr int64_t kCarvedRegion = 8 * kHugePage;
constexpr int64_t kLargestBlock = int64_t{1} << 56;
constexpr std::size_t kMaxKeptBlocks = 64;

// Lets ASan see an access to the unused end of a block, or to a kept one.
void mark_usable([[maybe_unused]] void* data, [[maybe_unused]] int64_t usable,
                 [[maybe_unused]] int64_t capacity) {
#if HWY_IS_ASAN
  // Marking touches an eighth as much memory, which a huge sparse block cannot afford.
  const int64_t start = capacity > kMaxKeptBytes ? capacity - kHugePage : 0;
  usable = std::max(usable, start);
  __asan_unpoison_memory_region(static_cast<char*>(data) + start, usable - start);
  __asan_poison_memory_region(static_cast<char*>(data) + usable, capacity - usable);
#endif
}

std::byte* align_up(void* pointer, int64_t alignment) {
  return static_cast<std::byte*>(pointer) +
         (-reinterpret_cast<std::uintptr_t>(pointer) & (alignment - 1));
}

struct Mapping {
  std::byte* data = nullptr;
  int64_t size = 0;
};

int64_t mapping_size(int64_t size) {
  if (size > kLargestBlock) throw std::bad_alloc();
  const int64_t unit = size >= 8 * kHugePage ? kHugePage : kMappingUnit;
  return (size + unit - 1) / unit * unit;
}

// Starts on a huge page. Its data is null if memory is out.
Mapping map(int64_t size) {
  void* raw = mmap(nullptr, size + kHugePage, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (raw == MAP_FAILED) return {};
  std::byte* data = align_up(raw, kHugePage);
  const int64_t head = data - static_cast<std::byte*>(raw);
  if (head > 0) munmap(raw, head);
  munmap(data + size, kHugePage - head);
  return {data, size};
}

void unmap(const Mapping& mapping) {
  mark_usable(mapping.data, mapping.size, mapping.size);
  munmap(mapping.data, mapping.size);
}

void ask_for_huge_pages([[maybe_unused]] const Mapping& mapping) {
#ifdef MADV_HUGEPAGE
  madvise(mapping.data, mapping.size, MADV_HUGEPAGE);
#endif
}

class Pool {
 public:
  // Never destroyed, since tensors may outlive static objects.
  static Pool& get() {
    static Pool* const pool = new Pool;
    return *pool;
  }

  // The newest block that fits, being the likeliest to be in cache.
  Mapping take(int64_t size) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(kept_.rbegin(), kept_.rend(), [size](const Mapping& kept) {
      return kept.size >= size && kept.size - size <= size / 4;
    });
    if (found == kept_.rend()) return {};
    const Mapping mapping = *found;
    kept_.erase(std::next(found).base());
    bytes_ -= mapping.size;
    return mapping;
  }

  // Blocks smaller than a huge page share them. That spares faults, and small pages fall unevenly
  // on the sets of a cache. Each is still unmapped by itself.
  Mapping carve(int64_t size) {
    const std::lock_guard lock(mutex_);
    if (uncarved_.size < size) {
      drop_uncarved();
      uncarved_ = map(kCarvedRegion);
      if (!uncarved_.data) return {};
      ask_for_huge_pages(uncarved_);
    }
    uncarved_.size -= size;
    return {std::exchange(uncarved_.data, uncarved_.data + size), size};
  }

  void keep(const Mapping& mapping) {
    if (mapping.size > kMaxKeptBytes) return unmap(mapping);
    mark_usable(mapping.data, 0, mapping.size);
    const std::lock_guard lock(mutex_);
    while (kept_.size() == kMaxKeptBlocks || bytes_ + mapping.size > kMaxKeptBytes) drop_oldest();
    kept_.push_back(mapping);
    bytes_ += mapping.size;
  }

  void release() {
    const std::lock_guard lock(mutex_);
    while (!kept_.empty()) drop_oldest();
    drop_uncarved();
  }

  int64_t bytes() {
    const std::lock_guard lock(mutex_);
    return bytes_;
  }

 private:
  Pool() {
    kept_.reserve(kMaxKeptBlocks);
    // A child must not inherit the lock from a thread that it does not have.
    const auto unlock = [] { get().mutex_.unlock(); };
    pthread_atfork([] { get().mutex_.lock(); }, unlock, unlock);
  }

  void drop_oldest() {
    unmap(kept_.front());
    bytes_ -= kept_.front().size;
    kept_.erase(kept_.begin());
  }

  void drop_uncarved() {
    if (uncarved_.size > 0) unmap(uncarved_);
    uncarved_ = {};
  }

  std::mutex mutex_;
  Mapping uncarved_;
  std::vector<Mapping> kept_;
  int64_t bytes_ = 0;
};

Mapping acquire(int64_t size) {
  Mapping mapping = Pool::get().take(size);
  if (!mapping.data) mapping = size < kHugePage ? Pool::get().carve(size) : map(size);
  if (!mapping.data) {
    Pool::get().release();
    mapping = map(size);
  }
  if (!mapping.data) throw std::bad_alloc();
  return mapping;
}

}  // namespace

int64_t kept_bytes() { return Pool::get().bytes(); }
void release_kept_memory() { Pool::get().release(); }

Block::Block(int64_t size) {
  if (size >= kSmallestMapping) {
    const Mapping mapping = acquire(mapping_size(size));
    data_ = mapping.data;
    capacity_ = mapping.size;
    mark_usable(data_, size, capacity_);
    return;
  }
  // Aligning by hand takes a third of the time of `aligned_alloc`.
  heap_ = std::malloc(size + kAlignment);
  if (!heap_) throw std::bad_alloc();
  data_ = align_up(heap_, kAlignment);
  capacity_ = size;
  mark_usable(heap_, 0, size + kAlignment);
  mark_usable(data_, size, size);
}

Block::~Block() {
  if (heap_) {
    std::free(heap_);
  } else if (data_) {
    Pool::get().keep({data_, capacity_});
  }
}

void Block::grow(int64_t size, int64_t kept) {
  if (size <= capacity_) return mark_usable(data_, size, capacity_);
#ifdef __linux__
  // Moving the pages leaves the untouched ones untouched.
  if (data_ && !heap_) {
    const int64_t capacity = mapping_size(size);
    mark_usable(data_, capacity_, capacity_);
    void* moved = mremap(data_, capacity_, capacity, MREMAP_MAYMOVE);
    if (moved == MAP_FAILED) throw std::bad_alloc();
    data_ = static_cast<std::byte*>(moved);
    capacity_ = capacity;
    // The advice moves with the pages, and the new ones may be written only here and there.
    madvise(data_, capacity_, MADV_NOHUGEPAGE);
    return mark_usable(data_, size, capacity_);
  }
#endif
  Block larger(size);
  std::copy_n(data_, kept, larger.data_);
  std::swap(data_, larger.data_);
  std::swap(capacity_, larger.capacity_);
  std::swap(heap_, larger.heap_);
}

void Block::will_write(int64_t bytes) const {
  if (capacity_ < kHugePage || bytes < capacity_ / 4) return;
  static const int64_t physical = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  if (std::min(bytes, capacity_) > physical) throw std::bad_alloc();
  ask_for_huge_pages({data_, capacity_});
}

}  // namespace stridewise::optimized::cpu
