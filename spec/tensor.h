// Dense and nested tensors. Each is a value: a host-side description and a handle to shared
// storage.
#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "spec/layout.h"
#include "spec/storage.h"

namespace stridewise {

struct Tensor {
  DType dtype = DType::Float32;
  Layout layout;
  StoragePtr storage;

  const Dims& sizes() const { return layout.sizes; }
  int64_t rank() const { return layout.rank(); }
  int64_t numel() const { return layout.numel(); }
  // A view of the same storage.
  Tensor with(Layout other) const { return {dtype, std::move(other), storage}; }
};

using TensorList = std::vector<Tensor>;

// The layouts of a batch of components of one rank, packed in one array.
class Components {
 public:
  explicit Components(int64_t rank) : rank_(rank) {}

  int64_t rank() const { return rank_; }
  int64_t batch() const { return static_cast<int64_t>(fields_.size()) / width(); }
  int64_t size(int64_t component, int64_t dim) const { return fields_[component * width() + dim]; }
  int64_t stride(int64_t component, int64_t dim) const { return size(component, rank_ + dim); }
  int64_t offset(int64_t component) const { return size(component, 2 * rank_); }

  Layout operator[](int64_t component) const;
  void reserve(int64_t batch) { fields_.reserve(batch * width()); }
  void push_back(const Layout& layout);

 private:
  int64_t width() const { return 2 * rank_ + 1; }

  int64_t rank_;
  std::vector<int64_t> fields_;
};

// The strided nested layout: each component has a layout of its own on one storage.
struct StridedNested {
  DType dtype = DType::Float32;
  std::shared_ptr<const Components> components;
  StoragePtr storage;

  int64_t batch() const { return components->batch(); }
  int64_t rank() const { return components->rank() + 1; }
  Tensor component(int64_t index) const { return {dtype, (*components)[index], storage}; }
};

// Where the components of a jagged tensor lie along its ragged dimension.
struct Rows {
  std::vector<int64_t> offsets;                 // One more than the batch.
  std::optional<std::vector<int64_t>> lengths;  // Only if there may be holes.

  int64_t batch() const { return static_cast<int64_t>(offsets.size()) - 1; }
  int64_t length(int64_t row) const {
    return lengths ? (*lengths)[row] : offsets[row + 1] - offsets[row];
  }
};

// The jagged nested layout: each component is a range of one dimension of `values`.
struct Jagged {
  Tensor values;
  std::shared_ptr<const Rows> rows;
  int64_t ragged_dim = 1;  // Counts the batch, so it is dimension `ragged_dim - 1` of `values`.

  int64_t batch() const { return rows->batch(); }
  int64_t rank() const { return values.rank() + 1; }
  Tensor component(int64_t index) const;
};

// What an op can return.
using Value = std::variant<Tensor, StridedNested, Jagged, TensorList, bool>;

// The storage of a dense or nested tensor; null for other values.
const Storage* storage_of(const Value& value);

}  // namespace stridewise
