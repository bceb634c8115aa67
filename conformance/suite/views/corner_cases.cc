#include <fmt/core.h>

#include "conformance/notation.h"
#include "conformance/suite/views/arguments.h"
#include "conformance/suite/views/families.h"
#include "spec/ops.h"

namespace stridewise::conformance::views {
namespace {

// {max} is the largest int64, {half} is 2^62 and {root} is 2^32.
constexpr auto kOverflows = std::to_array<std::string_view>({
    // Products of sizes that wrap around to the right count.
    "(6).view([{max},{max},6])",
    "(6).view([{max},{max},-1])",
    "().view([{max},{max}])",
    "(0).view([{root},{root}])",
    "(0).view([{half},4])",
    "(0).view([{half},4,-1])",
    "(6).reshape([{max},{max},6])",
    "(2,3):(1,2).reshape([6,{max},{max}])",
    "(0).reshape([{root},{root}])",
    "(6).unflatten(0, [{max},{max},6])",
    "(0).unflatten(0, [{root},{root}])",
    // Empty results whose other sizes multiply past int64.
    "(0).view([{root},{root},0])",
    "(0).view([0,{root},{root}])",
    "(0).view([{half},3,0])",
    "(0).view([0,{half},3])",
    "(0).view([-1,{root},{root}])",
    "(0).reshape([{root},{root},0])",
    "(0).reshape([0,{root},{root}])",
    "(0).unflatten(0, [{root},{root},0])",
    "(0,{root},{root}):(0,0,0).flatten(1)",
    "(0,{half},3):(0,0,0).flatten(1)",
    "(0,{root},{root}):(0,0,0).flatten()",
    "(0,{root},{root}):(0,0,0).transpose(0, 2)",
    "(0,{root},{root}):(0,0,0).transpose(0, 1)",
    "(0,{root},{root}):(0,0,0).permute([1,2,0])",
    "(0,{root},{root}):(0,0,0).movedim(0, -1)",
    "(0,1,{root},{root}):(0,0,0,0).diagonal()",
    "(0,{root},{root}):(0,0,0).unfold(0, 0, 1)",
    "(0,{half}):(1,1).view_dtype(uint8)",
    "().expand([{root},{root},0])",
    "().expand([0,{root},{root}])",
    // More elements than int64 can count.
    "().expand([{root},{root}])",
    "(1,2).expand([{half},2])",
    "({max}):(0).unfold(0, {root}, 1)",
    "({max}):(0).unfold(0, 0, 1)",
    "({half},1):(0,1).view_dtype(int16)",
    "(1).as_strided([{root},{root}], [0,0])",
    // Negative sizes beside a 0, where the count does not give them away.
    "(1,1).expand([0,-2])",
    "().expand([-1,0])",
    "(4).as_strided([-2,0], [1,1])",
    // Addresses that wrap around into the storage.
    "(4).as_strided([5], [{half}])",
    "(4).as_strided([2], [{half}])",
    "(4).as_strided([2,2], [{max},{max}], 2)",
    "(4).as_strided([1], [1], {half})",
    "(4).as_strided([2], [{root}])",
    "(4).as_strided([1], [{max}])",
    "(4).as_strided([0], [1], {max})",
    // Sums of a bound and a length or step.
    "(7).narrow(0, 1, {max})",
    "(7).narrow(0, {max}, {max})",
    "(7).slice(0, 2, 3, {max})",
    "(7).slice(0, 2, 4, {max})",
    "(7).slice(0, 2, 7, {max})",
    "(3):(2).slice(0, 0, {max}, {max})",
    "(3):(4).slice(0, 1, 2, {half})",
    "({max}):(0).slice(0, 0, {max}, {half})",
    "({max}):(0).select(0, -{max})",
    "({max}):(0).narrow(0, -2, 2)",
    "(3):(2).unfold(0, 1, {max})",
    "(2,3).diagonal({max})",
    "(1,1):({max},{max}).diagonal()",
    "(3).split({max})",
    "(3).split([{max},{max},5])",
    "(0,{max}):(1,1).split({half}, 1)",
    "(3).chunk({max})",
    "(0,{max}):(1,1).chunk(2, 1)",
    // A number and a list.
    "(2,3).movedim(0, [1])",
    "(2,3).movedim([0], 1)",
});

void add_overflows(Suite& suite) {
  for (const std::string_view text : kOverflows) {
    Case test = parse_notation(fmt::format(fmt::runtime(text), fmt::arg("max", INT64_MAX),
                                           fmt::arg("half", int64_t{1} << 62),
                                           fmt::arg("root", int64_t{1} << 32)));
    const Step& step = test.steps.front();
    suite.call(*step.op, "overflow", std::move(test.inputs.front()),
               Operands(step.operands.begin() + 1, step.operands.end()));
  }
}

// Indices, not only addresses, past 2^31 and 2^32: the input is one long row of real elements.
void add_long_rows(Suite& suite) {
  for (const int64_t far : {(int64_t{1} << 31) + 1, (int64_t{1} << 32) + 1}) {
    const auto add = [&](const Op& op, const Layout& input, const Layout& result,
                         Operands operands) {
      Input self = make_sparse_input(DType::UInt8, result);
      self.layout = input;
      self.storage = std::max(self.storage, *storage_needed(input));
      suite.call(op, "huge/index", std::move(self), std::move(operands));
    };
    constexpr int64_t kFirst = 0;
    const Layout row = row_major({far + 3});
    const Layout tail{{3}, {1}, far};
    const Layout ends{{2}, {far}, 1};
    add(ops::narrow, row, tail, {kFirst, far, int64_t{3}});
    add(ops::narrow, row, tail, {kFirst, int64_t{-3}, int64_t{3}});
    add(ops::narrow, row, tail, {kFirst, far, int64_t{4}});
    add(ops::select, row, tail, {kFirst, far});
    add(ops::select, row, tail, {kFirst, int64_t{-1}});
    add(ops::select, row, ends, {kFirst, -far - 2});
    add(ops::slice, row, tail, {kFirst, far});
    add(ops::slice, row, ends, {kFirst, int64_t{1}, ops::kNone, far});
    add(ops::unfold, row, {{2, 2}, {far, 1}}, {kFirst, int64_t{2}, far});
    add(ops::diagonal, {{2, far + 2}, {1, 1}}, tail, {far});
    add(ops::diagonal, {{far + 2, 2}, {1, 1}}, tail, {-far});
    add(ops::as_strided, row, tail, {tail.sizes, tail.strides, far});
    add(ops::as_strided, row, ends, {ends.sizes, ends.strides, ends.offset});
  }
}

// The copies cross the tiles and threads of a kernel, and end in partial vectors.
void add_large(Suite& suite) {
  suite.call(ops::reshape, "large", make_input(DType::Float32, {{331, 317}, {1, 331}}),
             {Dims{317, 331}});
  suite.call(ops::flatten, "large",
             make_input(DType::UInt8, {{2, 3, 131, 133}, {52269, 1, 399, 3}}), {int64_t{1}});
  suite.call(ops::view, "large", make_input(DType::Int8, {{257, 258}, {259, 1}, 3}),
             {Dims{257, 2, -1}});
  for (const DType dtype : kDTypes) {
    suite.call(ops::reshape, "large", make_input(dtype, {{67, 35}, {1, 69}, 1}), {Dims{-1}});
    suite.call(ops::flatten, "large", make_input(dtype, {{5, 3, 131}, {401, 133, 1}, 3}));
  }
  const Layout square{{70, 70}, {1, 71}, 1};
  suite.call(ops::unbind, "large", make_input(DType::Int16, {{300, 2}, {1, 300}}));
  suite.call(ops::split, "large", make_input(DType::Int16, square), {int64_t{8}});
  suite.call(ops::chunk, "large", make_input(DType::Int16, square), {int64_t{33}, int64_t{1}});
  suite.call(ops::unfold, "large", make_input(DType::Int16, row_major({300})),
             {int64_t{0}, int64_t{17}, int64_t{2}});
}

}  // namespace

void add_corner_cases(Suite& suite) {
  add_overflows(suite);
  add_long_rows(suite);
  add_large(suite);
}

}  // namespace stridewise::conformance::views
