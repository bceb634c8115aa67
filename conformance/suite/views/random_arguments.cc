#include <algorithm>
#include <stdexcept>

#include "conformance/suite/layouts.h"
#include "conformance/suite/views/arguments.h"
#include "spec/ops.h"

namespace stridewise::conformance::views {
namespace {

// From [0, most]. In a vast range, near one of its ends.
int64_t up_to(Rng& rng, int64_t most) {
  if (most <= 1000) return rng.between(0, std::max<int64_t>(most, 0));
  const int64_t distance = rng.below(4);
  return rng.one_in(2) ? distance : most - distance;
}

// `index`, now and then counted from the end.
int64_t either_sign(Rng& rng, int64_t index, int64_t count) {
  return index < count && rng.one_in(3) ? index - count : index;
}

Operand or_omitted(Rng& rng, int64_t number, int64_t fallback) {
  return number == fallback && rng.one_in(2) ? Operand() : Operand(number);
}

Dims prime_factors(const Dims& sizes) {
  Dims factors;
  for (int64_t size : sizes) {
    for (const int64_t prime : {2, 3, 5, 7}) {
      for (; size > 1 && size % prime == 0; size /= prime) factors.push_back(prime);
    }
    if (size != 1) factors.push_back(size);
  }
  return factors;
}

// Another shape with as many elements. Most split and merge the old sizes in their order.
Dims regrouped(Rng& rng, const Dims& sizes, int64_t least_rank) {
  Dims factors = prime_factors(sizes);
  if (numel(sizes) == 0 && rng.one_in(2)) factors.push_back(rng.between(0, 3));
  if (rng.one_in(4)) rng.shuffle(factors);
  Dims shape;
  for (const int64_t factor : factors) {
    if (!shape.empty() && rng.one_in(2) && checked_numel({shape.back(), factor})) {
      shape.back() *= factor;
    } else {
      shape.push_back(factor);
    }
  }
  while (std::ssize(shape) < least_rank || rng.one_in(3)) {
    shape.insert(shape.begin() + rng.between(0, std::ssize(shape)), 1);
  }
  if (rng.one_in(12)) shape = sizes;
  if (!shape.empty() && rng.one_in(4)) {
    const auto zero = std::ranges::find(shape, 0);
    (zero == shape.end() ? shape[rng.below(std::ssize(shape))] : *zero) = -1;
  }
  return shape;
}

// A dimension as an argument, and its size.
struct Dim {
  int64_t index;
  int64_t argument;
  int64_t size;
};

// Each function gives the arguments of the op of its name.
class Draw {
 public:
  Draw(Rng& rng, const Tensor& self) : rng_(rng), self_(self), rank_(self.rank()) {}

