#include "optimized/cpu/join.h"

#include "optimized/cpu/effort.h"
#include "optimized/cpu/storage.h"
#include "optimized/cpu/threads.h"
#include "optimized/cpu/writer.h"

namespace stridewise::optimized::cpu {
namespace {

// Shorter pieces are not worth a call each.
constexpr int64_t kShortestLonePiece = 4 * kLine;
constexpr int64_t kBandBytes = 16 << 10;
constexpr int64_t kFewestBandRows = 16;

// Everything counts bytes.
struct Joining {
  struct Part {
    const std::byte* data;
    int64_t piece;
  };
  boost::container::small_vector<Part, 8> parts;
  std::byte* to;
  int64_t row_bytes;

  // Writes bytes [begin, end) of the destination in order.
  void by_pieces(int64_t begin, int64_t end, Stores stores) const {
    Writer writer(stores);
    for (int64_t row = begin / row_bytes, place = row * row_bytes; place < end; ++row) {
      for (const auto& [data, piece] : parts) {
        const int64_t first = std::max(place, begin);
        const int64_t last = std::min(place + piece, end);
        if (first < last) writer.copy(to + first, data + row * piece + first - place, last - first);
        place += piece;
      }
    }
  }

  // Writes rows [begin, end) part by part, in bands that stay in cache.
  void by_bands(int64_t begin, int64_t end, Stores stores) const {
    Writer writer(row_bytes <= Writer::kPiece / 4 ? stores : Stores::Cached);
    const int64_t band = std::max(kBandBytes / row_bytes, kFewestBandRows);
    for (int64_t row = begin; row < end; row += band) {
      const auto produce = [&](std::byte* place, int64_t first, int64_t count) {
        for (const auto& [data, piece] : parts) {
          copy_panel({place, data + (row + first) * piece, piece, {count, row_bytes, piece}});
          place += piece;
        }
      };
      writer.write(to + row * row_bytes, std::min(band, end - row), row_bytes, produce);
    }
  }
};

}  // namespace

void join(const Tensor& to, const TensorList& parts, int64_t rows) {
  const int64_t item = element_size(to.dtype);
  const int64_t count = to.numel();
  Joining joining{.to = first_byte(to), .row_bytes = count / rows * item};
  joining.parts.reserve(parts.size());
  for (const Tensor& part : parts) {
    const int64_t bytes = part.numel() * item;
    if (bytes > 0) joining.parts.push_back({first_byte(part), bytes / rows});
  }
  const Effort effort = prepare_to_write(to, count);
  if (rows > 1 && joining.row_bytes < kShortestLonePiece * std::ssize(joining.parts)) {
    return parallel_for(effort.threads, rows, [&](int64_t begin, int64_t end) {
      joining.by_bands(begin, end, effort.stores);
    });
  }
  parallel_for(effort.threads, count, [&](int64_t begin, int64_t end) {
    joining.by_pieces(begin * item, end * item, effort.stores);
  });
}

}  // namespace stridewise::optimized::cpu
