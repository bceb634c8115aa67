#include "optimized/cpu/kernels/arithmetic.h"

#include "spec/element.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "optimized/cpu/kernels/arithmetic.cc"
#include <hwy/foreach_target.h>

#include "optimized/cpu/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::optimized::cpu::HWY_NAMESPACE {

#if STRIDEWISE_HAS_VECTORS
namespace {

template <class T, class... Others>
constexpr bool kIsAnyOf = (std::is_same_v<T, Others> || ...);

// Where the hardware lacks it, Highway's float16 neither rounds nor keeps infinities.
constexpr bool kHasFloat16 = HWY_TARGET <= HWY_AVX2 || HWY_TARGET == HWY_NEON;

// Conversions go through 32-bit lanes, where those give the same result.
template <class To, class From>
constexpr bool converts_in_lanes() {
  if (kIsComplex<To> || kIsComplex<From> || kIsAnyOf<To, bool, From>) return false;
  if (kIsAnyOf<Float16, To, From> && !kHasFloat16) return false;
  if (std::is_same_v<From, int64_t>) return false;
  if (std::is_same_v<From, double>) return kIsAnyOf<To, float, Float16, BFloat16>;
  return !std::is_same_v<To, int64_t> || std::is_integral_v<From>;
}

// Integers become int32 and floats become float32. `d` has int32 lanes.
template <class T, class D>
HWY_INLINE auto load_lanes(D d, const std::byte* from) {
  const hn::Rebind<float, D> floats;
  if constexpr (std::is_same_v<T, bool>) {
    return hn::Min(load_lanes<std::uint8_t>(d, from), hn::Set(d, 1));
  } else if constexpr (std::is_same_v<T, BFloat16>) {
    return hn::BitCast(floats, hn::ShiftLeft<16>(load_lanes<std::uint16_t>(d, from)));
  } else if constexpr (std::is_same_v<T, Float16>) {
    return hn::PromoteTo(floats, load(hn::Rebind<hwy::float16_t, D>(), from));
  } else if constexpr (std::is_same_v<T, double>) {
    return hn::DemoteTo(floats, load(hn::Rebind<double, D>(), from));
  } else if constexpr (sizeof(T) == 4) {
    return load(hn::Rebind<T, D>(), from);
  } else {
    return hn::PromoteTo(d, load(hn::Rebind<T, D>(), from));
  }
}

template <class T, class D, class V>
HWY_INLINE void store_lanes(V lanes, D d, std::byte* to) {
  constexpr bool kFromFloats = std::is_same_v<hn::TFromV<V>, float>;
  const hn::Rebind<std::uint32_t, D> words;
  if constexpr (std::is_integral_v<T> && kFromFloats) {
    store_lanes<T>(hn::ConvertTo(d, lanes), d, to);
  } else if constexpr (sizeof(T) == 8) {
    store(hn::PromoteTo(hn::Rebind<T, D>(), lanes), hn::Rebind<T, D>(), to);
  } else if constexpr (!std::is_integral_v<T> && !kFromFloats) {
    store_lanes<T>(hn::ConvertTo(hn::Rebind<float, D>(), lanes), d, to);
  } else if constexpr (sizeof(T) == 4) {
    store(lanes, hn::Rebind<T, D>(), to);
  } else if constexpr (std::is_same_v<T, Float16>) {
    const hn::Rebind<hwy::float16_t, D> halves;
    store(hn::DemoteTo(halves, lanes), halves, to);
  } else if constexpr (std::is_same_v<T, BFloat16>) {
    const auto bits = hn::BitCast(words, lanes);
    const auto odd = hn::ShiftRight<16>(bits) & hn::Set(words, 1);
    const auto rounded = hn::ShiftRight<16>(bits + hn::Set(words, 0x7fff) + odd);
    const auto result =
        hn::IfThenElse(hn::RebindMask(words, hn::IsNaN(lanes)), hn::Set(words, 0x7fc0), rounded);
    const hn::Rebind<std::uint16_t, D> halves;
    store(hn::DemoteTo(halves, hn::BitCast(d, result)), halves, to);
  } else {
    const hn::Rebind<std::make_unsigned_t<T>, D> narrow;
    store(hn::TruncateTo(narrow, hn::BitCast(words, lanes)), narrow, to);
  }
}

template <class To, class From>
void convert_run(std::byte* to, const std::byte* from, const std::byte* /*other*/, int64_t count) {
  constexpr int64_t kStep = kVector / std::max({sizeof(To), sizeof(From), sizeof(float)});
  map_vectors<kStep, sizeof(To), sizeof(From)>(
      to, from, from, count,
      [](std::byte* result, const std::byte* source, const std::byte*) HWY_ATTR {
        const hn::CappedTag<std::int32_t, kStep> d;
        store_lanes<To>(load_lanes<From>(d, source), d, result);
      });
}

// A complex number is two lanes, and the sign of an integer does not matter.
template <class T>
auto lane_of() {
  if constexpr (kIsComplex<T>) {
    return decltype(T::re)();
  } else if constexpr (std::is_floating_point_v<T>) {
    return T();
  } else {
    return hwy::UnsignedFromSize<sizeof(T)>();
  }
}

template <class T>
void neg_run(std::byte* to, const std::byte* from, const std::byte* /*other*/, int64_t count) {
  map_vectors<kVector / sizeof(T), sizeof(T), sizeof(T)>(
      to, from, from, count,
      [](std::byte* result, const std::byte* source, const std::byte*) HWY_ATTR {
        const hn::ScalableTag<decltype(lane_of<T>())> d;
        if constexpr (std::is_integral_v<T>) {
          store(hn::Zero(d) - load(d, source), d, result);
        } else {
          store(hn::Xor(load(d, source), hn::SignBit(d)), d, result);
        }
      });
}

template <class T>
void add_run(std::byte* to, const std::byte* from, const std::byte* other, int64_t count) {
  constexpr int64_t kStep = kVector / (kIsHalf<T> ? sizeof(float) : sizeof(T));
  map_vectors<kStep, sizeof(T), sizeof(T), sizeof(T)>(
      to, from, other, count,
      [](std::byte* result, const std::byte* left, const std::byte* right) HWY_ATTR {
        const hn::ScalableTag<decltype(lane_of<T>())> d;
        if constexpr (kIsHalf<T>) {
          const hn::ScalableTag<std::int32_t> wide;
          store_lanes<T>(load_lanes<T>(wide, left) + load_lanes<T>(wide, right), wide, result);
        } else if constexpr (std::is_same_v<T, bool>) {
          store(hn::Min(load(d, left) | load(d, right), hn::Set(d, 1)), d, result);
        } else {
          store(load(d, left) + load(d, right), d, result);
        }
      });
}

}  // namespace

