// Padding, unpadding and packing of jagged tensors.
#include <algorithm>

#include "reports/benchmarks/workload.h"

namespace stridewise::benchmarks {
namespace {

// Components of `width` columns, with lengths from 1 to `longest`.
struct Batch {
  std::shared_ptr<Rows> rows = std::make_shared<Rows>();
  int64_t longest;
  int64_t width;

  // The padded form has about `count` elements.
  Batch(int64_t count, int64_t columns, Rng& rng)
      : longest(std::clamp<int64_t>(count / columns / 4, 1, columns == 1 ? 64 : 32)),
        width(columns) {
    rows->offsets = {0};
    for (int64_t row = 0; row < count / (longest * width); ++row) {
      rows->offsets.push_back(rows->offsets.back() + rng.between(1, longest));
    }
  }

  Layout padded() const { return row_major({rows->batch(), longest, width}); }
  Layout packed() const { return row_major({rows->offsets.back(), width}); }

  // Where an element of the packed form lies in the padded one.
  int64_t padded_position(int64_t position) const {
    const int64_t row =
        std::ranges::upper_bound(rows->offsets, position / width) - rows->offsets.begin() - 1;
    return position + (row * longest - rows->offsets[row]) * width;
  }
};

auto padding(int64_t width) {
  return [width](const Setup& setup) {
    const Batch batch(setup.count, width, setup.rng);
    const Jagged from{make_input(setup, setup.dtype, batch.packed()), batch.rows};
    const Element filler = to_element(-1.0, setup.dtype);
    return Trial{batch.padded(), from.values.storage->size(),
                 [=, &device = setup.device](const Tensor& to) { device.pad(to, from, filler); },
                 [=](int64_t position) {
                   const int64_t row_items = batch.longest * width;
                   const Tensor component = from.component(position / row_items);
                   position %= row_items;
                   return position < component.numel() ? element_of(component, position) : filler;
                 }};
  };
}

// With `holes`, the source is the padded tensor seen as a jagged one.
auto packing(int64_t width, bool holes) {
  return [=](const Setup& setup) {
    const Batch batch(2 * setup.count, width, setup.rng);
    const Tensor padded = make_input(setup, setup.dtype, batch.padded());
    auto spaced = std::make_shared<Rows>(Rows{{0}, std::vector<int64_t>()});
    for (int64_t row = 0; row < batch.rows->batch(); ++row) {
      spaced->offsets.push_back((row + 1) * batch.longest);
      spaced->lengths->push_back(batch.rows->length(row));
    }
    const Jagged jagged{padded.with(row_major({spaced->offsets.back(), width})), spaced};
    return Trial{
        batch.packed(), batch.packed().numel() * element_size(setup.dtype),
        [=, &device = setup.device](const Tensor& to) {
          holes ? device.pack({to, batch.rows}, jagged) : device.unpad({to, batch.rows}, padded);
        },
        [=](int64_t position) { return element_of(padded, batch.padded_position(position)); }};
  };
}

}  // namespace

std::vector<Workload> nested_workloads() {
  std::vector<Workload> workloads;
  for (const int64_t width : {1, 5, 128}) {
    const std::string suffix = "-width-" + std::to_string(width);
    workloads.push_back({"nested", "pad" + suffix, {DType::Float32}, padding(width)});
    workloads.push_back({"nested", "unpad" + suffix, {DType::Float32}, packing(width, false)});
    workloads.push_back({"nested", "pack" + suffix, {DType::Float32}, packing(width, true)});
  }
  return workloads;
}

}  // namespace stridewise::benchmarks
