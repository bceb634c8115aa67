#include "optimized/cpu/nested.h"

#include "optimized/cpu/effort.h"
#include "optimized/cpu/kernels/segments.h"
#include "optimized/cpu/storage.h"
#include "optimized/cpu/threads.h"
#include "optimized/cpu/writer.h"

namespace stridewise::optimized::cpu {
namespace {

// The elements in dimensions `first` and later of a non-empty layout, or 0 unless they are
// row-major.
int64_t row_major_extent(const Layout& layout, int64_t first) {
  int64_t extent = 1;
  for (int64_t dim = layout.rank() - 1; dim >= first; --dim) {
    if (layout.sizes[dim] != 1 && layout.strides[dim] != extent) return 0;
    extent *= layout.sizes[dim];
  }
  return extent;
}

// Where the components lie in `values`, which is non-empty and row-major.
Segments segments_of(const Jagged& jagged) {
  const int64_t bytes = jagged.values.numel() * element_size(jagged.values.dtype);
  const Rows& rows = *jagged.rows;
  return {.data = first_byte(jagged.values),
          .size = bytes,
          .unit = bytes / jagged.values.sizes()[0],
          .starts = rows.offsets.data(),
          .lengths = rows.lengths ? rows.lengths->data() : nullptr};
}

// A row-major destination as rows of bytes.
struct Padded {
  std::byte* data;
  int64_t row_bytes;
  int64_t item;
  const Element& padding;

  // Writes rows [first, first + count) from segments `segment` and later.
  void write_rows(int64_t first, int64_t count, const Segments& from, int64_t segment,
                  Writer& writer) const {
    writer.write(
        data + first * row_bytes, count, row_bytes, [&](std::byte* to, int64_t done, int64_t rows) {
          pad_narrow({to, rows, row_bytes, padding.bytes.data(), item}, from, segment + done);
        });
  }

