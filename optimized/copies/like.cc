#include "optimized/copies/like.h"

#include "optimized/copies/formats.h"
#include "optimized/copies/writes.h"
#include "spec/rules/copies/allocation.h"
#include "spec/rules/copies/random.h"

namespace stridewise::optimized {
namespace {

// An empty result may have a dtype that nothing can be drawn in.
Tensor drawn(Device& device, const Tensor& result, const RandomFill& fill) {
  if (!result.layout.empty()) device.fill_random(result, fill);
  return result;
}

}  // namespace

Tensor empty_strided(Device& device, const Dims& sizes, const Dims& strides, DType dtype) {
  return allocate(device, dtype, spec::check_empty_strided(sizes, strides, dtype));
}

Tensor empty_like(Device& device, const Tensor& self, std::optional<DType> dtype,
                  MemoryFormat format, Preserve edition) {
  const DType wanted = dtype.value_or(self.dtype);
  return allocate(device, wanted, like_layout(self.layout, wanted, format, edition));
}

Tensor zeros_like(Device& device, const Tensor& self, std::optional<DType> dtype,
                  MemoryFormat format, Preserve edition) {
  return full_like(device, self, false, dtype, format, edition);
}

Tensor ones_like(Device& device, const Tensor& self, std::optional<DType> dtype,
                 MemoryFormat format, Preserve edition) {
  return full_like(device, self, true, dtype, format, edition);
}

Tensor full_like(Device& device, const Tensor& self, const Scalar& value,
                 std::optional<DType> dtype, MemoryFormat format, Preserve edition) {
  return fill_(device, empty_like(device, self, dtype, format, edition), value);
}

Tensor rand_like(Device& device, const Tensor& self, int64_t seed, Generator generator,
                 std::optional<DType> dtype, MemoryFormat format, Preserve edition) {
  const Tensor result = empty_like(device, self, dtype, format, edition);
  return drawn(device, result, spec::check_rand(seed, generator, result.dtype, result.numel()));
}

Tensor randn_like(Device& device, const Tensor& self, int64_t seed, Generator generator,
                  std::optional<DType> dtype, MemoryFormat format, Preserve edition) {
  const Tensor result = empty_like(device, self, dtype, format, edition);
  return drawn(device, result, spec::check_randn(seed, generator, result.dtype, result.numel()));
}

Tensor randint_like(Device& device, const Tensor& self, int64_t low, int64_t high, int64_t seed,
                    Generator generator, std::optional<DType> dtype, MemoryFormat format,
                    Preserve edition) {
  const Tensor result = empty_like(device, self, dtype, format, edition);
  return drawn(device, result,
               spec::check_randint(low, high, seed, generator, result.dtype, result.numel()));
}

}  // namespace stridewise::optimized
