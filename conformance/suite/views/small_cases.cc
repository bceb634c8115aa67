// The cases that enumerate: a sample for the default suite, and all for the exhaustive one.
#include <fmt/core.h>

#include "conformance/suite/layouts.h"
#include "conformance/suite/views/arguments.h"
#include "conformance/suite/views/families.h"
#include "spec/ops.h"

namespace stridewise::conformance::views {
namespace {

// The steps of an exhaustive case are independent. They share a case only to share its input.
constexpr std::size_t kStepsPerCase = 32;

void add_every_call(Suite& suite, const Op& op, const Layout& layout,
                    const std::vector<Operands>& calls) {
  const std::string group = fmt::format("{}/exhaustive/rank{}", op.name, layout.rank());
  for (std::size_t first = 0; first < calls.size(); first += kStepsPerCase) {
    CaseBuilder builder;
    const std::string self = builder.input(make_input(DType::Int16, layout));
    for (std::size_t i = first; i < std::min(first + kStepsPerCase, calls.size()); ++i) {
      Operands operands = calls[i];
      operands.insert(operands.begin(), self);
      builder.step(op, std::move(operands));
    }
    suite.add(group, std::move(builder));
  }
}

// Each index of the list of rows, and one past each end.
void add_every_item(Suite& suite, std::string_view group, const Layout& layout, bool together) {
  const int64_t rows = layout.sizes[0];
  for (int64_t index = -rows - 1; index <= rows;) {
    CaseBuilder builder;
    const std::string self = builder.input(make_input(DType::Int16, layout));
    const std::string list = builder.step(ops::unbind, {self});
    do {
      builder.step(ops::item_at, {list, index++});
    } while (together && index <= rows);
    suite.add(group, std::move(builder));
  }
}

// Layouts that are one chunk, or two, or that miss being so by one element of one stride.
void add_chunk_cases(Suite& suite, const Op& op) {
  Rng rng(op.name.size());
  for (int count = 0; count < 2500; ++count) {
    Dims sizes(rng.between(2, 4));
    for (int64_t& size : sizes) size = rng.between(1, sizes.size() == 2 ? 4 : 3);
    Layout layout = row_major(sizes);
    const int64_t scale = rng.pick({0, 1, 1, 1, 2, 3});
    const int64_t seam = rng.below(layout.rank());
    const int64_t jump = rng.pick({0, 1, 2, 2});
    for (int64_t dim = 0; dim < layout.rank(); ++dim) {
      layout.strides[dim] *= dim < seam ? jump * std::max<int64_t>(scale, 1) : scale;
      if (sizes[dim] == 1) layout.strides[dim] = rng.below(8);
    }
    int64_t& stride = layout.strides[rng.below(layout.rank())];
    if (rng.one_in(4)) stride += stride == 0 || rng.one_in(2) ? 1 : -1;
    const Tensor self{.layout = layout};
    const Operands shape = random_arguments(rng, op, self);
    suite.call(op, "chunks", make_input(rng.pick(kDTypes), layout), shape);
  }
}

void add_dtype_pairs(Suite& suite) {
  // The first is valid for every pair. Each of the others breaks one rule for some.
  const std::array layouts{Layout{{2, 16}, {32, 1}, 16},
                           Layout{{2, 2}, {2, 1}},
                           Layout{{3}, {1}},
                           Layout{{4}, {1}, 2},
                           Layout{{2, 4}, {6, 1}},
                           Layout{{1, 4}, {5, 1}},
                           Layout{{2, 1}, {2, 2}},
                           Layout{}};
  for (const DType from : kDTypes) {
    for (const DType to : kDTypes) {
      for (const Layout& layout : layouts) {
        suite.call(ops::view_dtype, "pairs", make_input(from, layout), {to});
      }
    }
  }
}

}  // namespace

void add_boundary_cases(Suite& suite) {
  constexpr std::size_t kMostPerLayout = 130;
  const std::array layouts{Layout{},
                           row_major({3}),
                           row_major({2, 3}),
                           row_major({0}),
                           Layout{{1}, {3}, 2},
                           Layout{{3, 2}, {1, 4}, 1},
                           Layout{{1, 2}, {5, 0}},
                           Layout{{2, 0}, {3, 2}, 1},
                           Layout{{2, 1, 3}, {3, 7, 1}, 2}};
  for (const Op* op : tensor_ops()) {
    Rng rng(0);
    for (const Layout& layout : layouts) {
      std::vector<Operands> calls = small_arguments(*op, layout.sizes);
      rng.shuffle(calls);
      calls.resize(std::min(calls.size(), kMostPerLayout));
      for (Operands& operands : calls) {
        suite.call(*op, "boundary", make_input(DType::Float32, layout), std::move(operands));
      }
    }
  }
  for (const Layout& layout : layouts) {
    if (layout.rank() > 0) add_every_item(suite, "item_at/boundary", layout, false);
  }
  add_chunk_cases(suite, ops::view);
  add_chunk_cases(suite, ops::reshape);
  add_dtype_pairs(suite);
}

void add_exhaustive_cases(Suite& suite) {
  const auto add_rank = [&](const Op& op, int64_t rank, const auto& calls_for) {
    std::optional<Dims> sizes;
    std::vector<Operands> calls;
    for (const Layout& layout : all_small_layouts(rank)) {
      if (layout.sizes != sizes) calls = calls_for(sizes.emplace(layout.sizes));
      add_every_call(suite, op, layout, calls);
    }
  };
  for (int64_t rank = 0; rank <= 2; ++rank) {
    for (const Op* op : tensor_ops()) {
      add_rank(*op, rank, [&](const Dims& sizes) { return small_arguments(*op, sizes); });
    }
    for (const Layout& layout : all_small_layouts(rank)) {
      if (rank > 0) add_every_item(suite, "item_at/exhaustive", layout, true);
    }
  }
  for (const Op* op : {&ops::view, &ops::reshape}) {
    add_rank(*op, 3, [](const Dims& sizes) {
      std::vector<Operands> calls;
      for (const Dims& shape : small_shapes(numel(sizes))) calls.push_back({shape});
      return calls;
    });
  }
}

}  // namespace stridewise::conformance::views
