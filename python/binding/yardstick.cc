#include "python/binding/yardstick.h"

#include <cstring>

#include "python/binding/dlpack.h"
#include "python/binding/engine.h"

namespace stridewise::python {
namespace {

std::span<std::byte> bytes_of(const TensorObject& object) {
  const Tensor& tensor = dense(object, "the yardstick");
  if (tensor.dtype != DType::UInt8 || tensor.rank() != 1 || tensor.layout.strides[0] != 1) {
    fail(ErrorType::ValueError, "the yardstick takes contiguous uint8 tensors of one dimension");
  }
  return {first_element(tensor), static_cast<std::size_t>(tensor.numel())};
}

std::span<std::byte> share(std::span<std::byte> bytes, int part, int parts) {
  const std::size_t begin = bytes.size() * part / parts;
  return bytes.subspan(begin, bytes.size() * (part + 1) / parts - begin);
}

// Copies `source` to the start of `destination`, and clears the rest.
void move_bytes(const TensorObject& destination, const TensorObject& source, int threads) {
  const std::span to = bytes_of(destination);
  const std::span from = bytes_of(source);
  if (from.size() > to.size() || threads < 1 || is_read_only(destination.value)) {
    fail(ErrorType::ValueError, "the yardstick needs a writable destination that holds the source");
  }
  const auto move_part = [&](int part) {
    const std::span copied = share(from, part, threads);
    const std::span cleared = share(to.subspan(from.size()), part, threads);
    if (!copied.empty()) {
      std::memmove(to.data() + (copied.data() - from.data()), copied.data(), copied.size());
    }
    if (!cleared.empty()) std::memset(cleared.data(), 0, cleared.size());
  };
  if (threads == 1) return move_part(0);
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int part = 0; part < threads; ++part) move_part(part);
}

}  // namespace

void add_yardstick(nb::module_& module) { module.def("_move_bytes", move_bytes); }

}  // namespace stridewise::python
