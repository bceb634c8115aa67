#include "cuda/launch/nested.h"

#include <algorithm>

#include "cuda/launch/dense.h"

namespace stridewise::cuda {
namespace {

using optimized::Axis;

// `ShortRows` pays off for rows that are not whole sectors, in batches that are not tiny.
constexpr int64_t kLongestShortRow = 256;
constexpr int64_t kFewestShortWords = 512;
// It visits the padding too, so unpadding takes it only if one word in this many is data.
constexpr int64_t kSparsestShortRows = 8;

// A copy of rows between two layouts whose first dimension is the row.
struct RowLoop {
  Loop loop;  // Within a row.
  Axis rows;
  Axis batch;  // Only the padded side has a stride.

  int64_t row_words() const { return optimized::Plan{loop.axes}.numel(); }
};

Layout without_first(const Layout& layout) {
  return {Dims(layout.sizes.begin() + 1, layout.sizes.end()),
          Dims(layout.strides.begin() + 1, layout.strides.end())};
}

// The stride of a dimension that addresses nothing may be any number.
int64_t first_stride(const Layout& layout) { return layout.sizes[0] > 1 ? layout.strides[0] : 0; }

// In the widest words that `alignment` (see `widen`) allows. The rows are those of `to_layout`.
RowLoop row_loop(DType dtype, Address to, const Layout& to_layout, Address from,
                 const Layout& from_layout, const Axis& batch, uint64_t alignment) {
  const optimized::Plan row =
      optimized::make_plan(without_first(to_layout), without_first(from_layout));
  const int64_t width = element_size(dtype);
  Loop loop{row.axes, width, to + row.offset.to * width, from + row.offset.from * width};
  loop.axes.push_back({to_layout.sizes[0], {first_stride(to_layout), first_stride(from_layout)}});
  loop.axes.push_back(batch);
  widen(loop, alignment);
  RowLoop result{loop, *(loop.axes.end() - 2), loop.axes.back()};
  result.loop.axes.resize(row.axes.size());
  return result;
}

// Launches `ShortRows` if the padded side is row-major, the other one run, and rows are short.
bool try_short_rows(const Launcher& launcher, const RowLoop& shape, bool pads,
                    const SpanTable& table, int64_t start_bytes, const Element& pattern) {
  const Loop& loop = shape.loop;
  const int64_t row_words = loop.axes[0].size;
  const int64_t component_words = row_words * shape.rows.size;
  const int64_t row_bytes = row_words * loop.width;
  const auto steps_by = [](const Axis& axis, int64_t stride) {
    return axis.stride.to == stride && axis.stride.from == stride;
  };
  const bool is_run = loop.axes.size() == 1 && steps_by(loop.axes[0], 1) &&
                      steps_by(shape.rows, row_words) && table.back_to_back &&
                      table.longest <= shape.rows.size &&
                      (pads ? shape.batch.stride.to : shape.batch.stride.from) == component_words;
  const bool pays = row_bytes <= kLongestShortRow && row_bytes % kSectorBytes != 0 &&
                    component_words <= ShortRows<Word<1>>::kCapacity &&
                    component_words * shape.batch.size >= kFewestShortWords;
  if (!is_run || !pays) return false;

  visit_word(loop.width, [&]<class W>(W) {
    using Kernel = ShortRows<W>;
    int64_t components = std::min<int64_t>(Kernel::kThreads, Kernel::kCapacity / component_words);
    // So many components are whole sectors, whatever their length.
    const int64_t aligned = kSectorBytes / loop.width;
    if (components > aligned) components -= components % aligned;
    const Kernel kernel{
        .padded = {pads ? loop.to : loop.from},
        .ragged = {pads ? loop.from : loop.to, start_bytes, {table.spans->address()}},
        .pads = pads,
        .padding = pattern.as<W>(),
        .batch = shape.batch.size,
        .components_per_block = static_cast<int>(components),
        .row_words = static_cast<int>(row_words),
        .component_words = static_cast<int>(component_words),
        .by_component_words = Divider(component_words)};
    launcher.launch(kernel, grid_of(divide_up(shape.batch.size, components), Kernel::kThreads));
  });
  return true;
}

// `rows` has the strides that all components share, and is as long as any. A span's start counts
// steps of `start_stride` elements from `from`.
void pad_rows(const Launcher& launcher, const Tensor& to, Address from, const Layout& rows,
              const SpanTable& table, int64_t start_stride, const Element& padding) {
  if (table.longest == 0) return fill(launcher, to, padding);
  const int64_t start_bytes = start_stride * element_size(to.dtype);
  const Axis batch{to.sizes()[0], {first_stride(to.layout), 0}};
  // No start has fewer trailing zeros than `start_bits`, and the product adds its factors'.
  const RowLoop shape =
      row_loop(to.dtype, address_of(to, to.layout.offset), without_first(to.layout), from, rows,
               batch, table.start_bits * start_bytes);
  const Element pattern = repeated(padding, to.dtype);
  if (try_short_rows(launcher, shape, /*pads=*/true, table, start_bytes, pattern)) return;

  Indexer<4> items;
  for (const Axis& axis : shape.loop.axes) {
    add_axis(items, axis.size, {axis.stride.to, axis.stride.from, 0, 0});
  }
  add_axis(items, shape.rows.size, {shape.rows.stride.to, shape.rows.stride.from, 1, 0});
  add_axis(items, shape.batch.size, {shape.batch.stride.to, 0, 0, 1});
  const RaggedRows ragged{shape.loop.from, start_bytes, {table.spans->address()}};
  visit_word(shape.loop.width, [&]<class W>(W) {
    launcher.launch(PadRows<W>{{shape.loop.to}, ragged, pattern.as<W>(), items},
                    grid_for(items.count));
  });
}

void pad_components(const Launcher& launcher, const Tensor& to, const StridedNested& from,
                    const Element& padding) {
  const Components& components = *from.components;
  Dims dims;  // Of a component, from the innermost, without those that are 1 in the destination.
  for (int64_t dim = components.rank() - 1; dim >= 0; --dim) {
    if (to.sizes()[dim + 1] > 1) dims.push_back(dim);
  }
  if (dims.size() > kMaxAxes) refuse_axes();
  std::vector<Extent> extents;
  extents.reserve(components.batch() * (dims.size() + 1));
  for (int64_t i = 0; i < components.batch(); ++i) {
    for (const int64_t dim : dims) {
      extents.push_back({components.size(i, dim), components.stride(i, dim)});
    }
    Extent& whole = extents.emplace_back(Extent{1, components.offset(i)});
    for (int64_t dim = 0; dim < components.rank(); ++dim) {
      if (components.size(i, dim) == 0) whole.size = 0;
    }
  }
  const auto table = launcher.upload(extents);
  visit_word(element_size(to.dtype), [&]<class W>(W) {
    PadComponents<W> kernel{.to = {address_of(to, to.layout.offset)},
                            .from = {address_of(from.storage, from.dtype, 0)},
                            .extents = {table->address()},
                            .padding = padding.as<W>(),
                            .count = to.numel(),
                            .rank = static_cast<int>(dims.size()),
                            .by_volume = Divider(to.numel() / components.batch())};
    std::ranges::transform(dims, kernel.sizes.begin(),
                           [&](int64_t dim) { return Divider(to.sizes()[dim + 1]); });
    launcher.launch(kernel, grid_for(kernel.count));
  });
}

// For each block, the pieces that its items lie in.
std::vector<Span> pieces_by_block(const std::vector<Piece>& pieces, Grid grid, int64_t row_words) {
  const int64_t block_items = int64_t{grid.threads} * kItemsPerThread;
  int64_t current = 0;
  const auto piece_of = [&](int64_t item) {
    while (current + 1 < std::ssize(pieces) && pieces[current + 1].first_row * row_words <= item) {
      ++current;
    }
    return current;
  };
  std::vector<Span> spans(grid.blocks);
  for (int64_t block = 0; block < grid.blocks; ++block) {
    const int64_t first = piece_of(block * block_items);
    spans[block] = {first, piece_of((block + 1) * block_items - 1) - first + 1};
  }
  return spans;
}

// The rows of `to` that belong to its components.
Tensor used_values(const Jagged& to) {
  Layout layout = to.values.layout;
  layout.sizes[0] = to.rows->offsets.back() - to.rows->offsets.front();
  layout.offset += to.rows->offsets.front() * layout.strides[0];
  return to.values.with(std::move(layout));
}

// Component i of the source starts `start_of(i) * start_stride` elements after `from`. `rows` has
// the strides that all of them share.
template <class StartOf>
void gather_rows(const Launcher& launcher, const Jagged& to, Address from, const Layout& rows,
                 int64_t start_stride, StartOf start_of) {
  const Tensor values = used_values(to);
  const int64_t start_bytes = start_stride * element_size(values.dtype);
  const RowLoop shape = row_loop(values.dtype, address_of(values, values.layout.offset),
                                 values.layout, from, rows, Axis{}, start_bytes);
  const Loop& loop = shape.loop;
  std::vector<Piece> pieces;
  for (int64_t i = 0; i < to.batch(); ++i) {
    if (to.rows->length(i) == 0) continue;
    const int64_t first_row = to.rows->offsets[i] - to.rows->offsets.front();
    const int64_t skipped = wrapping_mul(first_row, shape.rows.stride.from * loop.width);
    pieces.push_back({first_row, loop.from + start_of(i) * start_bytes - skipped});
  }
  Indexer<3> items = indexer_of<3>(loop.axes);
  add_axis(items, shape.rows.size, {shape.rows.stride.to, shape.rows.stride.from, 1});
  const Grid grid = grid_for(items.count);
  const auto piece_table = launcher.upload(pieces);
  const auto block_table = launcher.upload(pieces_by_block(pieces, grid, shape.row_words()));
  visit_word(loop.width, [&]<class W>(W) {
    launcher.launch(
        GatherRows<W>{{loop.to}, {piece_table->address()}, {block_table->address()}, items}, grid);
  });
}

bool has_no_elements(const Jagged& tensor) {
  return tensor.values.layout.empty() ||
         tensor.rows->offsets.back() == tensor.rows->offsets.front();
}

}  // namespace

void pad(const Launcher& launcher, SpanCache& cache, const Tensor& to, const Jagged& from,
         const Element& padding) {
  if (to.layout.empty()) return;
  const Layout& rows = from.values.layout;
  if (rows.empty()) return fill(launcher, to, padding);
  pad_rows(launcher, to, address_of(from.values, rows.offset), rows,
           cache.table_of(launcher, from.rows), first_stride(rows), padding);
}

void pad(const Launcher& launcher, SpanCache& cache, const Tensor& to, const StridedNested& from,
         const Element& padding) {
  if (to.layout.empty()) return;
  const SpanTable table = cache.table_of(launcher, from.components);
  Layout rows = (*from.components)[0];
  if (!table.spans ||
      !std::equal(rows.sizes.begin() + 1, rows.sizes.end(), to.sizes().begin() + 2)) {
    return pad_components(launcher, to, from, padding);
  }
  rows.sizes[0] = table.longest;
  pad_rows(launcher, to, address_of(from.storage, from.dtype, 0), rows, table, 1, padding);
}

void unpad(const Launcher& launcher, SpanCache& cache, const Jagged& to, const Tensor& from) {
  if (has_no_elements(to)) return;
  const Address source = address_of(from, from.layout.offset);
  const Layout rows = without_first(from.layout);
  const Layout& values = to.values.layout;
  const int64_t row_bytes = values.numel() / values.sizes[0] * element_size(from.dtype);
  if (row_bytes % kSectorBytes != 0 && from.numel() >= kFewestShortWords &&
      from.numel() / kSparsestShortRows <= values.numel()) {
    const Axis batch{to.batch(), {0, first_stride(from.layout)}};
    const RowLoop shape = row_loop(from.dtype, address_of(to.values, values.offset),
                                   row_major(rows.sizes), source, rows, batch, row_bytes);
    if (try_short_rows(launcher, shape, /*pads=*/false, cache.table_of(launcher, to.rows),
                       row_bytes, {})) {
      return;
    }
  }
  gather_rows(launcher, to, source, rows, first_stride(from.layout), [](int64_t i) { return i; });
}

void pack(const Launcher& launcher, const Jagged& to, const Jagged& from) {
  if (has_no_elements(to)) return;
  const Layout& rows = from.values.layout;
  gather_rows(launcher, to, address_of(from.values, rows.offset), rows, first_stride(rows),
              [&](int64_t i) { return from.rows->offsets[i]; });
}

}  // namespace stridewise::cuda
