// Draws a storage in text, with the index of the element that each tensor keeps at each address.
#pragma once

#include <string>
#include <vector>

#include "spec/tensor.h"

namespace stridewise::conformance {

struct Labelled {
  std::string label;
  Tensor tensor;
};

// The dense parts of a value: itself, its components or its items.
std::vector<Labelled> dense_parts(const std::string& name, const Value& value);

// All of `tensors` are on one storage of the reference. Addresses count elements of the first one's
// dtype. A long storage is cut down to the first addresses in use.
std::vector<std::string> draw_storage(const std::vector<Labelled>& tensors);

}  // namespace stridewise::conformance
