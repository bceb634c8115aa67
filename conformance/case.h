// A case: dense inputs, each on a storage of its own, and a program of steps over them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "spec/op.h"

namespace stridewise::conformance {

// What an input's storage holds.
struct Counting {  // Element i is (first + i) mod 127: for reading by eye.
  int64_t first = 1;
};
struct Scrambled {  // Finite values in which every byte varies: for exposing faults.
  std::uint64_t seed = 0;
};
struct Listed {
  std::vector<std::byte> bytes;
};
struct Sparse {  // By address. All else is unwritten, so the storage can be huge.
  std::map<int64_t, Element> elements;
};
using Data = std::variant<Counting, Scrambled, Listed, Sparse>;

struct Input {
  std::string name;
  DType dtype = DType::Float32;
  Layout layout;
  int64_t storage = 0;  // In elements.
  Data data;
};

// The whole storage of an input that is not sparse.
std::vector<std::byte> initial_bytes(const Input& input);

using Operand = ArgumentOf<std::string>;

struct Step {
  std::string name;  // Empty if the result has none.
  const Op* op = nullptr;
  std::vector<Operand> operands;  // One for each parameter; `std::monostate` if omitted.

  // The operand of that parameter, if the op has one and it was given as a `T`.
  template <class T>
  const T* get(std::string_view parameter) const {
    const auto position = op->find(parameter);
    return position ? std::get_if<T>(&operands[*position]) : nullptr;
  }
  // The names of the tensors that it takes.
  std::vector<std::string> uses() const;
};

struct Case {
  std::string id;
  std::vector<Input> inputs;
  std::vector<Step> steps;
  Preserve preserve = Preserve::Permutation;
  // If present, only the steps of these names are described.
  std::optional<std::vector<std::string>> observe;
};

// A hash of all but the id, the same on every platform.
std::uint64_t fingerprint(const Case& test);

}  // namespace stridewise::conformance
