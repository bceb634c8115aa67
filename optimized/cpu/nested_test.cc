// The nested calls against plain loops.
#include "optimized/cpu/testing.h"

namespace stridewise::optimized::cpu {
namespace {

class Nested : public DeviceTest {
 protected:
  std::shared_ptr<Rows> draw_rows(int64_t longest, bool holes) {
    auto rows = std::make_shared<Rows>();
    rows->offsets = {holes ? rng.below(3) : 0};
    if (holes) rows->lengths.emplace();
    for (int64_t batch = rng.below(longest < 10 ? 600 : 30); batch > 0; --batch) {
      const int64_t length = rng.one_in(8) ? 0 : rng.between(0, longest);
      rows->offsets.push_back(rows->offsets.back() + length + (holes ? rng.below(3) : 0));
      if (holes) rows->lengths->push_back(length);
    }
    return rows;
  }

  // Mostly row-major, which is what the kernels take.
  Tensor draw_tensor(DType dtype, const Dims& sizes) {
    return place(dtype, rng.one_in(5) ? draw_layout(sizes, Strides::Any) : row_major(sizes));
  }

  struct Drawn {
    Jagged jagged;
    int64_t longest;
    int64_t width;
  };

  Drawn draw_jagged() {
    const DType dtype = rng.pick(kWidths);
    const int64_t longest = rng.pick({1, 5, 33, 70});
    const int64_t width = longest < 10 ? rng.pick({0, 1, 1, 1, 3}) : rng.pick({1, 1, 3, 16, 37});
    const std::shared_ptr<Rows> rows = draw_rows(longest, rng.one_in(2));
    return {{draw_tensor(dtype, {rows->offsets.back(), width}), rows}, longest, width};
  }

  // Has the lengths of `model`, and no holes.
  Jagged packed_like(const Jagged& model) {
    auto rows = std::make_shared<Rows>();
    rows->offsets = {0};
    for (int64_t row = 0; row < model.batch(); ++row) {
      rows->offsets.push_back(rows->offsets.back() + model.rows->length(row));
    }
    const Dims sizes{rows->offsets.back(), model.values.sizes()[1]};
    return {place(model.values.dtype, row_major(sizes)), rows};
  }

  static Layout corner(const Layout& padded, int64_t row, const Dims& sizes) {
    return {sizes, {padded.strides[1], padded.strides[2]}, padded.offset + row * padded.strides[0]};
  }

  template <class Batch>
  void check_pad(const Tensor& to, const Batch& from) {
    const Element padding = draw_element(to.dtype);
    Snapshot wanted = snapshot(to.storage);
    fill_plainly(wanted, to, padding);
    for (int64_t row = 0; row < from.batch(); ++row) {
      Tensor component = from.component(row);
      component.layout.sizes[0] = std::min(component.sizes()[0], to.sizes()[1]);
      copy_plainly(wanted, corner(to.layout, row, component.sizes()), component);
    }
    device->pad(to, from, padding);
    ASSERT_TRUE(holds(to.storage, wanted)) << name_of(to.dtype) << to_string(to.layout);
  }
};

TEST_P(Nested, PadsJagged) {
  for (int round = 0; round < 150 && !HasFailure(); ++round) {
    const auto [from, longest, width] = draw_jagged();
    const Dims sizes{from.batch(), rng.between(0, longest + 2), width};
    check_pad(place(from.values.dtype, row_major(sizes)), from);
  }
}

TEST_P(Nested, PadsStrided) {
  for (int round = 0; round < 80 && !HasFailure(); ++round) {
    const auto [jagged, longest, width] = draw_jagged();
    const bool ragged_twice = rng.one_in(4);
    auto components = std::make_shared<Components>(2);
    for (int64_t row = 0; row < jagged.batch(); ++row) {
      Layout layout = jagged.component(row).layout;
      if (ragged_twice) layout.sizes[1] = rng.between(0, width);
      components->push_back(layout);
    }
    const StridedNested from{jagged.values.dtype, components, jagged.values.storage};
    check_pad(place(from.dtype, row_major({from.batch(), longest + rng.below(3), width})), from);
  }
}

TEST_P(Nested, Unpads) {
  for (int round = 0; round < 100; ++round) {
    const auto [model, longest, width] = draw_jagged();
    const Jagged to = packed_like(model);
    const Tensor from = draw_tensor(to.values.dtype, {to.batch(), longest + rng.below(3), width});
    Snapshot wanted = snapshot(to.values.storage);
    for (int64_t row = 0; row < to.batch(); ++row) {
      const Layout component = to.component(row).layout;
      copy_plainly(wanted, component, from.with(corner(from.layout, row, component.sizes)));
    }
    device->unpad(to, from);
    ASSERT_TRUE(holds(to.values.storage, wanted)) << to_string(from.layout);
  }
}

TEST_P(Nested, Packs) {
  for (int round = 0; round < 100; ++round) {
    const Jagged from = draw_jagged().jagged;
    const Jagged to = packed_like(from);
    Snapshot wanted = snapshot(to.values.storage);
    for (int64_t row = 0; row < to.batch(); ++row) {
      copy_plainly(wanted, to.component(row).layout, from.component(row));
    }
    device->pack(to, from);
    ASSERT_TRUE(holds(to.values.storage, wanted)) << to_string(from.values.layout);
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, Nested, DeviceTest::settings(), DeviceTest::name);

}  // namespace
}  // namespace stridewise::optimized::cpu
