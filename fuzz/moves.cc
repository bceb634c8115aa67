#include "fuzz/moves.h"

#include <algorithm>

#include "conformance/case_builder.h"
#include "spec/ops.h"

namespace stridewise::fuzz {
namespace {

int64_t off_the_edge(Rng& rng, const Subject& subject, int64_t number) {
  if (rng.one_in(4)) return draw_extreme(rng);
  if (rng.one_in(2)) return wrapping_add(number, rng.pick({-1, 1}));
  const int64_t edge =
      subject.sizes.empty() || rng.one_in(2) ? subject.rank() : rng.pick(subject.sizes);
  return rng.pick<int64_t>({0, -1, -2, edge, wrapping_add(edge, 1), -edge, -1 - edge});
}

void break_list(Rng& rng, const Subject& subject, Dims& list) {
  const int64_t way = list.empty() ? 0 : rng.below(7);
  const auto item = list.begin() + (list.empty() ? 0 : rng.below(std::ssize(list)));
  if (way == 0) {
    list.insert(item, rng.between(-1, 2));
  } else if (way == 1) {
    list.erase(item);
  } else if (way == 2) {
    *item = rng.pick(list);
  } else if (way == 3) {
    // Their product is 2^64 + 1, so that of the list stays the same if it wraps.
    list.insert(item, {274'177, 67'280'421'310'721});
  } else {
    *item = off_the_edge(rng, subject, *item);
  }
}

std::string any_dense_tensor(Draft& draft) {
  const std::string name = draft.rng().pick(draft.live());
  return std::holds_alternative<Tensor>(draft[name]) ? name : draft.live().front();
}

}  // namespace

Subject::Subject(std::string its_name, const Value& its_value)
    : name(std::move(its_name)), value(its_value) {
  const auto measure = [this]<class T>(const T& held) {
    if constexpr (std::is_same_v<T, Tensor>) {
      dtype = held.dtype;
      sizes = held.sizes();
    } else if constexpr (std::is_same_v<T, TensorList>) {
      kind = Kind::List;
      sizes = {std::ssize(held)};
    } else if constexpr (!std::is_same_v<T, bool>) {
      kind = Kind::Nested;
      sizes = longest = Dims(held.rank(), 0);
      sizes[0] = longest[0] = held.batch();
      for (int64_t i = 0; i < held.batch(); ++i) {
        const Tensor component = held.component(i);
        dtype = component.dtype;
        for (int64_t dim = 1; dim < held.rank(); ++dim) {
          const int64_t size = component.sizes()[dim - 1];
          sizes[dim] = i == 0 ? size : std::min(sizes[dim], size);
          longest[dim] = std::max(longest[dim], size);
        }
      }
    }
  };
  std::visit(measure, value);
}

std::string draw_partner(Draft& draft, const Subject& subject, DType dtype, const Dims& sizes,
                         Overlap overlap) {
  Rng& rng = draft.rng();
  for (const std::string& name : draft.live()) {
    const auto* tensor = std::get_if<Tensor>(&draft[name]);
    if (tensor != nullptr && tensor->dtype == dtype && tensor->sizes() == sizes && rng.one_in(4)) {
      return name;
    }
  }
  // An empty tensor may have sizes that no input could.
  double span = 1;
  for (const int64_t size : sizes) span *= static_cast<double>(std::max<int64_t>(size, 1));
  const bool empty = std::ranges::count(sizes, 0) > 0;
  if (span > static_cast<double>(empty ? INT32_MAX : 64 * draft.scale())) return subject.name;
  const auto& tensor = std::get<Tensor>(subject.value);
  if (dtype == subject.dtype && draft.claims().ops.contains("as_strided") && rng.one_in(4)) {
    Layout layout = sizes == subject.sizes && rng.one_in(2)
                        ? tensor.layout
                        : conformance::random_layout(rng, sizes, overlap);
    layout.offset = rng.below(4);
    if (storage_needed(layout) <= tensor.storage->size() / element_size(dtype) &&
        draft.add_step(conformance::make_step(
            ops::as_strided, {subject.name, layout.sizes, layout.strides, layout.offset})) &&
        draft.live().back() == draft.program().steps.back().name) {
      return draft.live().back();
    }
  }
  return draft.add_input(dtype, sizes, overlap);
}

std::string draw_out(Draft& draft, const Subject& subject, DType dtype, const Dims& sizes) {
  Rng& rng = draft.rng();
  if (rng.one_in(4)) {
    return draft.add_input(dtype, rng.one_in(2) ? Dims{0} : draw_sizes(rng, kSmallScale));
  }
  return draw_partner(draft, subject, dtype, sizes, Overlap::Never);
}

void break_one_operand(Draft& draft, const Subject& subject, Step& step) {
  Rng& rng = draft.rng();
  const auto count = std::ssize(step.operands);
  const int64_t first = step.op->params[0].name == "self" ? 1 : 0;
  if (first == count) return;
  const int64_t position = rng.between(first, count - 1);
  Operand& operand = step.operands[position];
  auto* list = std::get_if<Dims>(&operand);
  const auto* number = std::get_if<int64_t>(&operand);
  switch (step.op->params[position].type) {
    case ParamType::Int:
    case ParamType::IntOrInts:
      if (list == nullptr) operand = off_the_edge(rng, subject, number == nullptr ? 0 : *number);
      if (list == nullptr && step.op->params[position].name.starts_with("dim") && rng.one_in(2)) {
        operand = rng.pick(
            {subject.rank() + 1, subject.rank(), -subject.rank() - 1, -subject.rank() - 2});
      }
      [[fallthrough]];
    case ParamType::Ints:
      if (list != nullptr) break_list(rng, subject, *list);
      break;
    case ParamType::Tensor:
      operand = any_dense_tensor(draft);
      break;
    case ParamType::Tensors: {
      auto& names = std::get<std::vector<std::string>>(operand);
      names.resize(rng.one_in(6) ? 0 : names.size() + 1, any_dense_tensor(draft));
      break;
    }
    case ParamType::Scalar:
      operand = rng.one_in(3) ? Scalar(rng.pick({1e39, -1.0, 256.0, 65520.0, 0x1p63}))
                              : draw_scalar(rng, rng.pick(kDTypes));
      break;
    case ParamType::DType:
      operand = draw_dtype(draft);
      break;
    case ParamType::MemoryFormat:
      operand = rng.pick(enum_values<MemoryFormat>());
      break;
    case ParamType::NestedLayout:
      operand = rng.pick(enum_values<NestedLayout>());
      break;
    case ParamType::Bool:
    case ParamType::Generator:
    case ParamType::Preserve:
      break;
  }
}

}  // namespace stridewise::fuzz
