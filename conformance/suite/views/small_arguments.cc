#include <algorithm>
#include <stdexcept>

#include "conformance/suite/layouts.h"
#include "conformance/suite/views/arguments.h"
#include "spec/ops.h"

namespace stridewise::conformance::views {
namespace {

// The values that one parameter takes.
using Choices = std::vector<Operand>;

Choices numbers(int64_t low, int64_t high) {
  Choices choices;
  for (int64_t number = low; number <= high; ++number) choices.emplace_back(number);
  return choices;
}

Choices or_omitted(Choices choices) {
  choices.emplace_back();
  return choices;
}

// Every list of up to `longest` numbers from [low, high].
Choices lists(int64_t longest, int64_t low, int64_t high) {
  Choices choices;
  for (int64_t length = 0; length <= longest; ++length) {
    for (Dims& list : all_tuples(length, low, high)) choices.emplace_back(std::move(list));
  }
  return choices;
}

// For an op that needs nothing better than its parameters' types and names.
Choices by_type(const Param& param, const Choices& dims) {
  const bool is_dim =
      param.name.find("dim") != std::string_view::npos || param.name.starts_with("axis");
  Choices choices;
  if (param.type == ParamType::Int || param.type == ParamType::IntOrInts) {
    choices = is_dim ? dims : numbers(-4, 4);
  }
  if (param.type == ParamType::Ints || param.type == ParamType::IntOrInts) {
    std::ranges::copy(lists(2, -2, 3), std::back_inserter(choices));
  }
  if (param.type == ParamType::Bool) choices = {false, true};
  if (param.type == ParamType::DType) choices.assign(kDTypes.begin(), kDTypes.end());
  if (choices.empty()) throw std::logic_error(std::string(param.name) + " has no small values");
  return param.required() ? choices : or_omitted(choices);
}

void add_product(std::vector<Operands>& all, std::span<const Choices> parameters,
                 const Operands& chosen) {
  if (parameters.empty()) return all.push_back(chosen);
  Operands longer = chosen;
  longer.emplace_back();
  for (const Operand& choice : parameters.front()) {
    longer.back() = choice;
    add_product(all, parameters.subspan(1), longer);
  }
}

}  // namespace

std::vector<Dims> small_shapes(int64_t count) {
  std::vector<Dims> shapes;
  Dims sizes;
  for (int64_t size = 0; size <= (count == 0 ? 3 : count); ++size) {
    if (count == 0 || (size > 0 && count % size == 0)) sizes.push_back(size);
  }
  for (int64_t rank = 0; rank <= 3; ++rank) {
    for (Dims& shape : all_tuples(rank, 0, std::ssize(sizes) - 1)) {
      for (int64_t& size : shape) size = sizes[size];
      if (numel(shape) == count) shapes.push_back(std::move(shape));
    }
  }
  return shapes;
}

std::vector<Operands> small_arguments(const Op& op, const Dims& sizes) {
  std::vector<Operands> all;
  const auto add = [&](const Op& wanted, const auto& parameters) {
    if (&wanted == &op) add_product(all, parameters(), {});
  };
  using Parameters = std::vector<Choices>;
  const int64_t rank = std::ssize(sizes);
  const int64_t count = std::max<int64_t>(rank, 1);
  const Choices dims = numbers(-count - 1, count);

  for (const Op* each : {&ops::view, &ops::reshape}) {
    add(*each, [&] {
      Choices shapes = lists(2, -2, 3);
      for (Dims& shape : small_shapes(numel(sizes))) shapes.emplace_back(std::move(shape));
      return Parameters{shapes};
    });
  }
  add(ops::unsqueeze, [&] { return Parameters{numbers(-rank - 2, rank + 1)}; });
  add(ops::expand, [&] { return Parameters{lists(3, -1, 3)}; });
  add(ops::permute, [&] { return Parameters{lists(count, -count - 1, count)}; });
  add(ops::movedim, [&] { return Parameters{dims, dims}; });
  add(ops::movedim, [&] { return Parameters(2, lists(2, -1, count - 1)); });
  add(ops::diagonal, [&] { return Parameters{numbers(-4, 4), dims, dims}; });
  add(ops::chunk, [&] { return Parameters{numbers(-1, 4), dims}; });
  for (int64_t length = 0; length <= 2; ++length) {
    add(ops::as_strided, [&] {
      const std::vector<Dims> shapes = all_tuples(length, 0, 3);
      const std::vector<Dims> strides = all_tuples(length, 0, 2);
      return Parameters{Choices(shapes.begin(), shapes.end()),
                        Choices(strides.begin(), strides.end()), or_omitted(numbers(1, 1))};
    });
  }
  for (const Operand& dim : dims) {
    const int64_t index = std::get<int64_t>(dim);
    const int64_t size = index >= -rank && index < rank ? sizes[(index + rank) % rank] : 0;
    const Choices indices = numbers(-size - 1, size + 1);
    const Choices lengths = numbers(-1, size + 1);
    add(ops::unflatten,
        [&] { return Parameters{{dim}, lists(2, -1, std::max<int64_t>(size, 2))}; });
    add(ops::narrow, [&] { return Parameters{{dim}, indices, lengths}; });
    add(ops::select, [&] { return Parameters{{dim}, indices}; });
    add(ops::slice,
        [&] { return Parameters{{dim}, or_omitted(indices), or_omitted(indices), numbers(0, 3)}; });
    add(ops::unfold, [&] { return Parameters{{dim}, lengths, numbers(0, 3)}; });
    add(ops::split, [&] { return Parameters{lengths, {dim}}; });
    add(ops::split, [&] { return Parameters{lists(2, -1, size), {dim}}; });
  }
  if (all.empty()) {
    Parameters parameters;
    for (const Param& param : std::span(op.params).subspan(1))
      parameters.push_back(by_type(param, dims));
    add_product(all, parameters, {});
  }
  return all;
}

}  // namespace stridewise::conformance::views
