#include "cuda/launch/spans.h"

#include <algorithm>

namespace stridewise::cuda {
namespace {

// One row moves a start by `row_step`.
template <class SpanOf>
SpanTable tabulate(const Launcher& launcher, int64_t batch, int64_t row_step, SpanOf span_of) {
  SpanTable table;
  std::vector<Span> spans(batch);
  int64_t end = span_of(0).start;
  for (int64_t i = 0; i < batch; ++i) {
    const Span span = spans[i] = span_of(i);
    table.back_to_back &= span.start == end;
    table.longest = std::max(table.longest, span.length);
    table.start_bits |= span.start;
    end = wrapping_add(span.start, wrapping_mul(span.length, row_step));
  }
  table.spans = launcher.upload(spans);
  return table;
}

bool differ_only_in_rows(const Components& components) {
  for (int64_t i = 1; i < components.batch(); ++i) {
    for (int64_t dim = 0; dim < components.rank(); ++dim) {
      if (components.stride(i, dim) != components.stride(0, dim)) return false;
      if (dim > 0 && components.size(i, dim) != components.size(0, dim)) return false;
    }
  }
  return components.rank() > 0;
}

}  // namespace

template <class Make>
SpanTable SpanCache::find_or(const std::shared_ptr<const void>& owner, Make make) {
  const std::lock_guard lock(mutex_);
  if (owner_.lock() != owner) {
    table_ = make();
    owner_ = owner;
  }
  return table_;
}

SpanTable SpanCache::table_of(const Launcher& launcher, const std::shared_ptr<const Rows>& rows) {
  return find_or(rows, [&] {
    return tabulate(launcher, rows->batch(), 1,
                    [&](int64_t i) { return Span{rows->offsets[i], rows->length(i)}; });
  });
}

SpanTable SpanCache::table_of(const Launcher& launcher,
                              const std::shared_ptr<const Components>& components) {
  return find_or(components, [&] {
    if (!differ_only_in_rows(*components)) return SpanTable{};
    return tabulate(launcher, components->batch(), components->stride(0, 0),
                    [&](int64_t i) { return Span{components->offset(i), components->size(i, 0)}; });
  });
}

}  // namespace stridewise::cuda
