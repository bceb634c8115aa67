#include "spec/rules/copies/random.h"

#include "spec/rules/copies/values.h"

namespace stridewise::spec {
namespace {

// `number` as the floating `dtype` holds it, unless that leaves int64.
std::optional<int64_t> rounded(int64_t number, DType dtype) {
  const double held = std::get<double>(to_scalar(to_element(number, dtype), dtype));
  if (!in_range(held, DType::Int64)) return std::nullopt;
  return static_cast<int64_t>(held);
}

// The spacing of `dtype` at a number that it cannot hold.
int64_t step_at(int64_t number, DType dtype) {
  const auto magnitude = static_cast<std::uint64_t>(number < 0 ? -number : number);
  return int64_t{1} << (static_cast<int>(std::bit_width(magnitude)) - digits(dtype));
}

void move_bounds_inwards(int64_t& low, int64_t& high, DType dtype) {
  cite(kRandintFloating);
  if (const auto second = rounded(low + 1, dtype); second && *second < low) {
    int64_t moved = 0;
    low = __builtin_add_overflow(*second, step_at(low + 1, dtype), &moved) ? INT64_MAX : moved;
  }
  if (const auto last = rounded(high - 1, dtype); last && *last >= high) {
    high = *last - step_at(high - 1, dtype);
  }
  require(low < high, kRandintRoundedOrdered, low, high);
}

}  // namespace

RandomFill check_rand(int64_t seed, Generator generator, DType dtype, int64_t /*count*/) {
  require(kind_of(dtype) >= Kind::Floating, kRandDType, aten_name(dtype));
  cite(kRandUniform);
  return {Distribution::Uniform, generator, static_cast<std::uint64_t>(seed)};
}

RandomFill check_randn(int64_t seed, Generator generator, DType dtype, int64_t count) {
  if (count == 0 && kind_of(dtype) < Kind::Floating) {
    cite(kRandnEmpty);
  } else {
    require(kind_of(dtype) >= Kind::Floating, kRandnDType, aten_name(dtype));
  }
  cite(kRandnNormal);
  return {Distribution::Normal, generator, static_cast<std::uint64_t>(seed)};
}

RandomFill check_randint(int64_t low, int64_t high, int64_t seed, Generator generator, DType dtype,
                         int64_t /*count*/) {
  constexpr std::array kTypes{"bool",     "unsigned char", "signed char",   "short int", "int",
                              "long int", "c10::Half",     "c10::BFloat16", "float",     "double"};
  require(low < high, kRandintOrdered, low, high);
  require(!is_complex(dtype), kRandintDType);
  if (is_floating(dtype)) move_bounds_inwards(low, high, dtype);
  const char* type = kTypes[static_cast<std::size_t>(dtype)];
  require(in_range(low, dtype), kRandintBounds, "from", type);
  require(in_range(high - 1, dtype), kRandintBounds, "to - 1", type);
  cite(kRandintUniform);
  return {Distribution::Integer, generator, static_cast<std::uint64_t>(seed), low,
          static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low)};
}

}  // namespace stridewise::spec
