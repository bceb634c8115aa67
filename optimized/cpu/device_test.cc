// The dense calls against plain loops. `--gtest_shuffle` draws other cases.
#include <fmt/core.h>

#include <cmath>

#include "optimized/cpu/testing.h"
#include "reference/copies/random.h"
#include "reference/storage.h"

namespace stridewise::optimized::cpu {
namespace {

std::string describe(const Tensor& tensor) {
  return fmt::format(" {} {}", name_of(tensor.dtype), to_string(tensor.layout));
}

Complex<double> value_of(const Element& element, DType dtype) {
  return visit_dtype(dtype, [&]<class T>(T) { return convert<Complex<double>>(element.as<T>()); });
}

bool close(double left, double right, double tolerance) {
  if (std::isnan(left) || std::isnan(right)) return std::isnan(left) && std::isnan(right);
  return tolerance > 0 ? std::abs(left - right) <= tolerance
                       : left == right && std::signbit(left) == std::signbit(right);
}

class Dense : public DeviceTest {
 protected:
  void check_copy(const Tensor& to, const Tensor& from) {
    Snapshot wanted = snapshot(to.storage);
    copy_plainly(wanted, to.layout, from);
    device->copy(to, from);
    ASSERT_TRUE(holds(to.storage, wanted)) << describe(to) << describe(from);
  }

  void check_permute(DType dtype, const Dims& sizes, const Dims& order) {
    const Layout source = row_major(sizes);
    Layout permuted;
    for (const int64_t dim : order) {
      permuted.sizes.push_back(source.sizes[dim]);
      permuted.strides.push_back(source.strides[dim]);
    }
    const Tensor to = place(dtype, row_major(permuted.sizes));
    check_copy(to, place(dtype, permuted));
  }

  // After `run`, element i of `to` is `expected[i]` and no other byte has changed. The bits of a
  // NaN are free.
  template <class Run>
  void check_values(const Tensor& to, const std::vector<Element>& expected, double tolerance,
                    const Run& run) {
    Snapshot wanted = snapshot(to.storage);
    run();
    const int64_t item = element_size(to.dtype);
    const Element* next = expected.data();
    for (const int64_t address : addresses(to.layout)) {
      Element element = *next++;
      const Element actual = element_at(to, address);
      if (std::memcmp(&actual, &element, item) != 0 && to.dtype >= DType::Float16) {
        const Complex<double> left = value_of(actual, to.dtype);
        const Complex<double> right = value_of(element, to.dtype);
        if (close(left.re, right.re, tolerance) && close(left.im, right.im, tolerance))
          element = actual;
      }
      std::memcpy(wanted.data() + address * item, &element, item);
    }
    ASSERT_TRUE(holds(to.storage, wanted)) << describe(to);
  }

  void check_conversion(const Tensor& to, const Tensor& from) {
    SCOPED_TRACE(describe(from));
    std::vector<Element> expected;
    for (const int64_t address : addresses(from.layout)) {
      if (is_integer(to.dtype) && from.dtype >= DType::Float16) {
        // A float that does not fit gives an open value.
        const double fits = static_cast<double>(conformance::mix(address) % 1024) / 8;
        const Element element = to_element(to.dtype == DType::UInt8 ? fits : 64 - fits, from.dtype);
        const int64_t item = element_size(from.dtype);
        from.storage->upload(address * item, std::span(element.bytes).first(item));
      }
      expected.push_back(to_element(to_scalar(element_at(from, address), from.dtype), to.dtype));
    }
    check_values(to, expected, 0, [&] { device->copy(to, from); });
  }

  void check_random(DType dtype, const Layout& layout, const RandomFill& fill) {
    const int64_t item = element_size(dtype);
    const Tensor truth{dtype, layout,
                       std::make_shared<reference::SparseStorage>(layout.numel() * item)};
    reference::fill_random(truth, fill);
    std::vector<Element> expected;
    for (const int64_t address : addresses(layout)) {
      truth.storage->download(address * item, std::span(expected.emplace_back().bytes).first(item));
    }
    const double tolerance =
        fill.distribution == Distribution::Normal ? normal_tolerance(dtype) : 0;
    const Tensor to = place(dtype, layout);
    check_values(to, expected, tolerance, [&] { device->fill_random(to, fill); });
  }

