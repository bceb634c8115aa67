// Kernels that copy bytes, rows and strided items. Everything here counts bytes. Where the two
// sides overlap the result is open, but defined.
#pragma once

#include <cstddef>
#include <cstdint>

namespace stridewise::optimized::cpu {

using std::int64_t;

inline constexpr int64_t kLine = 64;

// `alignment` is a power of two.
inline int64_t misalignment(const std::byte* pointer, int64_t alignment) {
  return static_cast<int64_t>(reinterpret_cast<std::uintptr_t>(pointer) & (alignment - 1));
}

// A hint, so the bytes need not exist.
inline void prefetch(const std::byte* from, int64_t bytes) {
  for (int64_t line = 0; line < bytes; line += kLine) __builtin_prefetch(from + line);
}

constexpr bool is_element_size(int64_t bytes) { return bytes <= 16 && (bytes & (bytes - 1)) == 0; }

// Streamed stores skip reading each line before they write it, and leave nothing in cache.
enum class Stores : std::uint8_t { Cached, Streamed };

// Orders this thread's streamed stores before its later ones.
void finish_streaming();

void copy_bytes(std::byte* to, const std::byte* from, int64_t bytes, Stores stores);

// `item` is an element size.
void fill_items(std::byte* to, const std::byte* value, int64_t item, int64_t count, Stores stores);

struct Step {
  int64_t count = 1;
  int64_t to = 0;
  int64_t from = 0;
};

// Two nested loops over items of any size.
struct Panel {
  std::byte* to;
  const std::byte* from;
  int64_t item;
  Step inner;
  Step outer;
};

void copy_panel(const Panel& panel);

}  // namespace stridewise::optimized::cpu
