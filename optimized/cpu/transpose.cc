#include "optimized/cpu/transpose.h"

#include "optimized/cpu/kernels/tiles.h"
#include "optimized/cpu/threads.h"
#include "optimized/cpu/walk.h"
#include "optimized/cpu/writer.h"

namespace stridewise::optimized::cpu {
namespace {

bool try_channels(const Plan& plan, Classification shape, Operand to, const std::byte* from,
                  Effort effort) {
  const int64_t item = to.item;
  const bool packs = shape.pattern == Pattern::Interleave;
  Plan pixels = plan;
  if (packs) std::swap(pixels.axes[0], pixels.axes[shape.across]);
  const Axis channels = pixels.axes[shape.across];
  pixels.axes.erase(pixels.axes.begin() + shape.across);
  if (item == kTileSide || pixels.axes[0].size * item < kLine) return false;
  const int64_t pixel = channels.size * item;

  parallel_for(effort.threads, pixels.numel(), [&](int64_t begin, int64_t end) {
    std::array<Writer, kFewChannels> writers{Writer(effort.stores), Writer(effort.stores),
                                             Writer(effort.stores), Writer(effort.stores)};
    const auto pack = [&](const PerOperand& at, int64_t total) {
      writers[0].write(to.data + at.to * item, total, pixel,
                       [&](std::byte* place, int64_t first, int64_t count) {
                         interleave(place, from + (at.from + first) * item,
                                    channels.stride.from * item, {item, channels.size, count});
                       });
    };
    const auto split = [&](const PerOperand& at, int64_t total) {
      const int64_t step = effort.stores == Stores::Streamed ? Writer::kPiece / 2 / item : total;
      for (int64_t first = 0; first < total; first += step) {
        const int64_t count = std::min(step, total - first);
        std::array<std::byte*, kFewChannels> planes{};
        for (int64_t plane = 0; plane < channels.size; ++plane) {
          planes[plane] =
              writers[plane].open(to.data + (at.to + plane * channels.stride.to + first) * item);
        }
        deinterleave(planes.data(), from + at.from * item + first * pixel,
                     {item, channels.size, count});
        for (int64_t plane = 0; plane < channels.size; ++plane) writers[plane].close(count * item);
      }
    };
    packs ? for_each_row(pixels, begin, end, pack) : for_each_row(pixels, begin, end, split);
  });
  return true;
}

// Axes that together are contiguous on one side, and are cut into tiles as one.
struct Chain {
  Axes axes;
  int64_t length = 1;
  int64_t tile = 0;
  int64_t tiles = 0;

  // Moves the axis that continues this chain out of `rest`, if there is one.
  bool extend(Axes& rest, Side side) {
    const auto next = std::ranges::find(rest, length, [=](Axis axis) { return axis.stride.*side; });
    if (next == rest.end()) return false;
    axes.push_back(*next);
    length *= next->size;
    rest.erase(next);
    return true;
  }

  // The last tile takes in a remainder of less than `least`.
  void cut(int64_t longest, int64_t least) {
    tile = longest;
    tiles = length <= longest ? 1 : (length - least) / tile + 1;
  }
  int64_t extent(int64_t index) const { return index + 1 < tiles ? tile : length - index * tile; }
};

// A transposed copy as a batch of matrices.
struct Matrices {
  Chain along;   // Contiguous in the destination; each step is a row of the source.
  Chain across;  // Contiguous in the source; each step is a row of the destination.
  Axes batch;
};

Matrices as_matrices(const Plan& plan, int64_t item) {
  constexpr int64_t kLongEnoughBytes = 4096;
  Matrices matrices{.batch = plan.axes};
  auto& [along, across, batch] = matrices;
  bool along_grows = along.extend(batch, &PerOperand::to);
  bool across_grows = across.extend(batch, &PerOperand::from);
  while (true) {
    along_grows = along_grows && along.length * item < kLongEnoughBytes;
    across_grows = across_grows && across.length * item < kLongEnoughBytes;
    if (along_grows && (!across_grows || along.length <= across.length)) {
      along_grows = along.extend(batch, &PerOperand::to);
    } else if (across_grows) {
      across_grows = across.extend(batch, &PerOperand::from);
    } else {
      return matrices;
    }
  }
}

constexpr int64_t kMostRows = 1024;

// Where the rows of a tile start on one side, in bytes.
class RowTable {
 public:
  RowTable(const Chain& chain, Side side, int64_t item) : chain_(chain), side_(side), item_(item) {}

  const int64_t* rows() const { return rows_.data(); }

