// Host memory. Fresh pages cost more than filling them does, so large blocks are reused.
#pragma once

#include <cstddef>
#include <cstdint>

namespace stridewise::optimized::cpu {

// Freed blocks are kept for reuse up to this many bytes in all, the oldest leaving first.
inline constexpr std::int64_t kMaxKeptBytes = std::int64_t{512} << 20;

std::int64_t kept_bytes();
void release_kept_memory();

// Unwritten bytes that start on a cache line. The pages of a large block cost nothing until they
// are touched.
class Block {
 public:
  Block() = default;
  // Throws `std::bad_alloc`.
  explicit Block(std::int64_t size);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block();

  std::byte* data() const { return data_; }

  // Keeps the first `kept` bytes, and may move them. If it throws, nothing has changed.
  void grow(std::int64_t size, std::int64_t kept);

  // Asks for huge pages if `bytes` is much of a large block. Throws `std::bad_alloc` if the machine
  // does not have that much memory, since the write would get the process killed.
  void will_write(std::int64_t bytes) const;

 private:
  std::byte* data_ = nullptr;
  std::int64_t capacity_ = 0;
  void* heap_ = nullptr;  // What `malloc` returned; null for a mapping.
};

}  // namespace stridewise::optimized::cpu
