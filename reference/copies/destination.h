// The tensor that an op writes to: making it, resizing it, and what it overlaps.
#pragma once

#include <functional>

#include "reference/elements.h"

namespace stridewise::reference {

// An unwritten result. Throws `Unsupported` if it is so long that memory might run out.
Tensor new_tensor(DType dtype, Layout layout);

// Throws `Unsupported` if `layout` needs the storage of `tensor` to grow that long.
void check_growth(const Tensor& tensor, const Layout& layout);
// `tensor` in `layout`, with its storage grown if that is too short.
Tensor relaid(const Tensor& tensor, const Layout& layout);

// What a write reads from one tensor: an address for each element that it writes.
struct Source {
  const Tensor* tensor;
  std::vector<int64_t> addresses;
};

// `tensor`, repeated to `sizes`.
Source broadcast(const Tensor& tensor, const Dims& sizes);

// Refuses the overlaps that must raise.
void check_overlap(const Tensor& destination, std::initializer_list<const Tensor*> sources);

// Writes `data` in row-major order, but as open wherever an overlap leaves it so.
void write_from(const Tensor& destination, std::vector<Datum> data,
                const std::vector<Source>& sources);

// Where an op that takes `out` writes its result.
class Output {
 public:
  // `layout` gives that of a new result, and is called only if there is no `out` of `sizes`.
  Output(const Tensor* out, DType dtype, const Dims& sizes, const std::function<Layout()>& layout);

  // Writes elements of the result's dtype, and returns the tensor.
  Tensor write(std::vector<Datum> data, const std::vector<Source>& sources) &&;

 private:
  Tensor tensor_;
  DType dtype_;
  bool given_;
  bool resized_ = false;
};

}  // namespace stridewise::reference