  RandomFill draw_fill(Distribution distribution, Generator generator) {
    RandomFill fill{distribution, generator, rng.bits()};
    fill.low = rng.pick<int64_t>({0, -50, INT32_MAX - 9, -(int64_t{1} << 40)});
    fill.range = rng.pick<std::uint64_t>(
        {1, 2, 100, 1 << 20, (1 << 20) + 1, (1 << 28) - 1, 1 << 28, std::uint64_t{3} << 60});
    return fill;
  }
};

TEST_P(Dense, CopiesBetweenAnyLayouts) {
  for (int round = 0; round < 1000 && !HasFailure(); ++round) {
    const DType dtype = rng.pick(kWidths);
    const Dims sizes = draw_sizes(round % 20 == 0 ? 60000 : 3000);
    const Tensor to = place(dtype, draw_layout(sizes, Strides::Distinct));
    check_copy(to, place(dtype, draw_layout(sizes, Strides::Any)));
  }
}

TEST_P(Dense, TransposesAcrossTileSeams) {
  for (const DType dtype : kWidths) {
    const int64_t item = element_size(dtype);
    for (const int64_t rest : {0, 1, 70}) {
      check_permute(dtype, {2048 / item + rest, 37}, {1, 0});
      check_permute(dtype, {37, 2048 / item + rest}, {1, 0});
    }
    check_permute(dtype, {1100 / item + 3, 1100 / item / (item == 1 ? 3 : 1)}, {1, 0});
    check_permute(dtype, {5, 7, 11, 3, 6, 13}, {5, 3, 1, 4, 2, 0});
  }
}

// Such rows are streamed as they are, and taken diagonally if they are far enough apart.
TEST_P(Dense, PermutesRowsOfWholeLines) {
  const auto check = [&](DType dtype, const Layout& from) {
    check_copy(allocate(*device, dtype, row_major(from.sizes)), place(dtype, from));
  };
  for (const DType dtype : kWidths) {
    const int64_t line = kLine / element_size(dtype);
    for (const int64_t along : {line, 8 * line, 17 * line}) {
      for (const int64_t across : {line + 1, 8 * line})
        check(dtype, {{across, along}, {1, across}});
    }
    check(dtype, {{3, 9, 5, 2 * line}, {90 * line, 2 * line, 18 * line, 1}});
  }
}

TEST_P(Dense, RepeatsARowManyTimes) {
  for (const int64_t length : {3, 100, 1024, 2365, 6143, 6144}) {
    const Dims sizes{2, 120000 / length, length};
    check_copy(place(DType::UInt8, row_major(sizes)), place(DType::UInt8, {sizes, {length, 0, 1}}));
  }
}

TEST_P(Dense, CopiesBetweenInterleavedPartsOfOneStorage) {
  // Of each two pixels, one is its own source and the other goes to a gap.
  for (const int64_t pixels : {20, 50000}) {
    const Tensor from = place(DType::UInt8, {{pixels, 2, 3}, {12, 3, 1}});
    Tensor to = from.with({from.sizes(), {12, 6, 1}, from.layout.offset});
    to.layout.sizes[0] = pixels - 1;
    check_copy(to, from.with({to.sizes(), from.layout.strides, from.layout.offset}));
  }
  const Tensor row = place(DType::UInt8, {{30, 3}, {5, 1}});
  const Tensor packed = row.with({{30, 3}, {3, 1}, row.layout.offset + 18});
  const Snapshot before = snapshot(row.storage);
  device->copy(packed, row);
  // Pixel 9 is written onto itself, just after its neighbour.
  for (int64_t byte = 45; byte < 48; ++byte) {
    EXPECT_EQ(snapshot(row.storage)[row.layout.offset + byte], before[row.layout.offset + byte]);
  }
}

TEST_P(Dense, Joins) {
  for (int round = 0; round < 100 && !HasFailure(); ++round) {
    const DType dtype = rng.pick(kWidths);
    const int64_t rows = rng.pick({1, 1, 2, 7, 40});
    const int64_t widest = rng.pick({1, 3, 40, 600});
    TensorList parts;
    int64_t width = 0;
    for (int64_t count = rng.between(1, widest < 10 ? 70 : 5); count > 0; --count) {
      parts.push_back(place(dtype, row_major({rows, rng.between(0, widest)})));
      width += parts.back().sizes()[1];
    }
    const Tensor to = place(dtype, row_major({rows, width}));
    Snapshot wanted = snapshot(to.storage);
    Layout window = to.layout;
    for (const Tensor& part : parts) {
      window.sizes = part.sizes();
      copy_plainly(wanted, window, part);
      window.offset += part.sizes()[1];
    }
    device->join(to, parts, rows);
    ASSERT_TRUE(holds(to.storage, wanted)) << describe(to) << " of " << parts.size();
  }
}

TEST_P(Dense, MovesChannelsBothWays) {
  for (const DType dtype : kWidths) {
    for (int64_t channels = 2; channels <= 17; ++channels) {
      const int64_t pixels = rng.between(1, channels <= 4 ? 2500 : 300);
      check_permute(dtype, {2, channels, pixels}, {0, 2, 1});
      check_permute(dtype, {2, pixels, channels}, {0, 2, 1});
    }
  }
}

TEST_P(Dense, TakesRowsOfEveryLengthAndStep) {
  for (const DType dtype : kWidths) {
    for (const int64_t step : {-1, 0, 1, 2, 3, 4}) {
      for (int64_t length = 1; length * element_size(dtype) < 20000; length += 1 + length / 3) {
        const Tensor to = place(dtype, row_major({2, length}));
        check_copy(to, place(dtype, {{2, length}, {4 * length + 1, step}}));
      }
    }
  }
}

TEST_P(Dense, FillsAnyLayout) {
  for (int round = 0; round < 300; ++round) {
    const DType dtype = rng.pick(kWidths);
    const Tensor to = place(dtype, draw_layout(draw_sizes(5000), Strides::Any));
    const Element value = draw_element(dtype);
    Snapshot wanted = snapshot(to.storage);
    fill_plainly(wanted, to, value);
    device->fill(to, value);
    ASSERT_TRUE(holds(to.storage, wanted)) << describe(to);
  }
}

TEST_P(Dense, ConvertsEveryPairOfDtypes) {
  for (const DType to : kDTypes) {
    for (const DType from : kDTypes) {
      if (to == from) continue;
      for (const Dims& sizes : {Dims{rng.between(300, 400)}, draw_sizes(500)}) {
        const Tensor destination = place(to, draw_layout(sizes, Strides::Distinct));
        check_conversion(destination, place(from, draw_layout(sizes, Strides::Any)));
      }
    }
  }
}

TEST_P(Dense, RoundsTiesAndOverflowsToHalves) {
  std::vector<std::uint32_t> floats;
  for (std::uint32_t top = 0; top < 512; ++top) {
    for (const std::uint32_t low :
         {0U, 0x1000U, 0x3000U, 0x8000U, 0x18000U, 0x7ff000U, 0x7fffffU}) {
      floats.push_back(top << 23 | low);
    }
  }
  const Tensor from = allocate(*device, DType::Float32, row_major({std::ssize(floats)}));
  from.storage->upload(0, std::as_bytes(std::span(floats)));
  for (const DType half : {DType::Float16, DType::BFloat16}) {
    const Tensor halves = place(half, from.layout);
    check_conversion(halves, from);
    check_conversion(place(DType::Float32, from.layout), halves);
  }
}

TEST_P(Dense, NegatesAndAdds) {
  for (int round = 0; round < 96 && !HasFailure(); ++round) {
    const DType dtype = kDTypes[round % kDTypes.size()];
    // Some are larger than a box, and leave boxes one element wide.
    const Dims sizes = round % 23 == 11 ? Dims{65, 3, 129} : draw_sizes(1500);
    const Tensor left = place(dtype, draw_layout(sizes, Strides::Distinct));
    const Tensor right = place(dtype, draw_layout(sizes, Strides::Any));
    const Tensor to = rng.one_in(3) ? left : place(dtype, draw_layout(sizes, Strides::Distinct));
    std::vector<Element> sums;
    std::vector<Element> negatives;
    const std::vector<int64_t> lefts = addresses(left.layout);
    const std::vector<int64_t> rights = addresses(right.layout);
    visit_dtype(dtype, [&]<class T>(T) {
      for (std::size_t index = 0; index < lefts.size(); ++index) {
        const T second = element_at(right, rights[index]).as<T>();
        sums.push_back(Element::of(sum(element_at(left, lefts[index]).as<T>(), second)));
        negatives.push_back(Element::of(negated(second)));
      }
    });
    SCOPED_TRACE(describe(left) + describe(right));
    check_values(to, sums, 0, [&] { device->add(to, left, right); });
    if (dtype != DType::Bool) check_values(to, negatives, 0, [&] { device->neg(to, right); });
  }
}

TEST_P(Dense, DrawsTheNumbersOfTheReference) {
  for (const Generator generator : enum_values<Generator>()) {
    for (const DType dtype : kDTypes) {
      for (const auto distribution :
           {Distribution::Uniform, Distribution::Normal, Distribution::Integer}) {
        if (distribution == Distribution::Integer ? is_complex(dtype) : dtype < DType::Float16)
          continue;
        for (const Dims& sizes :
             {Dims{rng.between(1, 40)}, Dims{rng.between(2000, 4000)}, draw_sizes(900)}) {
          const RandomFill fill = draw_fill(distribution, generator);
          SCOPED_TRACE(fmt::format("{} distribution {} from {} range {}", name_of(generator),
                                   static_cast<int>(distribution), fill.low, fill.range));
          check_random(dtype, draw_layout(sizes, Strides::Dense), fill);
        }
      }
    }
  }
}

TEST_P(Dense, DrawsByLogicalIndexAcrossBoxes) {
  const RandomFill normal{Distribution::Normal, Generator::Philox, 7};
  check_random(DType::Float64, {{47, 769}, {1, 47}}, normal);
  check_random(DType::Complex128, {{3, 5, 1153}, {5765, 1, 5}}, normal);
}

INSTANTIATE_TEST_SUITE_P(Cpu, Dense, DeviceTest::settings(), DeviceTest::name);

}  // namespace
}  // namespace stridewise::optimized::cpu