  Operands alias() { return {}; }
  Operands view() { return {regrouped(rng_, self_.sizes(), rank_ > 8 ? up_to(rng_, 64) : 0)}; }
  Operands flatten() {
    Dim first = any_dim();
    Dim last = any_dim();
    if (first.index > last.index) std::swap(first, last);
    return {or_omitted(rng_, first.argument, 0), or_omitted(rng_, last.argument, -1)};
  }
  Operands unflatten() {
    const Dim dim = any_dim();
    return {dim.argument, regrouped(rng_, Dims(1, dim.size), 1)};
  }
  Operands squeeze() {
    if (rng_.one_in(4)) return {};
    const Dim dim = any_dim();
    return {dim.size == 1 ? dim.argument : any_dim().argument};
  }
  Operands unsqueeze() { return {either_sign(rng_, up_to(rng_, rank_), rank_ + 1)}; }
  Operands expand() {
    Dims sizes = self_.sizes();
    for (int64_t& size : sizes) {
      if (size == 1 && rng_.below(rank_) < 3) size = rng_.pick({0, 1, 2, 2, 3, 3});
      if (rng_.one_in(std::max<int64_t>(rank_, 5))) size = -1;
    }
    for (int added = rng_.pick({0, 0, 1, 1, 2}); added > 0; --added) {
      sizes.insert(sizes.begin(), rng_.pick({0, 1, 1, 1, 2, 2, 2, 3}));
    }
    return {sizes};
  }
  Operands view_dtype() {
    const DType dtype = rng_.pick(kDTypes);
    const bool wider = element_size(dtype) > element_size(self_.dtype);
    return {wider && rng_.one_in(2) ? rng_.pick(kDTypes) : dtype};
  }
  Operands transpose() { return {any_dim().argument, any_dim().argument}; }
  Operands permute() { return {some_dims(rank_)}; }
  Operands movedim() {
    if (rng_.one_in(3)) return transpose();
    const int64_t count = up_to(rng_, rank_);
    return {some_dims(count), some_dims(count)};
  }
  Operands narrow() {
    const Dim dim = any_dim();
    const int64_t start = up_to(rng_, rng_.one_in(6) ? dim.size : dim.size - 1);
    return {dim.argument, either_sign(rng_, start, dim.size), rarely_zero(dim.size - start)};
  }
  Operands select() {
    const Dim dim = any_dim();
    return {dim.argument, either_sign(rng_, up_to(rng_, dim.size - 1), dim.size)};
  }
  Operands slice() {
    const Dim dim = any_dim();
    const int64_t start = up_to(rng_, dim.size - 1);
    const int64_t end = rng_.one_in(8) ? up_to(rng_, start) : start + rarely_zero(dim.size - start);
    return {or_omitted(rng_, dim.argument, 0), bound(start, dim.size), bound(end, dim.size),
            or_omitted(rng_, rng_.pick({1, 1, 1, 2, 2, 3, 5}), 1)};
  }
  Operands diagonal() {
    const Dim rows = any_dim();
    Dim columns = any_dim();
    while (rank_ > 1 && columns.index == rows.index) columns = any_dim();
    const int64_t spare = rng_.one_in(5) ? 0 : 1;
    const int64_t offset =
        rng_.one_in(2) ? up_to(rng_, columns.size - spare) : -up_to(rng_, rows.size - spare);
    return {or_omitted(rng_, offset, 0), or_omitted(rng_, rows.argument, 0),
            or_omitted(rng_, columns.argument, 1)};
  }
  Operands unfold() {
    const Dim dim = any_dim();
    return {dim.argument, rarely_zero(dim.size), rng_.pick<int64_t>({1, 1, 2, 2, 3, 5})};
  }
  Operands as_strided() {
    const int64_t storage = self_.storage->size() / element_size(self_.dtype);
    const bool inherits = rng_.one_in(3);
    const int64_t offset = inherits ? self_.layout.offset : up_to(rng_, storage - 1);
    Dims sizes = random_sizes(rng_, rank_ > 4 ? rank_ : rng_.below(4), 3);
    Dims strides;
    int64_t room = storage - 1 - offset;
    for (int64_t& size : sizes) {
      if (rank_ > 4 && rng_.below(rank_) >= 3) size = 1;
      const bool idle = size <= 1 || room < 0;
      strides.push_back(idle ? rng_.below(9) : up_to(rng_, room / (size - 1)));
      if (!idle) room -= (size - 1) * strides.back();
    }
    return {sizes, strides, inherits ? Operand() : Operand(offset)};
  }
  Operands unbind() { return {or_omitted(rng_, any_dim().argument, 0)}; }
  Operands split() {
    const Dim dim = any_dim();
    const Operand argument = or_omitted(rng_, dim.argument, 0);
    if (rng_.one_in(2)) return {std::max<int64_t>(up_to(rng_, dim.size), 1), argument};
    Dims lengths;
    int64_t left = dim.size;
    for (int64_t cuts = rng_.below(4); cuts > 0; --cuts) {
      left -= lengths.emplace_back(up_to(rng_, left));
    }
    lengths.push_back(left);
    return {lengths, argument};
  }
  Operands chunk() { return {rng_.between(1, 5), or_omitted(rng_, any_dim().argument, 0)}; }

 private:
  Dim any_dim() {
    if (rank_ == 0) return {0, -rng_.below(2), 1};
    int64_t index = rng_.below(rank_);
    // At a high rank nearly every size is 1.
    for (int64_t tries = rank_ / 8; tries > 0 && self_.sizes()[index] == 1; --tries) {
      index = rng_.below(rank_);
    }
    return {index, either_sign(rng_, index, rank_), self_.sizes()[index]};
  }
  Dims some_dims(int64_t count) {
    Dims dims = random_order(rng_, rank_);
    dims.resize(count);
    for (int64_t& dim : dims) dim = either_sign(rng_, dim, rank_);
    return dims;
  }
  int64_t rarely_zero(int64_t most) {
    return most == 0 || rng_.one_in(8) ? 0 : 1 + up_to(rng_, most - 1);
  }
  // At an end of the dimension, a bound of a slice may be left out or lie beyond it.
  Operand bound(int64_t index, int64_t size) {
    if ((index == 0 || index == size) && rng_.one_in(2)) {
      if (rng_.one_in(2)) return {};
      const int64_t beyond = wrapping_add(size, rng_.between(1, 3));
      return index == 0 ? wrapping_mul(beyond, -1) : beyond;
    }
    return either_sign(rng_, index, size);
  }

