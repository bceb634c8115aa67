#include "python/binding/dlpack.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include <algorithm>

#include "optimized/copies/clone.h"
#include "python/binding/engine.h"
#include "spec/rules/common.h"

namespace stridewise::python {
namespace {

using namespace nb::literals;
using Array = nb::ndarray<nb::ro>;
using Version = std::pair<int, int>;

// The deleter of a pointer to read-only storage. Every view copies the pointer, and so the mark.
struct ReadOnly {
  StoragePtr storage;
  void operator()(Storage* /*same*/) { storage.reset(); }
};

nb::dlpack::dtype to_dlpack(DType dtype) {
  using Code = nb::dlpack::dtype_code;
  Code code = Code::Int;
  if (is_floating(dtype)) code = dtype == DType::BFloat16 ? Code::Bfloat : Code::Float;
  if (is_complex(dtype)) code = Code::Complex;
  if (dtype == DType::UInt8) code = Code::UInt;
  if (dtype == DType::Bool) code = Code::Bool;
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * element_size(dtype)), 1};
}

DType dtype_of(const Array& array) {
  const auto* found = std::ranges::find(kDTypes, array.dtype(), to_dlpack);
  if (found == kDTypes.end()) {
    fail(ErrorType::TypeError, "the array's dtype (DLPack code {}, {} bits) is not one of: {}",
         array.dtype().code, array.dtype().bits,
         "bool, uint8, int8 to int64, float16 to float64, bfloat16, complex64, complex128");
  }
  return *found;
}

// Asked for here, since nanobind would swallow the producer's reason for refusing, and then take a
// conjugated PyTorch tensor by another route, unconjugated.
nb::object capsule_of(nb::handle source) {
  if (PyCapsule_CheckExact(source.ptr())) return nb::borrow(source);
  if (!has_dlpack(source)) {
    fail(ErrorType::TypeError, "expected an array with __dlpack__, not {}", class_name(source));
  }
  if (nb::hasattr(source, "is_neg") && nb::cast<bool>(source.attr("is_neg")())) {
    fail(ErrorType::ValueError, "the tensor is negated lazily: call resolve_neg() on it first");
  }
  try {
    return source.attr("__dlpack__")("max_version"_a = nb::make_tuple(1, 0));
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError)) throw;
    return source.attr("__dlpack__")();  // The protocol's way to reach a producer older than 1.0.
  }
}

// The offset is that of the first element from the lowest address.
Layout layout_of(const Array& array) {
  const auto rank = static_cast<int64_t>(array.ndim());
  if (rank > kMaxRank) {
    fail(ErrorType::ValueError, "the array has {} dimensions; the limit is {}", rank, kMaxRank);
  }
  Layout layout{Dims(array.shape_ptr(), array.shape_ptr() + rank),
                Dims(array.stride_ptr(), array.stride_ptr() + rank)};
  for (int64_t dim = 0; dim < rank; ++dim) {
    int64_t& stride = layout.strides[dim];
    if (stride >= 0) continue;
    if (layout.sizes[dim] == 1 || layout.empty()) {
      stride = 1;  // It addresses nothing.
    } else {
      layout.offset = wrapping_add(layout.offset, wrapping_mul(1 - layout.sizes[dim], stride));
    }
  }
  return layout;
}

int64_t bytes_spanned(const Layout& layout, DType dtype) {
  Layout forward{layout.sizes, layout.strides};
  for (int64_t& stride : forward.strides) stride = std::abs(stride);
  const std::optional<int64_t> length = storage_needed(forward);
  require(length.has_value(), spec::kStorageFits, layout.sizes);
  return spec::check_allocation({*length}, dtype);
}

nb::object import_array(nb::handle source, std::optional<bool> copy) {
  if (!copy.value_or(false)) {
    const TensorObject* ours = as_tensor(source);
    return to_python(ours != nullptr ? Value(ours->value) : from_dlpack(source));
  }
  const Tensor from = borrow_array(source);
  spec::check_allocation(from.sizes(), from.dtype);
  Tensor to = optimized::allocate(device(), from.dtype, row_major(from.sizes()));
  device().copy(to, from);
  return to_python(std::move(to));
}