  // Writes bytes [begin, end) of one row.
  void write_part(int64_t row, int64_t begin, int64_t end, const Segments& from, int64_t segment,
                  Writer& writer) const {
    std::byte* to = data + row * row_bytes;
    const int64_t seam = std::clamp(from.bytes(segment), begin, end);
    if (begin < seam)
      writer.copy(to + begin, from.data + from.start(segment) + begin, seam - begin);
    if (seam < end) writer.fill(to + seam, padding.bytes.data(), item, (end - seam) / item);
  }
};

// `describe(first, count, visit)` calls `visit(segments, segment)` with the segment of row `first`,
// and those of up to `kChunk` rows after it.
constexpr int64_t kChunk = 256;

template <class Describe>
void pad_rows(const Tensor& to, const Element& padding, const Describe& describe) {
  const int64_t item = element_size(to.dtype);
  const int64_t row_items = to.numel() / to.sizes()[0];
  const Padded padded{first_byte(to), row_items * item, item, padding};
  const Effort effort = prepare_to_write(to, to.numel());

  if (padded.row_bytes <= kWidestNarrowRow) {
    return parallel_for(effort.threads, to.sizes()[0], [&](int64_t begin, int64_t end) {
      Writer writer(effort.stores);
      for (int64_t row = begin; row < end; row += kChunk) {
        const int64_t count = std::min(kChunk, end - row);
        describe(row, count, [&](const Segments& from, int64_t segment) {
          padded.write_rows(row, count, from, segment, writer);
        });
      }
    });
  }
  // Threads share elements, not rows, as there may be only one.
  parallel_for(effort.threads, to.numel(), [&](int64_t begin, int64_t end) {
    Writer writer(effort.stores);
    for (int64_t row = begin / row_items; row * row_items < end; ++row) {
      const int64_t start = row * row_items;
      describe(row, 1, [&](const Segments& from, int64_t segment) {
        padded.write_part(row, std::max<int64_t>(begin - start, 0) * item,
                          std::min(end - start, row_items) * item, from, segment, writer);
      });
    }
  });
}

// The elements of a component, or -1 unless it is laid out like the start of a row of `padded`.
int64_t prefix_length(const Components& components, int64_t index, const Layout& padded) {
  int64_t length = 1;
  for (int64_t dim = components.rank() - 1; dim >= 0; --dim) {
    const int64_t size = components.size(index, dim);
    if (size == 0) return 0;
    const int64_t stride = components.stride(index, dim);
    if (size != 1 && (stride != length || padded.strides[dim + 1] != length)) return -1;
    length *= size;
  }
  return length;
}

// `from.starts` may be null; its lengths are ignored.
void pack_rows(const Jagged& to, const Segments& from) {
  const int64_t* offsets = to.rows->offsets.data();
  const int64_t batch = to.batch();
  const int64_t total = offsets[batch] - offsets[0];
  std::byte* data = first_byte(to.values);
  const Effort effort =
      prepare_to_write(to.values, total * from.unit / element_size(to.values.dtype));
  const bool narrow = total * from.unit <= batch * kWidestNarrowRow;
  const auto row_at = [&](int64_t position) {
    return std::upper_bound(offsets, offsets + batch, position) - offsets - 1;
  };

  parallel_for(effort.threads, total, [&](int64_t begin, int64_t end) {
    begin += offsets[0];
    end += offsets[0];
    Writer writer(effort.stores);
    const auto copy_part = [&](int64_t row) {
      const int64_t first = std::max(offsets[row], begin);
      const int64_t last = std::min(offsets[row + 1], end);
      if (first == last) return;
      writer.copy(data + first * from.unit,
                  from.data + from.start(row) + (first - offsets[row]) * from.unit,
                  (last - first) * from.unit);
    };
    const int64_t last_row = row_at(end - 1);
    int64_t row = row_at(begin);
    copy_part(row++);
    while (row <= last_row) {
      int64_t next = row;
      if (narrow) {
        const int64_t place = offsets[row] * from.unit;
        next = pack_narrow(writer.open(data + place), writer.room(end * from.unit - place), offsets,
                           from, row, last_row);
        writer.close(offsets[next] * from.unit - place);
      }
      if (next == row) copy_part(next++);
      row = next;
    }
  });
}

bool is_row_major(const Tensor& tensor) {
  return !tensor.layout.empty() && row_major_extent(tensor.layout, 0) != 0;
}

}  // namespace

bool try_pad(const Tensor& to, const Jagged& from, const Element& padding) {
  if (!is_row_major(to) || !is_row_major(from.values)) return false;
  const Segments segments = segments_of(from);
  pad_rows(to, padding,
           [&](int64_t first, int64_t /*count*/, const auto& visit) { visit(segments, first); });
  return true;
}

bool try_pad(const Tensor& to, const StridedNested& from, const Element& padding) {
  if (to.layout.empty()) return true;
  const Components& components = *from.components;
  for (int64_t index = 0; index < from.batch(); ++index) {
    if (prefix_length(components, index, to.layout) < 0) return false;
  }
  pad_rows(to, padding, [&](int64_t first, int64_t count, const auto& visit) {
    std::array<int64_t, kChunk> starts;
    std::array<int64_t, kChunk> lengths;
    for (int64_t row = 0; row < count; ++row) {
      lengths[row] = prefix_length(components, first + row, to.layout);
      // The offset of an empty component may lie anywhere.
      starts[row] = lengths[row] == 0 ? 0 : components.offset(first + row);
    }
    visit(Segments{.data = host(from.storage).data(),
                   .size = from.storage->size(),
                   .unit = element_size(from.dtype),
                   .starts = starts.data(),
                   .lengths = lengths.data()},
          0);
  });
  return true;
}

bool try_unpad(const Jagged& to, const Tensor& from) {
  if (to.values.layout.empty() || from.layout.empty()) return true;
  const int64_t row_items = row_major_extent(from.layout, 1);
  const int64_t batch = from.sizes()[0];
  const int64_t stride = batch == 1 ? 0 : from.layout.strides[0];
  if (row_items == 0 || stride < 0) return false;
  const int64_t item = element_size(from.dtype);
  pack_rows(to, {.data = first_byte(from),
                 .size = ((batch - 1) * stride + row_items) * item,
                 .unit = row_items / from.sizes()[1] * item,
                 .pitch = stride * item});
  return true;
}

bool try_pack(const Jagged& to, const Jagged& from) {
  if (to.values.layout.empty()) return true;
  if (!is_row_major(from.values)) return false;
  pack_rows(to, segments_of(from));
  return true;
}

}  // namespace stridewise::optimized::cpu
