#include "cuda/measure/compare.h"

#include "spec/random.h"
#include "spec/scalar.h"

namespace stridewise::cuda {
namespace {

std::vector<std::byte> bytes_of(const Tensor& tensor) {
  std::vector<std::byte> bytes(tensor.storage->size());
  tensor.storage->download(0, bytes);
  return bytes;
}

Complex<double> number_at(const std::byte* bytes, DType dtype) {
  Element element;
  std::memcpy(element.bytes.data(), bytes, element_size(dtype));
  return to_element(to_scalar(element, dtype), DType::Complex128).as<Complex<double>>();
}

}  // namespace

bool same_storage(const Tensor& left, const Tensor& right, bool normal) {
  const std::vector<std::byte> first = bytes_of(left);
  const std::vector<std::byte> second = bytes_of(right);
  if (!normal || first.size() != second.size()) return first == second;
  const int64_t width = element_size(left.dtype);
  const double tolerance = normal_tolerance(left.dtype);
  for (std::size_t at = 0; at < first.size(); at += width) {
    if (std::memcmp(&first[at], &second[at], width) == 0) continue;
    const Complex<double> one = number_at(&first[at], left.dtype);
    const Complex<double> other = number_at(&second[at], left.dtype);
    const bool close =
        std::abs(one.re - other.re) <= tolerance && std::abs(one.im - other.im) <= tolerance;
    if (!close) return false;
  }
  return true;
}

}  // namespace stridewise::cuda
