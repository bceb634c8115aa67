#include "optimized/cpu/effort.h"

#include <hwy/base.h>

#include <algorithm>

#include "optimized/cpu/storage.h"
#include "optimized/cpu/threads.h"

namespace stridewise::optimized::cpu {
namespace {

Thresholds current;

int threads_for(int64_t bytes) {
  if (bytes < 2 * current.share) return 1;
  return static_cast<int>(std::min<int64_t>(num_threads(), bytes / current.share));
}

}  // namespace

Effort prepare_to_write(const Tensor& to, int64_t count, int64_t cost) {
  const int64_t bytes = count * element_size(to.dtype);
  host(to.storage).will_write(bytes);
  // Only on x86 do Highway's streaming stores differ from plain ones.
  const bool streams = HWY_ARCH_X86 != 0 && bytes >= current.streaming;
  return {threads_for(std::max(bytes, count * cost)), streams ? Stores::Streamed : Stores::Cached,
          bytes >= current.streaming / 4};
}

const Thresholds& thresholds() { return current; }
void set_thresholds(const Thresholds& lowered) { current = lowered; }

std::byte* scratch(Scratch which) {
  thread_local const Block block(2 * kScratchBytes);
  return block.data() + (which == Scratch::Tile ? 0 : kScratchBytes);
}

}  // namespace stridewise::optimized::cpu
