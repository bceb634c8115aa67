#include "reference/copies/like.h"

#include "reference/copies/conversion.h"
#include "reference/copies/destination.h"
#include "reference/copies/formats.h"
#include "reference/copies/random.h"
#include "spec/rules/copies/allocation.h"
#include "spec/rules/copies/random.h"

namespace stridewise::reference {
namespace {

Tensor new_like(const Tensor& self, std::optional<DType> given, MemoryFormat format,
                Preserve edition) {
  const DType dtype = given.value_or(self.dtype);
  cite(spec::kLikeShape);
  return new_tensor(dtype, like_layout(self.layout, dtype, format, edition));
}

}  // namespace

Tensor empty_strided(const Dims& sizes, const Dims& strides, DType dtype) {
  cite(spec::kNewUnwritten);
  return new_tensor(dtype, spec::check_empty_strided(sizes, strides, dtype));
}

Tensor empty_like(const Tensor& self, std::optional<DType> dtype, MemoryFormat format,
                  Preserve edition) {
  cite(spec::kNewUnwritten);
  return new_like(self, dtype, format, edition);
}

Tensor zeros_like(const Tensor& self, std::optional<DType> dtype, MemoryFormat format,
                  Preserve edition) {
  return full_like(self, false, dtype, format, edition);
}

Tensor ones_like(const Tensor& self, std::optional<DType> dtype, MemoryFormat format,
                 Preserve edition) {
  return full_like(self, true, dtype, format, edition);
}

Tensor full_like(const Tensor& self, const Scalar& value, std::optional<DType> dtype,
                 MemoryFormat format, Preserve edition) {
  Tensor result = new_like(self, dtype, format, edition);
  cite(spec::kLikeConstant);
  const Datum datum = fill_datum(value, result.dtype);
  for_each_index(result.sizes(), [&](const Dims& index) { write(result, index, datum); });
  return result;
}

Tensor rand_like(const Tensor& self, int64_t seed, Generator generator, std::optional<DType> dtype,
                 MemoryFormat format, Preserve edition) {
  Tensor result = new_like(self, dtype, format, edition);
  fill_random(result, spec::check_rand(seed, generator, result.dtype, result.numel()));
  return result;
}

Tensor randn_like(const Tensor& self, int64_t seed, Generator generator, std::optional<DType> dtype,
                  MemoryFormat format, Preserve edition) {
  Tensor result = new_like(self, dtype, format, edition);
  fill_random(result, spec::check_randn(seed, generator, result.dtype, result.numel()));
  return result;
}

Tensor randint_like(const Tensor& self, int64_t low, int64_t high, int64_t seed,
                    Generator generator, std::optional<DType> dtype, MemoryFormat format,
                    Preserve edition) {
  Tensor result = new_like(self, dtype, format, edition);
  fill_random(result,
              spec::check_randint(low, high, seed, generator, result.dtype, result.numel()));
  return result;
}

}  // namespace stridewise::reference
