#include "optimized/cpu/transpose.h"

#include "optimized/cpu/kernels/tiles.h"
#include "optimized/cpu/threads.h"
#include "optimized/cpu/walk.h"

namespace stridewise::optimized::cpu {
namespace {

// Setting up a tile takes longer than moving fewer elements singly.
constexpr int64_t kSmallestMatrix = 48;

// Axes that together are contiguous on one side, and are cut into tiles as one.
struct Chain {
  Axes axes;
  int64_t length = 1;
  int64_t tile = 0;
  int64_t tiles = 1;

  // Moves the axis that continues this chain out of `rest`, if there is one.
  bool extend(Axes& rest, Side side) {
    const auto next = std::ranges::find(rest, length, [=](Axis axis) { return axis.stride.*side; });
    if (next == rest.end()) return false;
    axes.push_back(*next);
    length *= next->size;
    rest.erase(next);
    return true;
  }

  // Into even tiles of whole lines, each `line` elements. The last takes in less than a line.
  void cut(int64_t longest, int64_t line) {
    tile = length;
    if (length <= longest) return;
    tile = ((length - 1) / ((length - 1) / longest + 1) + line) & -line;
    tiles = (length - line) / tile + 1;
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

// The most rows of a tile, with the remainder and the extra line that it may take in.
constexpr int64_t kMostRows = 1024 + 2 * kLine;

// Where the rows of a tile start on one side, in bytes.
class RowTable {
 public:
  RowTable(const Chain& chain, Side side, int64_t item) : chain_(chain), side_(side), item_(item) {}

  const int64_t* rows() const { return rows_.data(); }

  // Returns what to add to every entry. One axis needs only one table for all its tiles.
  int64_t seek(int64_t first, int64_t count) {
    const int64_t stride = chain_.axes[0].stride.*side_ * item_;
    if (chain_.axes.size() == 1) {
      for (int64_t row = count_; row < count; ++row) rows_[row] = row * stride;
      count_ = std::max(count_, count);
      return first * stride;
    }
    if (first != start_ || count > count_) {
      Cursor cursor(span_of(chain_.axes), {}, first);
      for (int64_t row = 0; row < count;) {
        const int64_t run = std::min(cursor.run(), count - row);
        int64_t address = cursor.address().*side_ * item_;
        for (const int64_t end = row + run; row < end; address += stride) rows_[row++] = address;
        cursor.advance(run);
      }
      start_ = first;
      count_ = count;
    }
    return 0;
  }

 private:
  const Chain& chain_;
  Side side_;
  int64_t item_;
  int64_t start_ = 0;
  int64_t count_ = 0;
  std::array<int64_t, kMostRows> rows_;
};

// Rows that are an odd number of lines apart spread over all sets of the cache.
int64_t spread_pitch(int64_t bytes) { return ((bytes + kLine - 1) / kLine | 1) * kLine; }

// A staged tile of bytes, with the remainders that it may take in, is the largest.
static_assert((17 * kLine) * (5 * kLine) <= kScratchBytes);

// How to cut and move a matrix. The figures were measured.
struct Tiling {
  int64_t along_bytes;
  int64_t across_bytes;
  bool diagonally = false;
};

Tiling choose_tiling(const Matrices& matrices, int64_t item, Stores stores, bool staged) {
  if (stores == Stores::Streamed) return {16 * kLine, (staged && item > 1 ? 8 : 4) * kLine};
  const int64_t longest = std::min<int64_t>(2048, 1024 * item);
  const auto crowded = [item](int64_t stride) { return stride * item % 512 == 0; };
  if (crowded(matrices.along.axes[0].stride.from) || crowded(matrices.across.axes[0].stride.to)) {
    return {longest, 4 * kLine, true};
  }
  return {longest, std::min<int64_t>(item, 4) * kLine};
}

bool rows_start_on_lines(const Plan& plan, int64_t row_length, Operand to) {
  return misalignment(to.data + plan.offset.to * to.item, kLine) == 0 &&
         std::ranges::all_of(plan.axes, [&](const Axis& axis) {
           return axis.stride.to < row_length || axis.stride.to * to.item % kLine == 0;
         });
}

// Transposes `tile` into a buffer and streams its rows out. So that only whole lines leave, a row
// runs from one line boundary to another: `tile` may have a line more than the `extent` that is its
// own, and unless `from_start` the tile before has done the bytes up to the first boundary.
void stream_tile(const Tile& tile, int64_t extent, bool from_start) {
  const int64_t bytes = tile.along * tile.item;
  // Short whole rows that are adjacent in the destination leave together.
  const bool joined = from_start && extent == tile.along && bytes < 8 * kLine;
  const int64_t pitch = joined ? bytes : spread_pitch(bytes);
  std::array<int64_t, kMostRows> buffer_rows;
  for (int64_t row = 0; row < tile.across; ++row) buffer_rows[row] = row * pitch;
  Tile staged = tile;
  staged.to = scratch(Scratch::Tile);
  staged.to_rows = buffer_rows.data();
  transpose_tile(staged);

  for (int64_t row = 0, next = 1; row < tile.across; row = next++) {
    std::byte* to = tile.to + tile.to_rows[row];
    const int64_t shift = -misalignment(to, kLine) & (kLine - 1);
    const int64_t begin = from_start ? 0 : shift;
    int64_t end = std::min(bytes, extent * tile.item + shift);
    for (; joined && next < tile.across && tile.to_rows[next] == tile.to_rows[row] + end; ++next) {
      end += bytes;
    }
    copy_bytes(to + begin, staged.to + row * pitch + begin, end - begin, Stores::Streamed);
  }
}

}  // namespace

bool try_transpose(const Plan& plan, Operand to, const std::byte* from, Effort effort) {
  const int64_t item = to.item;
  Matrices matrices = as_matrices(plan, item);
  Chain& along = matrices.along;
  Chain& across = matrices.across;
  if (along.length * across.length < kSmallestMatrix) return false;

  const int64_t line = kLine / item;
  const bool streamed = effort.stores == Stores::Streamed;
  const bool shifts = streamed && !rows_start_on_lines(plan, along.length, to);
  // Whole lines are streamed straight from the registers.
  const bool staged = shifts || (streamed && (along.length % line != 0 || across.length < line));
  const Tiling tiling = choose_tiling(matrices, item, effort.stores, staged);
  along.cut(tiling.along_bytes / item, line);
  across.cut(tiling.across_bytes / item, line);

  // Threads that share many rows of a cached destination fight over the lines between them.
  const bool by_rows = !streamed && across.tiles > 2 * along.tiles;
  const int64_t per_matrix = along.tiles * across.tiles;
  const int64_t count = plan.numel() / (along.length * across.length) * per_matrix;
  parallel_for(effort.threads, count, [&](int64_t begin, int64_t end) {
    RowTable from_rows(along, &PerOperand::from, item);
    RowTable to_rows(across, &PerOperand::to, item);
    Cursor matrix(span_of(matrices.batch), plan.offset, begin / per_matrix);
    for (int64_t index = begin; index < end; ++index) {
      const int64_t place = index % per_matrix;
      const int64_t along_index = by_rows ? place % along.tiles : place / across.tiles;
      const int64_t across_index = by_rows ? place / along.tiles : place % across.tiles;
      const int64_t column = along_index * along.tile;
      const int64_t row = across_index * across.tile;
      const int64_t extent = along.extent(along_index);
      Tile tile{.item = item,
                .along = shifts ? std::min(extent + line, along.length - column) : extent,
                .across = across.extent(across_index),
                .to_rows = to_rows.rows(),
                .from_rows = from_rows.rows(),
                .prefetch = effort.uncached,
                .diagonally = tiling.diagonally,
                .stores = staged ? Stores::Cached : effort.stores};
      tile.to = to.data + (matrix.address().to + column) * item + to_rows.seek(row, tile.across);
      tile.from = from + (matrix.address().from + row) * item + from_rows.seek(column, tile.along);
      if (staged) {
        stream_tile(tile, extent, column == 0 || !shifts);
      } else {
        transpose_tile(tile);
      }
      if ((index + 1) % per_matrix == 0) matrix.advance();
    }
    if (streamed) finish_streaming();
  });
  return true;
}

}  // namespace stridewise::optimized::cpu
