#include "spec/unpack.h"

#include "spec/rule.h"

namespace stridewise::detail {

const Tensor& dense(const Value& value) {
  const auto* tensor = std::get_if<Tensor>(&value);
  if (tensor == nullptr) throw Unsupported("this argument must be a dense tensor");
  return *tensor;
}

TensorList Unpack<TensorList>::from(const Argument& argument) {
  if (const auto* named = std::get_if<const Value*>(&argument)) {
    const auto* list = std::get_if<TensorList>(*named);
    if (list == nullptr) throw Unsupported("this argument must be a list of tensors");
    return *list;
  }
  const auto& values = std::get<std::vector<const Value*>>(argument);
  TensorList tensors;
  tensors.reserve(values.size());
  for (const Value* value : values) tensors.push_back(dense(*value));
  return tensors;
}

IntOrInts Unpack<IntOrInts>::from(const Argument& argument) {
  if (const auto* number = std::get_if<int64_t>(&argument)) return *number;
  return std::get<Dims>(argument);
}

}  // namespace stridewise::detail