  Rng& rng_;
  const Tensor& self_;
  int64_t rank_;
};

using DrawFor = std::pair<const Op*, Operands (Draw::*)()>;
constexpr auto kDraws = std::to_array<DrawFor>({
    {&ops::alias, &Draw::alias},           {&ops::view, &Draw::view},
    {&ops::reshape, &Draw::view},          {&ops::flatten, &Draw::flatten},
    {&ops::unflatten, &Draw::unflatten},   {&ops::squeeze, &Draw::squeeze},
    {&ops::unsqueeze, &Draw::unsqueeze},   {&ops::expand, &Draw::expand},
    {&ops::view_dtype, &Draw::view_dtype}, {&ops::transpose, &Draw::transpose},
    {&ops::permute, &Draw::permute},       {&ops::movedim, &Draw::movedim},
    {&ops::narrow, &Draw::narrow},         {&ops::select, &Draw::select},
    {&ops::slice, &Draw::slice},           {&ops::diagonal, &Draw::diagonal},
    {&ops::unfold, &Draw::unfold},         {&ops::as_strided, &Draw::as_strided},
    {&ops::unbind, &Draw::unbind},         {&ops::split, &Draw::split},
    {&ops::chunk, &Draw::chunk},
});

// One of the numbers in `operands`, if there are any.
int64_t* any_number(Rng& rng, Operands& operands) {
  std::vector<int64_t*> numbers;
  for (Operand& operand : operands) {
    if (auto* number = std::get_if<int64_t>(&operand)) numbers.push_back(number);
    if (auto* list = std::get_if<Dims>(&operand)) {
      for (int64_t& number : *list) numbers.push_back(&number);
    }
  }
  return numbers.empty() ? nullptr : rng.pick(numbers);
}

}  // namespace

std::span<const Op* const> tensor_ops() {
  static constexpr auto kOps = [] {
    std::array<const Op*, kDraws.size()> all{};
    std::ranges::transform(kDraws, all.begin(), &DrawFor::first);
    return all;
  }();
  return kOps;
}

Operands random_arguments(Rng& rng, const Op& op, const Tensor& self) {
  for (const auto& [each, draw] : kDraws) {
    if (each == &op) return (Draw(rng, self).*draw)();
  }
  throw std::logic_error(std::string(op.name) + " is not a view of a tensor");
}

void nudge(Rng& rng, Operands& operands) {
  if (operands.empty()) return;
  auto* list = std::get_if<Dims>(&operands[rng.below(std::ssize(operands))]);
  if (list != nullptr && rng.one_in(4)) {
    if (list->empty() || rng.one_in(2)) return list->push_back(rng.between(-1, 2));
    list->erase(list->begin() + rng.below(std::ssize(*list)));
  } else if (int64_t* number = any_number(rng, operands)) {
    *number = rng.one_in(3) ? rng.between(-2, 0) : *number + rng.pick({-4, -2, -1, 1, 1, 2, 4});
  }
}

void make_extreme(Rng& rng, Operands& operands) {
  constexpr int64_t kOne = 1;
  for (int count = rng.pick({1, 1, 2}); count > 0; --count) {
    int64_t* number = any_number(rng, operands);
    if (number == nullptr) return;
    // Cut to 32 bits, the sums are the valid number that was there.
    *number = rng.pick({wrapping_add(*number, kOne << 32), wrapping_add(*number, -(kOne << 32)),
                        wrapping_add(*number, INT64_MIN), (kOne << 31) - 1, kOne << 31,
                        -(kOne << 31), kOne << 61, kOne << 62, -(kOne << 62), INT64_MAX - 1,
                        INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN + 1});
  }
}

}  // namespace stridewise::conformance::views
