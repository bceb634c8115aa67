// Operands for the tests of the CUDA device.
#pragma once

#include <numeric>

#include "conformance/rng.h"
#include "cuda/kernels/access.h"
#include "optimized/device.h"

namespace stridewise::cuda {

// Makes tensors on one device. Two with the same seed make the same ones.
struct Maker {
  optimized::Device& device;
  conformance::Rng rng;
  bool plain_numbers = false;  // From 0 to 128, which every dtype holds, and not any bytes.

  // The storage ends with the tensor, or is a little longer.
  Tensor place(DType dtype, Layout layout) {
    layout.offset = rng.pick({0, 0, 0, 1, 2, 16, 37});
    int64_t length = layout.offset + rng.pick({1, 1, 9});
    for (int64_t dim = 0; dim < layout.rank() && !layout.empty(); ++dim) {
      const int64_t reach = (layout.sizes[dim] - 1) * layout.strides[dim];
      length += std::abs(reach);
      layout.offset += std::max<int64_t>(-reach, 0);
    }
    const int64_t width = element_size(dtype);
    std::vector<std::byte> bytes(length * width);
    for (int64_t i = 0; i < length; ++i) {
      const Element value = element(dtype);
      std::memcpy(&bytes[i * width], &value, width);
    }
    Tensor tensor{dtype, layout, device.allocate(std::ssize(bytes))};
    tensor.storage->upload(0, bytes);
    return tensor;
  }

  Element element(DType dtype) {
    const Word16 bits{rng.bits(), rng.bits()};
    if (!plain_numbers) return Element::of(bits);
    const auto number = [](uint64_t from) { return static_cast<double>(from >> 24) * 0x1p-33; };
    if (dtype == DType::Bool) return to_element(bits.low % 2 == 0, dtype);
    return to_element(Complex<double>{number(bits.low), number(bits.high)}, dtype);
  }

  Layout dense(const Dims& sizes) { return strided(sizes, {1}, {0}); }
  Layout distinct(const Dims& sizes) { return strided(sizes, {1, 1, 1, 2}, {0, 0, 0, 1, 4}); }
  Layout any(const Dims& sizes) { return strided(sizes, {1, 1, 1, 1, 2, 0, -1}, {0, 0, 0, 3}); }
  Layout mostly_row_major(const Dims& sizes) {
    return rng.one_in(4) ? any(sizes) : row_major(sizes);
  }

  Layout strided(const Dims& sizes, const Dims& steps, const Dims& gaps) {
    Dims order(sizes.size());
    std::iota(order.rbegin(), order.rend(), 0);
    if (rng.one_in(2)) rng.shuffle(order);
    Layout layout{sizes, Dims(sizes.size())};
    int64_t extent = 1;
    for (const int64_t dim : order) {
      layout.strides[dim] = extent * rng.pick(steps);
      extent = std::max(extent, std::abs(layout.strides[dim]) * sizes[dim]);
      extent += rng.pick(gaps);
    }
    return layout;
  }

  Tensor permuted_copy(DType dtype, const Dims& sizes, const Dims& order) {
    Layout layout;
    for (const int64_t dim : order) {
      layout.sizes.push_back(sizes[dim]);
      layout.strides.push_back(row_major(sizes).strides[dim]);
    }
    Tensor to = place(dtype, row_major(layout.sizes));
    device.copy(to, place(dtype, layout));
    return to;
  }

  // Most lengths are up to `usual`, and a few are up to `longest`.
  Jagged jagged(DType dtype, int64_t batch, int64_t usual, int64_t longest, Dims row, bool holes) {
    auto rows = std::make_shared<Rows>(Rows{{holes ? 2 : 0}});
    if (holes) rows->lengths.emplace();
    for (int64_t i = 0; i < batch; ++i) {
      const int64_t length = rng.between(0, rng.one_in(20) ? longest : std::min(usual, longest));
      rows->offsets.push_back(rows->offsets.back() + length + (holes ? rng.below(3) : 0));
      if (holes) rows->lengths->push_back(length);
    }
    row.insert(row.begin(), rows->offsets.back());
    return {place(dtype, mostly_row_major(row)), rows};
  }

  Jagged packed_like(const Jagged& model) {
    auto rows = std::make_shared<Rows>(Rows{{0}});
    for (int64_t i = 0; i < model.batch(); ++i) {
      rows->offsets.push_back(rows->offsets.back() + model.rows->length(i));
    }
    Dims sizes = model.values.sizes();
    sizes[0] = rows->offsets.back();
    return {place(model.values.dtype, row_major(sizes)), rows};
  }
};

}  // namespace stridewise::cuda
