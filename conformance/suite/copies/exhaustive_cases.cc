// One call a case, so that a known fault in one call hides no other.
#include <algorithm>

#include "conformance/suite/copies/families.h"
#include "conformance/suite/copies/scene.h"

namespace stridewise::conformance::copies {
namespace {

using ops::kNone;

constexpr std::string_view kKind = "exhaustive";

// Long enough to hold any small layout without gaps, so that no mistake leaves the storage.
Input input_of(const Layout& layout) {
  return make_input(DType::Float32, layout,
                    std::max<int64_t>(layout.numel() - *storage_needed(layout), 0));
}

// `operands(x, other)` gives the operands of a call on two inputs.
template <class Operands>
void call_on_two(Suite& suite, const Op& op, const Layout& first, const Layout& second,
                 Operands operands) {
  once(suite, op, kKind, [&](Scene& scene) {
    const std::string x = scene.input(input_of(first)).name;
    scene.step(op, operands(x, scene.input(input_of(second)).name));
  });
}

std::vector<Operand> in_order(const std::string& x, const std::string& other) { return {x, other}; }

void add_formats(Suite& suite, const Input& input) {
  suite.call(ops::is_non_overlapping_and_dense, kKind, input);
  for (const MemoryFormat format : kFormats) {
    for (const Op* op : {&ops::is_contiguous, &ops::contiguous, &ops::clone})
      suite.call(*op, kKind, input, {format});
    for (const bool copy : {false, true}) suite.call(ops::to, kKind, input, {kNone, format, copy});
    suite.call(ops::to, kKind, input, {DType::Float64, format});
    for (const Op* op : {&ops::empty_like, &ops::zeros_like, &ops::ones_like})
      suite.call(*op, kKind, input, {kNone, format});
    suite.call(ops::full_like, kKind, input, {int64_t{7}, kNone, format});
    for (const Op* op : {&ops::rand_like, &ops::randn_like})
      suite.call(*op, kKind, input, {kNone, Generator::Mt19937, kNone, format});
    suite.call(ops::randint_like, kKind, input,
               {kNone, int64_t{100}, kNone, Generator::Mt19937, kNone, format});
  }
}

void add_dims(Suite& suite, const Input& input) {
  const int64_t rank = input.layout.rank();
  for (int64_t dim = -rank - 1; dim <= rank; ++dim) {
    suite.call(ops::narrow_copy, kKind, input, {dim, int64_t{0}, int64_t{0}});
    suite.call(ops::flip, kKind, input, {Dims{dim}});
    call_on_two(suite, ops::cat, input.layout, row_major(input.layout.sizes),
                [&](const std::string& x, const std::string& other) {
                  return std::vector<Operand>{std::vector{x, other}, dim};
                });
  }
  suite.call(ops::flip, kKind, input, {Dims{}});
  for (const Dims& dims : all_tuples(2, -1, 1)) suite.call(ops::flip, kKind, input, {dims});
  for (int64_t dim = 0; dim < rank; ++dim) {
    const int64_t size = input.layout.sizes[dim];
    for (int64_t start = -size - 1; start <= size + 1; ++start) {
      for (int64_t length = -1; length <= size + 1; ++length)
        suite.call(ops::narrow_copy, kKind, input, {dim, start, length});
    }
  }
}

void add_writes(Suite& suite, const Input& input, const std::vector<Dims>& shapes) {
  const Layout& layout = input.layout;
  suite.call(ops::fill_, kKind, input, {int64_t{7}});
  suite.call(ops::neg, kKind, input);
  call_on_two(suite, ops::neg, row_major(layout.sizes), layout, in_order);
  call_on_two(suite, ops::copy_, row_major(layout.sizes), layout, in_order);
  once(suite, ops::empty_strided, kKind,
       [&](Scene& scene) { scene.step(ops::empty_strided, {layout.sizes, layout.strides}); });
  suite.call(ops::resize_, kKind, input, {layout.sizes, MemoryFormat::Contiguous});
  call_on_two(suite, ops::resize_as_, layout, layout, in_order);
  call_on_two(suite, ops::resize_as_, row_major({2}), layout,
              [](const std::string& x, const std::string& other) {
                return std::vector<Operand>{x, other, MemoryFormat::Preserve};
              });
  for (const Dims& sizes : shapes) {
    suite.call(ops::resize_, kKind, input, {sizes});
    call_on_two(suite, ops::copy_, layout, row_major(sizes), in_order);
    call_on_two(suite, ops::add, layout, row_major(sizes), in_order);
  }
}

}  // namespace

void add_exhaustive_cases(Suite& suite) {
  std::vector<Dims> shapes;
  for (int64_t rank = 0; rank <= 2; ++rank) {
    for (const Dims& sizes : all_tuples(rank, 0, 3)) shapes.push_back(sizes);
  }
  for (int64_t rank = 0; rank <= 3; ++rank) {
    const std::vector<Dims> all_strides = all_tuples(rank, 0, 7);
    for (const Layout& layout : all_small_layouts(rank)) {
      const Input input = input_of(layout);
      suite.call(ops::clone, kKind, input);
      suite.call(ops::clone, kKind, input, {}, Preserve::ThreeRule);
      suite.call(ops::rand_like, kKind, input, {kNone, Generator::Mt19937});
      if (rank == 3) continue;
      add_formats(suite, input);
      add_dims(suite, input);
      add_writes(suite, input, shapes);
      for (const Dims& strides : all_strides)
        call_on_two(suite, ops::add, layout, {layout.sizes, strides}, in_order);
    }
  }
}

}  // namespace stridewise::conformance::copies
