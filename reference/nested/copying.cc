#include "spec/rules/nested/copying.h"

#include "reference/copies/clone.h"
#include "reference/copies/formats.h"
#include "reference/copies/like.h"
#include "reference/copies/writes.h"
#include "reference/elements.h"
#include "reference/nested/components.h"
#include "reference/nested/nested.h"
#include "spec/ops.h"
#include "spec/rules/copies/values.h"

namespace stridewise::reference::nested {
namespace {

using OptionalDType = std::optional<DType>;

bool is_contiguous_nested(const StridedNested& self, MemoryFormat /*format*/) {
  return is_packed(self);
}

bool is_contiguous_nested(const Jagged& self, MemoryFormat format) {
  return !self.rows->lengths &&
         (format == MemoryFormat::Preserve || is_contiguous(self.values.layout, format));
}

bool is_contiguous_strided(const StridedNested& self, MemoryFormat format) {
  cite(spec::kStridedContiguous);
  return is_contiguous_nested(self, format);
}

bool is_contiguous_jagged(const Jagged& self, MemoryFormat format) {
  cite(self.rows->lengths ? spec::kJaggedLengthsNotContiguous : spec::kJaggedContiguous);
  return is_contiguous_nested(self, format);
}

// Unwritten, in `preserve_format` or `contiguous_format`.
StridedNested allocate_like(const StridedNested& self, DType dtype, MemoryFormat format) {
  if (format == MemoryFormat::Contiguous) {
    return allocate_packed(dtype, self.rank() - 1, components_of(self));
  }
  const Layout whole = buffer_of(self).layout;
  enumerable_count(whole.sizes);
  cite(spec::kStridedPreserved);
  return {dtype, self.components, allocate(dtype, whole).storage};
}

StridedNested copy_strided(const StridedNested& self, DType dtype, MemoryFormat format) {
  StridedNested result = allocate_like(self, dtype, format);
  copy_components(components_of(result), components_of(self));
  cite_oddities(self);
  cite(spec::kNestedCopyComponents);
  return result;
}

// A new jagged tensor, from what a dense op made of the values of `self`.
Jagged on_new_values(const Jagged& self, Tensor values, const Rule& contents) {
  cite_oddities(self);
  cite(spec::kJaggedPreserved, "the values are {}", values.layout);
  cite(contents);
  return {std::move(values), self.rows, self.ragged_dim};
}

Jagged close_holes(const Jagged& self) {
  if (self.ragged_dim != 1) cite(spec::kNestedAnyLayout);
  Jagged result;
  if (self.batch() > 0) {
    result = concatenated(components_of(self), self.ragged_dim);
  } else {
    Dims sizes = self.values.sizes();
    sizes[self.ragged_dim - 1] = 0;
    result = cut_into(empty_like(self.values.with(row_major(sizes)), {}, MemoryFormat::Contiguous),
                      {}, self.ragged_dim);
  }
  cite_oddities(self);
  cite(spec::kJaggedHolesClosed);
  cite(spec::kNestedCopyComponents);
  return result;
}

StridedNested clone_nested(const StridedNested& self, MemoryFormat format, Preserve /*edition*/) {
  spec::check_strided_format(spec::kStridedCloneFormat, format);
  return copy_strided(self, self.dtype, is_packed(self) ? MemoryFormat::Preserve : format);
}

Jagged clone_nested(const Jagged& self, MemoryFormat format, Preserve edition) {
  if (self.rows->lengths && format == MemoryFormat::Contiguous) return close_holes(self);
  return on_new_values(self, clone(self.values, format, edition), spec::kNestedCopyComponents);
}

template <class Nested>
Nested contiguous_nested(const Nested& self, MemoryFormat format) {
  const bool already = is_contiguous_nested(self, format);
  cite(spec::kNestedContiguousCopies, "`self` is {}contiguous", already ? "" : "not ");
  if (already) {
    cite(spec::kNestedCopySelf);
    return self;
  }
  require(format != MemoryFormat::Preserve, spec::kNestedContiguousNotPreserve);
  return clone_nested(self, format, Preserve::Permutation);
}

bool to_is_self(DType from, OptionalDType dtype, MemoryFormat format, bool copy) {
  if (!spec::nested_to_is_self(from, dtype, format, copy)) return false;
  cite(spec::kNestedToSelf);
  cite(spec::kNestedCopySelf);
  return true;
}

StridedNested to_strided(const StridedNested& self, OptionalDType dtype, MemoryFormat format,
                         bool copy, Preserve /*edition*/) {
  if (to_is_self(self.dtype, dtype, format, copy)) return self;
  spec::check_strided_format(spec::kStridedLikeFormat, format);
  if (!is_packed(self)) cite(spec::kNestedAnyLayout);
  return copy_strided(self, dtype.value_or(self.dtype), format);
}

Jagged to_jagged(const Jagged& self, OptionalDType dtype, MemoryFormat format, bool copy,
                 Preserve edition) {
  if (to_is_self(self.values.dtype, dtype, format, copy)) return self;
  return on_new_values(self, to(self.values, dtype, format, true, edition),
                       spec::kNestedCopyComponents);
}

// Implements `op` for both layouts by `dense`, whose own arguments come before the dtype.
template <class... Leading, class Dense>
void implement_like(Backend& backend, const Op& op, Dense dense) {
  const auto cite_order = [&op] {
    if (op.find("generator")) cite(spec::kNestedLikeRandomOrder);
  };
  backend.implement(op, [=, &op](const StridedNested& self, Leading... leading, OptionalDType dtype,
                                 MemoryFormat format, Preserve edition) {
    if (&op == &ops::full_like || &op == &ops::rand_like || &op == &ops::randint_like) {
      cite(spec::kNestedLikeStridedFamily);
    }
    spec::check_strided_format(spec::kStridedLikeFormat, format);
    if (&op != &ops::empty_like && format == MemoryFormat::Preserve && !is_packed(self)) {
      cite(spec::kNestedAnyLayout);
    }
    cite_oddities(self);
    StridedNested result = allocate_like(self, dtype.value_or(self.dtype), format);
    result.storage =
        dense(buffer_of(result), leading..., std::nullopt, MemoryFormat::Contiguous, edition)
            .storage;
    cite(format == MemoryFormat::Preserve ? spec::kStridedPreserved : spec::kStridedPacked);
    cite(spec::kNestedLikeComponents);
    cite_order();
    return result;
  });
  backend.implement(op, [=](const Jagged& self, Leading... leading, OptionalDType dtype,
                            MemoryFormat format, Preserve edition) {
    Jagged result = on_new_values(self, dense(self.values, leading..., dtype, format, edition),
                                  spec::kNestedLikeComponents);
    cite_order();
    return result;
  });
}

template <class Nested>
Nested fill_components(const Nested& self, DType dtype, const Scalar& value) {
  cite_oddities(self);
  spec::check_fill_value(value, dtype);
  const TensorList components = components_of(self);
  // A step that is too large must fail before it writes anything.
  for (const Tensor& component : components) enumerable_count(component.sizes());
  for (const Tensor& component : components) fill_(component, value);
  cite(spec::kNestedFillComponents);
  return self;
}

StridedNested fill_strided(const StridedNested& self, const Scalar& value) {
  if (!is_packed(self)) cite(spec::kNestedAnyLayout);
  return fill_components(self, self.dtype, value);
}

Jagged fill_jagged(const Jagged& self, const Scalar& value) {
  return fill_components(self, self.values.dtype, value);
}

template <class Nested>
using Clone = Nested (*)(const Nested&, MemoryFormat, Preserve);

}  // namespace

Jagged contiguous_jagged(const Jagged& self, MemoryFormat format) {
  return contiguous_nested(self, format);
}

void implement_copying(Backend& backend) {
  backend.implement(ops::is_contiguous, is_contiguous_strided);
  backend.implement(ops::is_contiguous, is_contiguous_jagged);
  backend.implement(ops::contiguous, contiguous_nested<StridedNested>);
  backend.implement(ops::contiguous, contiguous_jagged);
  backend.implement(ops::clone, Clone<StridedNested>{clone_nested});
  backend.implement(ops::clone, Clone<Jagged>{clone_nested});
  backend.implement(ops::to, to_strided);
  backend.implement(ops::to, to_jagged);
  backend.implement(ops::fill_, fill_strided);
  backend.implement(ops::fill_, fill_jagged);

  implement_like<>(backend, ops::empty_like, empty_like);
  implement_like<>(backend, ops::zeros_like, zeros_like);
  implement_like<>(backend, ops::ones_like, ones_like);
  implement_like<Scalar>(backend, ops::full_like, full_like);
  implement_like<int64_t, Generator>(backend, ops::rand_like, rand_like);
  implement_like<int64_t, Generator>(backend, ops::randn_like, randn_like);
  implement_like<int64_t, int64_t, int64_t, Generator>(backend, ops::randint_like, randint_like);
}

}  // namespace stridewise::reference::nested
