#include "conformance/suite/copies/roles.h"

#include <fmt/core.h>

#include <algorithm>

#include "spec/rules/copies/values.h"

namespace stridewise::conformance::copies {
namespace {

using ops::kNone;

// Nearly always one that the rank allows.
Operand format_for(Scene& scene, int64_t rank) {
  Rng& rng = scene.rng;
  if (scene.plain) return kNone;
  if (rng.one_in(10)) return rng.pick(kFormats);
  if ((rank == 4 || rank == 5) && rng.one_in(3))
    return rank == 4 ? MemoryFormat::ChannelsLast : MemoryFormat::ChannelsLast3d;
  if (rng.one_in(4)) return MemoryFormat::Contiguous;
  return kNone;
}

// Mostly that of `x`.
DType dtype_beside(Scene& scene, const Subject& x) {
  return !scene.plain && scene.rng.one_in(4) ? scene.rng.pick(kDTypes) : x.dtype;
}

Operand unless_same(DType dtype, const Subject& x) { return dtype == x.dtype ? Operand() : dtype; }

// It fits every dtype, and varies every byte of most.
Scalar fill_value(Rng& rng, DType dtype) {
  const int64_t whole = rng.between(2, 99);
  const double real = static_cast<double>(whole) / -7;
  if (is_complex(dtype)) return Complex<double>{real, 0.3};
  if (is_floating(dtype)) return real;
  if (dtype == DType::Bool) return whole % 2 == 0;
  return whole + (element_size(dtype) == 1
                      ? 0
                      : 0x7a6b5c4d3e2f1000 % (int64_t{1} << (8 * element_size(dtype) - 2)));
}

// Now and then writes to a result, which shows whether it is a view or a copy.
void maybe_write_to(Scene& scene, const std::string& result) {
  if (!scene.plain && scene.rng.one_in(6)) scene.step(ops::fill_, {result, true});
}

int64_t either_spelling(Rng& rng, int64_t dim, int64_t rank) {
  return rng.one_in(3) ? dim - rank : dim;
}

void call_is_contiguous(Scene& scene, const Subject& x) {
  scene.step(ops::is_contiguous, {x.name, format_for(scene, x.rank())});
}

void call_is_dense(Scene& scene, const Subject& x) {
  scene.step(ops::is_non_overlapping_and_dense, {x.name});
}

template <const Op& Copy>
void call_copy(Scene& scene, const Subject& x) {
  maybe_write_to(scene, scene.step(Copy, {x.name, format_for(scene, x.rank())}));
}

void call_to(Scene& scene, const Subject& x) {
  const Operand dtype =
      scene.plain || scene.rng.one_in(2) ? Operand(scene.rng.pick(kDTypes)) : Operand();
  const Operand copy = scene.rng.one_in(4) ? Operand(true) : Operand();
  maybe_write_to(scene, scene.step(ops::to, {x.name, dtype, format_for(scene, x.rank()), copy}));
}

void call_narrow_copy(Scene& scene, const Subject& x) {
  Rng& rng = scene.rng;
  const int64_t dim = rng.below(std::max<int64_t>(x.rank(), 1));
  const int64_t size = x.rank() == 0 ? 1 : x.sizes[dim];
  // A plain scene keeps the far end, where the large addresses are.
  const int64_t start = scene.plain ? size / 3 : rng.below(std::max<int64_t>(size, 1));
  const int64_t length = scene.plain || rng.one_in(2) ? size - start : rng.between(0, size - start);
  maybe_write_to(scene, scene.step(ops::narrow_copy, {x.name, either_spelling(rng, dim, x.rank()),
                                                      either_spelling(rng, start, size), length}));
}

void call_narrow_copy_out(Scene& scene, const Subject& out) {
  Dims sizes = out.rank() == 0 ? Dims{1} : out.sizes;
  const int64_t dim = scene.rng.below(std::ssize(sizes));
  const int64_t length = sizes[dim];
  const int64_t start = length > INT32_MAX || length == 0 ? 0 : scene.rng.below(3);
  sizes[dim] += start;
  scene.step(ops::narrow_copy,
             {scene.partner(out.dtype, sizes).name, dim, start, length, out.name});
}

void call_flip(Scene& scene, const Subject& x) {
  Dims dims = random_order(scene.rng, x.rank());
  if (x.rank() > 0) dims.resize(scene.rng.between(1, x.rank()));
  for (int64_t& dim : dims) dim = either_spelling(scene.rng, dim, x.rank());
  maybe_write_to(scene, scene.step(ops::flip, {x.name, dims}));
}

void call_cat(Scene& scene, const Subject& x) {
  Rng& rng = scene.rng;
  const int64_t dim = rng.below(std::max<int64_t>(x.rank(), 1));
  std::vector<std::string> names{x.name};
  for (int64_t more = scene.plain ? 1 : rng.pick({0, 1, 1, 2}); more > 0; --more) {
    Dims sizes = x.sizes;
    if (x.rank() > 0 && sizes[dim] > 0) sizes[dim] = rng.between(scene.plain ? 1 : 0, 3);
    const DType dtype = dtype_beside(scene, x);
    names.push_back(!scene.plain && rng.one_in(3) ? x.name : scene.partner(dtype, sizes).name);
  }
  rng.shuffle(names);
  maybe_write_to(scene, scene.step(ops::cat, {names, either_spelling(rng, dim, x.rank())}));
}

void call_neg(Scene& scene, const Subject& x) { scene.step(ops::neg, {x.name}); }

void call_neg_out(Scene& scene, const Subject& out) {
  scene.step(ops::neg, {scene.partner(out.dtype, out.sizes).name, out.name});
}

// An operand that broadcasts to `x`.
Subject operand_for(Scene& scene, const Subject& x, DType dtype) {
  const Dims sizes =
      !scene.plain && scene.rng.one_in(2) ? broadcastable(scene.rng, x.sizes) : x.sizes;
  return scene.partner(dtype, sizes);
}

void call_add(Scene& scene, const Subject& x) {
  const Subject other = operand_for(scene, x, dtype_beside(scene, x));
  scene.step(ops::add, scene.rng.one_in(2) ? std::vector<Operand>{x.name, other.name}
                                           : std::vector<Operand>{other.name, x.name});
}

void call_add_out(Scene& scene, const Subject& out) {
  const DType dtype = std::min(dtype_beside(scene, out), out.dtype);
  scene.step(ops::add,
             {scene.partner(dtype, out.sizes).name, operand_for(scene, out, dtype).name, out.name});
}

void call_copy_to(Scene& scene, const Subject& x) {
  scene.step(ops::copy_, {x.name, operand_for(scene, x, dtype_beside(scene, x)).name});
}

void call_copy_from(Scene& scene, const Subject& src) {
  Dims sizes = src.sizes;
  for (int64_t& size : sizes) {
    if (size == 1 && !scene.plain && scene.rng.below(src.rank() + 1) == 0) size = 3;
  }
  scene.step(ops::copy_,
             {scene.partner(dtype_beside(scene, src), sizes, Overlap::Never).name, src.name});
}

void call_fill(Scene& scene, const Subject& x) {
  scene.step(ops::fill_, {x.name, fill_value(scene.rng, x.dtype)});
}

// The sizes of a resize, and a format that they allow.
std::pair<Dims, Operand> new_shape(Scene& scene, const Subject& x) {
  Rng& rng = scene.rng;
  // A plain scene may have a huge storage, which must not grow.
  if (scene.plain) return {{rng.between(0, std::min<int64_t>(numel(x.sizes), 9))}, kNone};
  const Dims sizes = rng.one_in(4) ? x.sizes : random_sizes(rng, rng.between(0, 5), 3);
  const Operand format = format_for(scene, std::ssize(sizes));
  // `resize.restride-grows` has cases of its own, since breaking it can damage a process.
  return {sizes, sizes == x.sizes && !x.roomy ? Operand() : format};
}

void call_resize(Scene& scene, const Subject& x) {
  const auto [sizes, format] = new_shape(scene, x);
  scene.step(ops::resize_, {x.name, sizes, format});
}

void call_resize_as(Scene& scene, const Subject& x) {
  const auto [sizes, format] = new_shape(scene, x);
  scene.step(ops::resize_as_, {x.name, scene.partner(dtype_beside(scene, x), sizes).name, format});
}

void call_resize_as_template(Scene& scene, const Subject& x) {
  const Operand format = scene.rng.one_in(2) ? MemoryFormat::Preserve : format_for(scene, x.rank());
  const DType dtype = dtype_beside(scene, x);
  scene.step(ops::resize_as_,
             {scene.input(plain_input(dtype, {scene.rng.below(9)})).name, x.name, format});
}

template <const Op& Like>
void call_like(Scene& scene, const Subject& x) {
  maybe_write_to(scene, scene.step(Like, {x.name, unless_same(dtype_beside(scene, x), x),
                                          format_for(scene, x.rank())}));
}

void call_full_like(Scene& scene, const Subject& x) {
  const DType dtype = dtype_beside(scene, x);
  scene.step(ops::full_like, {x.name, fill_value(scene.rng, dtype), unless_same(dtype, x),
                              format_for(scene, x.rank())});
}

Operand generator_for(Rng& rng) { return rng.one_in(2) ? Operand(Generator::Mt19937) : Operand(); }

template <const Op& Draw>
void call_continuous(Scene& scene, const Subject& x) {
  DType dtype = dtype_beside(scene, x);
  if (spec::kind_of(dtype) < spec::Kind::Floating) dtype = scene.rng.pick(kInexactDTypes);
  scene.step(Draw, {x.name, scene.rng.below(1000), generator_for(scene.rng), unless_same(dtype, x),
                    format_for(scene, x.rank())});
}

void call_randint_like(Scene& scene, const Subject& x) {
  Rng& rng = scene.rng;
  const DType dtype = spec::real_dtype(dtype_beside(scene, x));
  const int64_t low = dtype <= DType::UInt8 ? 0 : rng.between(-20, 20);
  const int64_t high = low + (dtype == DType::Bool ? 2 : rng.between(1, 100));
  scene.step(ops::randint_like, {x.name, low, high, rng.below(1000), generator_for(rng),
                                 unless_same(dtype, x), format_for(scene, x.rank())});
}

constexpr auto kRoles = std::to_array<Role>({
    {&ops::is_contiguous, "self", Access::Layout, call_is_contiguous},
    {&ops::is_non_overlapping_and_dense, "self", Access::Layout, call_is_dense},
    {&ops::contiguous, "self", Access::Reads, call_copy<ops::contiguous>},
    {&ops::clone, "self", Access::Reads, call_copy<ops::clone>},
    {&ops::to, "self", Access::Reads, call_to},
    {&ops::narrow_copy, "self", Access::Reads, call_narrow_copy},
    {&ops::narrow_copy, "out", Access::Writes, call_narrow_copy_out},
    {&ops::flip, "self", Access::Reads, call_flip},
    {&ops::cat, "self", Access::Reads, call_cat},
    {&ops::neg, "self", Access::Reads, call_neg},
    {&ops::neg, "out", Access::Writes, call_neg_out},
    {&ops::add, "self", Access::Reads, call_add},
    {&ops::add, "out", Access::Writes, call_add_out},
    {&ops::copy_, "self", Access::Writes, call_copy_to},
    {&ops::copy_, "src", Access::Reads, call_copy_from},
    {&ops::fill_, "self", Access::Writes, call_fill},
    {&ops::resize_, "self", Access::Layout, call_resize},
    {&ops::resize_as_, "self", Access::Layout, call_resize_as},
    {&ops::resize_as_, "template", Access::Layout, call_resize_as_template},
    {&ops::empty_like, "self", Access::Layout, call_like<ops::empty_like>},
    {&ops::zeros_like, "self", Access::Layout, call_like<ops::zeros_like>},
    {&ops::ones_like, "self", Access::Layout, call_like<ops::ones_like>},
    {&ops::full_like, "self", Access::Layout, call_full_like},
    {&ops::rand_like, "self", Access::Layout, call_continuous<ops::rand_like>},
    {&ops::randn_like, "self", Access::Layout, call_continuous<ops::randn_like>},
    {&ops::randint_like, "self", Access::Layout, call_randint_like},
});

}  // namespace

std::string Role::kind(std::string_view family) const {
  return parameter == "self" ? std::string(family) : fmt::format("{}/{}", family, parameter);
}

std::span<const Role> all_roles() { return kRoles; }

const Role& role_of(const Op& op, std::string_view parameter) {
  return *std::ranges::find_if(
      kRoles, [&](const Role& role) { return role.op == &op && role.parameter == parameter; });
}

}  // namespace stridewise::conformance::copies