template <class... Access>
nb::object export_as(const Tensor& tensor) {
  auto pin = std::make_unique<Pin>(tensor.storage);
  const nb::capsule owner(pin.get(), [](void* held) noexcept { delete static_cast<Pin*>(held); });
  std::ignore = pin.release();
  const std::vector<std::size_t> sizes(tensor.sizes().begin(), tensor.sizes().end());
  return nb::ndarray<nb::array_api, Access...>(first_element(tensor), sizes.size(), sizes.data(),
                                               owner, tensor.layout.strides.data(),
                                               to_dlpack(tensor.dtype), nb::device::cpu::value)
      .cast();
}

nb::object export_capsule(const TensorObject& self, nb::handle /*stream*/,
                          std::optional<Version> max_version, nb::handle dl_device,
                          std::optional<bool> copy) {
  Tensor tensor = dense(self, "DLPack");
  if (copy.value_or(false)) tensor = optimized::clone(device(), tensor, MemoryFormat::Preserve);
  const bool read_only = is_read_only(tensor);
  if (read_only && (!max_version || max_version->first < 1)) {
    throw nb::buffer_error("a read-only tensor can be exported only by DLPack 1.0 or later");
  }
  const nb::object array = read_only ? export_as<nb::ro>(tensor) : export_as<>(tensor);
  return array.attr("__dlpack__")("max_version"_a = max_version, "dl_device"_a = dl_device);
}

}  // namespace

bool has_dlpack(nb::handle object) { return nb::hasattr(object.type(), "__dlpack__"); }

Tensor borrow_array(nb::handle source) {
  const nb::object capsule = capsule_of(source);
  const auto array = std::make_shared<Array>();
  nb::ndarray<> writable;
  const bool read_only = !nb::try_cast(capsule, writable, false);
  if (!read_only) {
    *array = Array(writable);
  } else if (!nb::try_cast(capsule, *array, false)) {
    fail(ErrorType::ValueError, "not a DLPack capsule, or one that was already consumed");
  }
  if (array->device_type() != nb::device::cpu::value &&
      array->device_type() != nb::device::cuda_host::value) {
    fail(ErrorType::ValueError, "the array is not on the CPU (DLPack device type {})",
         array->device_type());
  }

  const DType dtype = dtype_of(*array);
  Layout layout = layout_of(*array);
  const int64_t bytes = bytes_spanned(layout, dtype);
  auto* first = static_cast<std::byte*>(const_cast<void*>(array->data()));
  const int64_t alignment = element_size(dtype) / (is_complex(dtype) ? 2 : 1);
  if (bytes > 0 && reinterpret_cast<std::uintptr_t>(first) % alignment != 0) {
    fail(ErrorType::ValueError, "the array is not aligned to {} bytes: copy it first", alignment);
  }
  StoragePtr storage = borrow(std::span(first - layout.offset * element_size(dtype), bytes), array);
  if (read_only) storage = StoragePtr(storage.get(), ReadOnly{storage});
  return {dtype, std::move(layout), std::move(storage)};
}

Tensor from_dlpack(nb::handle source) {
  Tensor tensor = borrow_array(source);
  if (tensor.layout.offset != 0) {
    fail(ErrorType::ValueError,
         "the array has negative strides {}, which no tensor has: use from_dlpack(x, copy=True)",
         tensor.layout.strides);
  }
  return tensor;
}

bool is_read_only(const Value& value) {
  const auto marked = [](const StoragePtr& storage) {
    return std::get_deleter<ReadOnly>(storage) != nullptr;
  };
  if (const auto* tensor = std::get_if<Tensor>(&value)) return marked(tensor->storage);
  if (const auto* jagged = std::get_if<Jagged>(&value)) return marked(jagged->values.storage);
  return marked(std::get<StridedNested>(value).storage);
}

void add_dlpack(nb::module_& module, TensorClass& type) {
  module.def("from_dlpack", import_array, "source"_a, nb::kw_only(), "copy"_a = nb::none(),
             "A tensor on the memory of a PyTorch tensor, a NumPy array or any other CPU array.\n\n"
             "With `copy=True` it is a contiguous copy, and `source` may have negative strides.");
  type.def("__dlpack__", export_capsule, nb::kw_only(), "stream"_a = nb::none(),
           "max_version"_a = nb::none(), "dl_device"_a = nb::none(), "copy"_a = nb::none())
      .def("__dlpack_device__",
           [](const TensorObject& /*self*/) { return nb::make_tuple(nb::device::cpu::value, 0); })
      .def_prop_ro(
          "is_read_only", [](const TensorObject& self) { return is_read_only(self.value); },
          "Whether the memory is that of a read-only array, so that writes are refused.");
}

}  // namespace stridewise::python
