// What the size of a call decides: its threads, and whether its stores go around the cache.
#pragma once

#include "optimized/cpu/kernels/moves.h"
#include "spec/tensor.h"

namespace stridewise::optimized::cpu {

// The memory of a tensor: where its storage starts, and the bytes of one element.
struct Operand {
  std::byte* data = nullptr;
  int64_t item = 0;
};

struct Effort {
  int threads = 1;
  Stores stores = Stores::Cached;
  bool uncached = false;  // The source is too large to be found in cache.
};

// Readies the storage of `to` for `count` elements. Each takes as long as copying `cost` bytes, or
// its own size if that is more.
Effort prepare_to_write(const Tensor& to, int64_t count, int64_t cost = 0);

struct Thresholds {
  int64_t share = 128 << 10;    // The least work that pays for a thread, in bytes copied.
  int64_t streaming = 8 << 20;  // The least output that is streamed.
  int64_t buffer = 1 << 20;     // The largest that an op may take.
};

const Thresholds& thresholds();
// Tests lower them, to reach those paths with small tensors. No call may be running.
void set_thresholds(const Thresholds& lowered);

// Each thread's work space, made on first use. A copy may run while boxes are staged, so each has
// its own.
enum class Scratch : std::uint8_t { Tile, Boxes };
inline constexpr int64_t kScratchBytes = 384 << 10;
std::byte* scratch(Scratch which);

}  // namespace stridewise::optimized::cpu
