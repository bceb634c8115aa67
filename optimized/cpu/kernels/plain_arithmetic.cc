#include <cstring>

#include "optimized/cpu/kernels/arithmetic.h"
#include "spec/element.h"

namespace stridewise::optimized::cpu {
namespace {

template <class T>
T read(const std::byte* data, int64_t index) {
  if constexpr (std::is_same_v<T, bool>) {
    return data[index] != std::byte{0};
  } else {
    T value;
    std::memcpy(&value, data + index * sizeof value, sizeof value);
    return value;
  }
}

template <class T>
void write(std::byte* data, int64_t index, T value) {
  std::memcpy(data + index * sizeof value, &value, sizeof value);
}

template <class To, class From>
void convert_run(std::byte* to, const std::byte* from, const std::byte* /*other*/, int64_t count) {
  for (int64_t index = 0; index < count; ++index) {
    write(to, index, convert<To>(read<From>(from, index)));
  }
}

template <class T>
void neg_run(std::byte* to, const std::byte* from, const std::byte* /*other*/, int64_t count) {
  for (int64_t index = 0; index < count; ++index) write(to, index, negated(read<T>(from, index)));
}

template <class T>
void add_run(std::byte* to, const std::byte* from, const std::byte* other, int64_t count) {
  for (int64_t index = 0; index < count; ++index) {
    write(to, index, sum(read<T>(from, index), read<T>(other, index)));
  }
}

template <class T>
void copy_run(std::byte* to, const std::byte* from, const std::byte* /*other*/, int64_t count) {
  std::memmove(to, from, count * sizeof(T));
}

}  // namespace

RunKernel copy_kernel(DType dtype) {
  return visit_dtype(dtype, []<class T>(T) { return &copy_run<T>; });
}

RunKernel plain_conversion(DType to, DType from) {
  return visit_dtype(to, [from]<class To>(To) {
    return visit_dtype(from, []<class From>(From) { return &convert_run<To, From>; });
  });
}

RunKernel plain_neg(DType dtype) {
  return visit_dtype(dtype, []<class T>(T) { return &neg_run<T>; });
}

RunKernel plain_add(DType dtype) {
  return visit_dtype(dtype, []<class T>(T) { return &add_run<T>; });
}

}  // namespace stridewise::optimized::cpu
