#include "python/binding/tensor_object.h"

#include <nanobind/stl/optional.h>

#include "python/binding/constants.h"
#include "python/binding/engine.h"
#include "spec/rules/common.h"

namespace stridewise::python {
namespace {

using namespace nb::literals;

template <class Make>
nb::object tuple_of(int64_t count, const Make& item_at) {
  nb::object tuple = checked(PyTuple_New(count));
  for (int64_t i = 0; i < count; ++i) PyTuple_SET_ITEM(tuple.ptr(), i, item_at(i).release().ptr());
  return tuple;
}

// Calls `visitor` with whichever kind of tensor `self` holds.
template <class Visitor>
decltype(auto) visit(const TensorObject& self, const Visitor& visitor) {
  if (const auto* strided = std::get_if<StridedNested>(&self.value)) return visitor(*strided);
  if (const auto* jagged = std::get_if<Jagged>(&self.value)) return visitor(*jagged);
  return visitor(std::get<Tensor>(self.value));
}

const Tensor& values_of(const Jagged& tensor) { return tensor.values; }
const auto& values_of(const auto& tensor) { return tensor; }

DType dtype_of(const TensorObject& self) {
  return visit(self, [](const auto& tensor) { return values_of(tensor).dtype; });
}

// Nothing for a dimension that is ragged.
std::optional<int64_t> size_of(const Tensor& tensor, int64_t dim) { return tensor.sizes()[dim]; }

std::optional<int64_t> size_of(const Jagged& tensor, int64_t dim) {
  if (dim == tensor.ragged_dim) return std::nullopt;
  return dim == 0 ? tensor.batch() : tensor.values.sizes()[dim - 1];
}

std::optional<int64_t> size_of(const StridedNested& tensor, int64_t dim) {
  if (dim == 0 || tensor.batch() == 0) return tensor.batch();
  const int64_t first = tensor.components->size(0, dim - 1);
  for (int64_t i = 1; i < tensor.batch(); ++i) {
    if (tensor.components->size(i, dim - 1) != first) return std::nullopt;
  }
  return first;
}

std::optional<int64_t> size_if_regular(const TensorObject& self, int64_t dim) {
  return visit(self, [dim](const auto& tensor) { return size_of(tensor, dim); });
}

nb::object shape(const TensorObject& self) {
  return tuple_of(rank_of(self), [&](int64_t dim) { return nb::cast(size_if_regular(self, dim)); });
}

int64_t existing_dim(const TensorObject& self, int64_t dim) {
  if (rank_of(self) == 0) {
    fail(ErrorType::IndexError, "Dimension specified as {} but tensor has no dimensions", dim);
  }
  return spec::wrap_dim(dim, rank_of(self));
}

nb::object size(const TensorObject& self, std::optional<int64_t> dim) {
  if (!dim) return shape(self);
  const std::optional<int64_t> size = size_if_regular(self, existing_dim(self, *dim));
  if (!size) fail(ErrorType::RuntimeError, "dimension {} is ragged, so it has no one size", *dim);
  return nb::int_(*size);
}

nb::object stride(const TensorObject& self, std::optional<int64_t> dim) {
  const Dims& strides = dense(self, "stride()").layout.strides;
  if (dim) return nb::int_(strides[existing_dim(self, *dim)]);
  return tuple_of(std::ssize(strides), [&](int64_t i) { return nb::int_(strides[i]); });
}

int64_t count_elements(const Tensor& tensor) { return tensor.numel(); }

int64_t count_elements(const auto& nested) {
  int64_t count = 0;
  for (int64_t i = 0; i < nested.batch(); ++i) {
    count = wrapping_add(count, nested.component(i).numel());
  }
  return count;
}

const Rows& rows_of(const TensorObject& self) {
  const auto* jagged = std::get_if<Jagged>(&self.value);
  if (jagged == nullptr) {
    fail(ErrorType::RuntimeError, "only a jagged tensor has offsets and lengths");
  }
  return *jagged->rows;
}

// A copy, since a write to the original would put checked rows out of bounds.
nb::object int64_tensor(const std::vector<int64_t>& numbers) {
  Tensor tensor = optimized::allocate(device(), DType::Int64, row_major({std::ssize(numbers)}));
  if (!numbers.empty()) tensor.storage->upload(0, std::as_bytes(std::span(numbers)));
  return to_python(std::move(tensor));
}

nb::object whole_storage(const TensorObject& self) {
  const StoragePtr storage =
      visit(self, [](const auto& tensor) { return values_of(tensor).storage; });
  const DType dtype = dtype_of(self);
  return to_python(Tensor{dtype, row_major({storage->size() / element_size(dtype)}), storage});
}

nb::object values(const TensorObject& self) {
  if (const auto* jagged = std::get_if<Jagged>(&self.value)) return to_python(jagged->values);
  if (std::holds_alternative<Tensor>(self.value)) {
    fail(ErrorType::RuntimeError, "only a nested tensor has values()");
  }
  return whole_storage(self);
}

nb::object number_at(const Tensor& tensor, int64_t address) {
  const int64_t width = element_size(tensor.dtype);
  Element element;
  tensor.storage->download(address * width, std::span(element.bytes).first(width));
  const auto to_number = []<class T>(T number) {
    if constexpr (kIsComplex<T>) {
      return checked(PyComplex_FromDoubles(number.re, number.im));
    } else {
      return nb::cast(number);
    }
  };
  return std::visit(to_number, to_scalar(element, tensor.dtype));
}

template <class Make>
nb::object list_of(int64_t count, const Make& item_at) {
  nb::object list = checked(PyList_New(count));
  for (int64_t i = 0; i < count; ++i) PyList_SET_ITEM(list.ptr(), i, item_at(i).release().ptr());
  return list;
}

nb::object list_from(const Tensor& tensor, int64_t dim, int64_t address) {
  if (dim == tensor.rank()) return number_at(tensor, address);
  return list_of(tensor.sizes()[dim], [&](int64_t i) {
    const int64_t step = wrapping_mul(i, tensor.layout.strides[dim]);
    return list_from(tensor, dim + 1, wrapping_add(address, step));
  });
}

// By value: making lists can run the garbage collector, and so let another thread resize `self`.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
nb::object to_list(Tensor tensor) { return list_from(tensor, 0, tensor.layout.offset); }

nb::object to_list(const auto& nested) {
  return list_of(nested.batch(), [&](int64_t i) { return to_list(nested.component(i)); });
}

nb::object item(const TensorObject& self) {
  const Tensor& tensor = dense(self, "item()");
  if (tensor.numel() != 1) {
    fail(ErrorType::RuntimeError, "a Tensor with {} elements cannot be converted to Scalar",
         tensor.numel());
  }
  return number_at(tensor, tensor.layout.offset);
}

}  // namespace

nb::object to_python(Value&& value) {
  if (const auto* answer = std::get_if<bool>(&value)) return nb::bool_(*answer);
  if (auto* list = std::get_if<TensorList>(&value)) {
    return tuple_of(std::ssize(*list),
                    [&](int64_t i) { return new_tensor_object(std::move((*list)[i])); });
  }
  return new_tensor_object(std::move(value));
}

int64_t rank_of(const TensorObject& self) {
  return visit(self, [](const auto& tensor) { return tensor.rank(); });
}

const Tensor& dense(const TensorObject& self, std::string_view property) {
  const auto* tensor = std::get_if<Tensor>(&self.value);
  if (tensor == nullptr) {
    fail(ErrorType::RuntimeError,
         "{} needs a dense tensor: use values(), unbind() or to_padded_tensor() on a nested one",
         property);
  }
  return *tensor;
}

TensorClass add_tensor_class(nb::module_& module) {
  using Self = const TensorObject&;
  TensorClass type(module);
  type.def_prop_ro("dtype", [](Self self) { return constant(dtype_of(self)); })
      .def_prop_ro("shape", shape, "The sizes, with None for a ragged dimension.")
      .def_prop_ro("ndim", rank_of)
      .def_prop_ro("is_nested",
                   [](Self self) { return !std::holds_alternative<Tensor>(self.value); })
      .def_prop_ro("layout",
                   [](Self self) {
                     const bool jagged = std::holds_alternative<Jagged>(self.value);
                     return constant(jagged ? NestedLayout::Jagged : NestedLayout::Strided);
                   })
      .def("dim", rank_of)
      .def("size", size, "dim"_a = nb::none())
      .def("stride", stride, "dim"_a = nb::none())
      .def("storage_offset",
           [](Self self) { return dense(self, "storage_offset()").layout.offset; })
      .def("numel",
           [](Self self) {
             return visit(self, [](const auto& tensor) { return count_elements(tensor); });
           })
      .def("element_size", [](Self self) { return element_size(dtype_of(self)); })
      .def("data_ptr",
           [](Self self) {
             return reinterpret_cast<std::uintptr_t>(first_element(dense(self, "data_ptr()")));
           })
      .def("storage", whole_storage, "The whole storage, as a view of one dimension.")
      .def(
          "storage_id",
          [](Self self) { return reinterpret_cast<std::uintptr_t>(storage_of(self.value)); },
          "Equal for two living tensors exactly if they are on one storage, even an empty one.")
      .def("values", values, "The dense tensor that holds the components of a nested one.")
      .def(
          "offsets", [](Self self) { return int64_tensor(rows_of(self).offsets); },
          "A copy of where each component of a jagged tensor starts, and where the last one ends.")
      .def(
          "lengths",
          [](Self self) {
            const Rows& rows = rows_of(self);
            return rows.lengths ? int64_tensor(*rows.lengths) : nb::none();
          },
          "A copy of the lengths of a jagged tensor that may have holes, or None.")
      .def("item", item)
      .def("tolist", [](Self self) {
        return visit(self, [](const auto& tensor) { return to_list(tensor); });
      });
  return type;
}

}  // namespace stridewise::python