RunKernel find_conversion(DType to, DType from) {
  return visit_dtype(to, [=]<class To>(To) {
    return visit_dtype(from, [=]<class From>(From) -> RunKernel {
      if constexpr (converts_in_lanes<To, From>()) return &convert_run<To, From>;
      return plain_conversion(to, from);
    });
  });
}

RunKernel find_neg(DType dtype) {
  return visit_dtype(dtype, []<class T>(T) { return &neg_run<T>; });
}

RunKernel find_add(DType dtype) {
  return visit_dtype(dtype, [=]<class T>(T) -> RunKernel {
    if constexpr (kHasFloat16 || !std::is_same_v<T, Float16>) return &add_run<T>;
    return plain_add(dtype);
  });
}

#else

RunKernel find_conversion(DType to, DType from) { return plain_conversion(to, from); }
RunKernel find_neg(DType dtype) { return plain_neg(dtype); }
RunKernel find_add(DType dtype) { return plain_add(dtype); }

#endif

}  // namespace stridewise::optimized::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise::optimized::cpu {

HWY_EXPORT(find_conversion);
HWY_EXPORT(find_neg);
HWY_EXPORT(find_add);

RunKernel conversion_kernel(DType to, DType from) {
  return HWY_DYNAMIC_DISPATCH(find_conversion)(to, from);
}
RunKernel neg_kernel(DType dtype) { return HWY_DYNAMIC_DISPATCH(find_neg)(dtype); }
RunKernel add_kernel(DType dtype) { return HWY_DYNAMIC_DISPATCH(find_add)(dtype); }

}  // namespace stridewise::optimized::cpu
#endif
