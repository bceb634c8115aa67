// The words that planted faults are written in: what a tensor is like, its parts, and ways to get
// its elements wrong. None touches memory outside a storage.
#pragma once

#include "fuzz/faults/call.h"

namespace stridewise::faults {

bool contiguous(const Tensor& tensor);
bool dense(const Tensor& tensor);
bool channels_last(const Tensor& tensor);  // Of rank 4, and not also contiguous.
bool broadcasts(const Tensor& tensor);
bool transposed(const Tensor& tensor);  // The last dimension but one has stride 1.
bool has_size(const Tensor& tensor, int64_t size);
int64_t width(const Tensor& tensor);  // Of an element, in bytes.
int64_t byte_offset(const Tensor& tensor);
int64_t last_address(const Tensor& tensor);

// With row-major strides, at the same offset.
Tensor as_row_major(const Tensor& tensor);
Tensor at_offset(const Tensor& tensor, int64_t offset);
// A negative `dim` counts from the end. The range may lie anywhere.
Tensor part(Tensor tensor, int64_t dim, int64_t start, int64_t length);
// What is left of a dimension after its whole blocks.
Tensor remainder(const Tensor& tensor, int64_t dim, int64_t block);
Tensor from(const Tensor& tensor, int64_t dim, int64_t start);
// As many elements as `tensor` has, in a row from its offset.
Tensor memory(const Tensor& tensor);
TensorList components_of(const Value& nested);

bool inside_storage(const Tensor& tensor);
// A fault that reads outside a storage meets an error, as on a GPU, in place of a crash.
void check_access(const Tensor& tensor);

// These drop a write that does not lie inside its storage.
void copy(const Tensor& to, const Tensor& source);
void fill(const Tensor& to, const Scalar& value);
// Makes a part of a new tensor look as if it was never written: fresh memory holds zeros.
void unwrite(const Tensor& part);

Tensor copy_of(const Tensor& tensor);
Tensor converted(const Tensor& tensor, DType dtype);
// Changes each element of a dense tensor.
void change_each(const Tensor& tensor, Scalar (*change)(const Scalar&));
// A number as it would be after passing through `dtype`.
Scalar through(const Scalar& value, DType dtype);

// Whether a valid call returned elements on a storage other than that of `self`.
bool copies(Call& call);
// The call's copy of `self` holds the elements of `source`.
void misread(Call& call, const Tensor& source);
// The call writes to `wrong` in place of its destination, and returns the destination.
void misdirect(Call& call, const Tensor& wrong);
// The call leaves this part of its destination as it was.
void skip(Call& call, const Tensor& part);
// Gives the new tensor other strides, and the same elements.
void restride(Call& call, const Dims& strides);
[[noreturn]] void refuse_valid_call();

}  // namespace stridewise::faults
