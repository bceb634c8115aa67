#include "fuzz/kernel_programs.h"

#include <algorithm>

#include "conformance/case_builder.h"
#include "conformance/suite/kernel_layouts.h"
#include "fuzz/draws.h"
#include "fuzz/moves.h"
#include "spec/ops.h"

namespace stridewise::fuzz {
namespace {

using namespace conformance;
using enum KernelLayout;

constexpr int64_t kLargeScale = 1 << 17;

// Kernels are chosen by the width of an element. Wide ones cost the reference more.
DType draw_width(Draft& draft) {
  Rng& rng = draft.rng();
  const DType dtype = rng.pick(
      {DType::UInt8, DType::UInt8, DType::Float16, DType::Float32, DType::Float32, DType::Int64});
  return draft.claims().dtypes.contains(dtype) && !rng.one_in(4) ? dtype : draw_dtype(draft);
}

std::string add_input(Draft& draft, DType dtype, Layout layout) {
  if (draft.claims().inputs == Inputs::Strided) layout.offset = draft.rng().pick({0, 0, 1, 3});
  Input input = make_input(dtype, std::move(layout));
  input.data = Scrambled{draft.rng().bits()};
  return draft.add_input(std::move(input));
}

// The subject of the call, and what else a recipe needs.
struct Start {
  Draft& draft;
  DType dtype;
  Layout layout;

  std::string input() const { return add_input(draft, dtype, layout); }
};

Step copy(const Start& start) {
  Rng& rng = start.draft.rng();
  const bool interleaves = start.layout.rank() == 4 && start.layout.strides[3] == 1;
  const MemoryFormat format = interleaves ? MemoryFormat::ChannelsLast : MemoryFormat::Contiguous;
  return make_step(rng.one_in(3) ? ops::clone : ops::contiguous, {start.input(), format});
}

Step convert(const Start& start) {
  const Operand format = start.draft.rng().one_in(2) ? Operand() : MemoryFormat::Contiguous;
  return make_step(ops::to, {start.input(), draw_dtype(start.draft), format});
}

Step copy_into(const Start& start) {
  Rng& rng = start.draft.rng();
  const Dims& sizes = start.layout.sizes;
  const Layout destination = rng.one_in(4) ? random_layout(rng, sizes, Overlap::Never)
                                           : with_pitch(row_major(sizes), rng.below(3));
  return make_step(ops::copy_, {add_input(start.draft, start.dtype, destination), start.input()});
}

Step fill(const Start& start) {
  return make_step(ops::fill_, {start.input(), draw_scalar(start.draft.rng(), start.dtype)});
}

Step add_row(const Start& start) {
  const Layout row = row_major({start.layout.sizes.back()});
  return make_step(ops::add, {start.input(), add_input(start.draft, start.dtype, row)});
}

Step draw_numbers(const Start& start) {
  Rng& rng = start.draft.rng();
  const Op& op = rng.one_in(2) ? ops::rand_like : ops::randn_like;
  const bool twister =
      start.draft.claims().generators.contains(Generator::Mt19937) && rng.one_in(3);
  return make_step(
      op, {start.input(), rng.below(100), twister ? Operand(Generator::Mt19937) : Operand(),
           rng.pick({DType::Float32, DType::Float32, DType::BFloat16, DType::Float64})});
}

// Many short rows, or a few wide ones.
Step pad(const Start& start) {
  Rng& rng = start.draft.rng();
  const int64_t total = std::min<int64_t>(start.layout.sizes[0], 4096);
  Layout values = start.layout;
  values.sizes[0] = total;
  Dims offsets{0};
  while (offsets.back() < total) offsets.push_back(std::min(offsets.back() + rng.below(4), total));
  const std::string name = add_input(start.draft, start.dtype, values);
  if (!start.draft.add_step(make_step(ops::nested_tensor_from_jagged, {name, offsets}))) return {};
  return make_step(ops::to_padded_tensor,
                   {start.draft.live().back(), draw_scalar(rng, start.dtype)});
}

// With the arguments that any other program would give it.
Step any_copy(const Start& start) {
  static const std::vector<Move> kMoves = copy_moves();
  const Move move = start.draft.rng().pick(kMoves);
  const std::string name = start.input();
  Operands operands = move.draw(start.draft, Subject(name, start.draft[name]));
  return operands ? make_step(*move.op, std::move(*operands)) : Step{};
}

struct Recipe {
  Step (*write)(const Start&);
  KernelLayout layout;
};

constexpr std::array<Recipe, 20> kRecipes{{
    {copy, Transposed},
    {copy, Transposed},
    {copy, Batched},
    {copy, Channels},
    {copy, Channels},
    {copy, Tall},
    {copy, Tall},
    {copy, Deep},
    {convert, Transposed},
    {convert, Rows},
    {copy_into, Transposed},
    {copy_into, Rows},
    {fill, Packed},
    {fill, Rows},
    {add_row, Rows},
    {draw_numbers, Packed},
    {pad, Tall},
    {pad, Rows},
    {any_copy, Transposed},
    {any_copy, Packed},
}};

}  // namespace

int64_t draw_kernel_scale(Rng& rng) {
  // A large one costs as much as some hundreds of ordinary programs.
  if (rng.one_in(60)) return kLargeScale + rng.between(2, 4096);
  return rng.between(128, int64_t{256} << rng.pick({0, 1, 2, 3, 3, 4, 4, 5}));
}

bool add_kernel_call(Draft& draft) {
  const Recipe recipe = draft.rng().pick(kRecipes);
  const DType dtype = draw_width(draft);
  const Step step =
      recipe.write({draft, dtype, kernel_layout(draft.rng(), recipe.layout, draft.scale())});
  return step.op != nullptr && draft.add_last_step(step);
}

}  // namespace stridewise::fuzz