  // Returns what to add to every entry. One axis needs only one table for all its tiles.
  int64_t seek(int64_t first, int64_t count) {
    const int64_t stride = chain_.axes[0].stride.*side_ * item_;
    const int64_t start = chain_.axes.size() == 1 ? 0 : first;
    if (start != start_ || count > count_) {
      Cursor cursor(span_of(chain_.axes), {}, start);
      for (int64_t row = 0; row < count;) {
        const int64_t run = std::min(cursor.run(), count - row);
        int64_t address = cursor.address().*side_ * item_;
        for (const int64_t end = row + run; row < end; address += stride) rows_[row++] = address;
        cursor.advance(run);
      }
      start_ = start;
      count_ = count;
    }
    return (first - start) * stride;
  }

 private:
  const Chain& chain_;
  Side side_;
  int64_t item_;
  int64_t start_ = 0;
  int64_t count_ = 0;
  std::array<int64_t, kMostRows + 2 * kLine> rows_;
};

// Transposes `tile` into a buffer and streams its rows out. Each row is shifted to the next line
// boundary, so `tile` has a line more than the `extent` that is its own, unless it ends the row.
void stream_tile(const Tile& tile, int64_t extent, bool starts_row) {
  const int64_t bytes = tile.along * tile.item;
  const bool whole_rows = starts_row && extent == tile.along;
  // An odd number of lines spreads the rows over all sets of the cache.
  const int64_t pitch =
      whole_rows && bytes < 8 * kLine ? bytes : ((bytes + kLine - 1) / kLine | 1) * kLine;
  std::array<int64_t, kMostRows + kLine> buffer_rows;
  for (int64_t row = 0; row < tile.across; ++row) buffer_rows[row] = row * pitch;
  Tile staged = tile;
  staged.to = scratch(Scratch::Tile);
  staged.to_rows = buffer_rows.data();
  transpose_tile(staged);

  for (int64_t row = 0, rows = 1; row < tile.across; row += rows) {
    std::byte* to = tile.to + tile.to_rows[row];
    const int64_t shift = -misalignment(to, kLine) & (kLine - 1);
    const int64_t begin = starts_row ? 0 : shift;
    int64_t end = std::min(bytes, extent * tile.item + shift);
    for (rows = 1; whole_rows && pitch == bytes && row + rows < tile.across &&
                   tile.to_rows[row + rows] == tile.to_rows[row] + end;
         ++rows) {
      end += bytes;
    }
    copy_bytes(to + begin, staged.to + row * pitch + begin, end - begin, Stores::Streamed);
  }
}

bool try_tiles(const Plan& plan, Operand to, const std::byte* from, Effort effort) {
  const int64_t item = to.item;
  Matrices matrices = as_matrices(plan, item);
  Chain& along = matrices.along;
  Chain& across = matrices.across;
  if (std::min(along.length, across.length) * item < kTileSide) return false;

  const bool streamed = effort.stores == Stores::Streamed;
  const int64_t line = kLine / item;
  along.cut((streamed ? 512 : 256) / item, line);
  across.cut((streamed ? 256 : 1024) / item, line);
  const int64_t tiles = along.tiles * across.tiles;

  const int64_t count = plan.numel() / (along.length * across.length) * tiles;
  parallel_for(effort.threads, count, [&](int64_t begin, int64_t end) {
    RowTable from_rows(along, &PerOperand::from, item);
    RowTable to_rows(across, &PerOperand::to, item);
    Cursor matrix(span_of(matrices.batch), plan.offset, begin / tiles);
    for (int64_t index = begin; index < end; ++index) {
      const int64_t along_index = index % tiles % along.tiles;
      const int64_t across_index = index % tiles / along.tiles;
      const int64_t column = along_index * along.tile;
      const int64_t row = across_index * across.tile;
      const int64_t extent = along.extent(along_index);
      Tile tile{.item = item,
                .along = streamed ? std::min(extent + line, along.length - column) : extent,
                .across = across.extent(across_index),
                .to_rows = to_rows.rows(),
                .from_rows = from_rows.rows()};
      tile.to = to.data + (matrix.address().to + column) * item + to_rows.seek(row, tile.across);
      tile.from = from + (matrix.address().from + row) * item + from_rows.seek(column, tile.along);
      streamed ? stream_tile(tile, extent, column == 0) : transpose_tile(tile);
      if ((index + 1) % tiles == 0) matrix.advance();
    }
    if (streamed) finish_streaming();
  });
  return true;
}

}  // namespace

bool try_transpose(const Plan& plan, Classification shape, Operand to, const std::byte* from,
                   Effort effort) {
  return (shape.pattern != Pattern::Transpose && try_channels(plan, shape, to, from, effort)) ||
         try_tiles(plan, to, from, effort);
}

}  // namespace stridewise::optimized::cpu
