// A small tensor library behind stridewise's `Backend`: memory, two views and a copy.
#pragma once

#include <algorithm>
#include <vector>

#include "spec/backend.h"
#include "spec/ops.h"

namespace my {

namespace sw = stridewise;

// On a device, these would be transfers.
struct Buffer final : sw::Storage {
  explicit Buffer(int64_t size) : bytes(size) {}

  int64_t size() const override { return std::ssize(bytes); }
  void upload(int64_t position, std::span<const std::byte> from) override {
    std::ranges::copy(from, bytes.begin() + position);
  }
  void download(int64_t position, std::span<std::byte> to) const override {
    std::copy_n(bytes.begin() + position, to.size(), to.begin());
  }
  void grow(int64_t size) override { bytes.resize(size); }

  std::vector<std::byte> bytes;
};

inline int64_t wrapped(int64_t index, int64_t count) {
  if (index < -count || index >= count)
    throw sw::Refusal(sw::ErrorType::IndexError, "out of range");
  return index < 0 ? index + count : index;
}

inline sw::Tensor transpose(const sw::Tensor& self, int64_t dim0, int64_t dim1) {
  sw::Layout layout = self.layout;
  dim0 = wrapped(dim0, self.rank());
  dim1 = wrapped(dim1, self.rank());
  std::swap(layout.sizes[dim0], layout.sizes[dim1]);
  std::swap(layout.strides[dim0], layout.strides[dim1]);
  return self.with(layout);
}

inline sw::Tensor select(const sw::Tensor& self, int64_t dim, int64_t index) {
  sw::Layout layout = self.layout;
  dim = wrapped(dim, self.rank());
  layout.offset += wrapped(index, layout.sizes[dim]) * layout.strides[dim];
  layout.sizes.erase(layout.sizes.begin() + dim);
  layout.strides.erase(layout.strides.begin() + dim);
  return self.with(layout);
}

inline void append_elements(const sw::Tensor& tensor, std::vector<std::byte>& bytes) {
  if (tensor.rank() > 0) {
    for (int64_t i = 0; i < tensor.sizes()[0]; ++i) append_elements(select(tensor, 0, i), bytes);
    return;
  }
  const int64_t width = sw::element_size(tensor.dtype);
  bytes.resize(bytes.size() + width);
  tensor.storage->download(tensor.layout.offset * width, std::span(bytes).last(width));
}

inline sw::Tensor clone(const sw::Tensor& self, sw::MemoryFormat format, sw::Preserve /*edition*/) {
  if (format != sw::MemoryFormat::Contiguous) throw sw::Unsupported("only contiguous_format");
  const auto buffer = std::make_shared<Buffer>(0);
  if (self.numel() > 0) append_elements(self, buffer->bytes);
  return {self.dtype, sw::row_major(self.sizes()), buffer};
}

class Backend final : public sw::Backend {
 public:
  // The universal profile leaves out PyTorch's conventions, such as the words of its errors.
  Backend() : sw::Backend({.name = "my-tensors", .profile = sw::Profile::Universal}) {
    implement(sw::ops::transpose, transpose);
    implement(sw::ops::select, select);
    implement(sw::ops::clone, clone);
  }

  sw::StoragePtr allocate(int64_t size) override { return std::make_shared<Buffer>(size); }
};

}  // namespace my
