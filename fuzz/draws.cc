#include "fuzz/draws.h"

#include <algorithm>
#include <bit>

namespace stridewise::fuzz {
namespace {

constexpr int kDoublings = 6;

int64_t draw_long_size(Rng& rng, int64_t longest) {
  const int64_t width = int64_t{1} << rng.below(std::bit_width(static_cast<uint64_t>(longest)));
  const int64_t size = rng.one_in(3) ? rng.between(width, 2 * width) : width + rng.between(-1, 1);
  return std::clamp<int64_t>(size, 1, longest);
}

int64_t draw_divisor(Rng& rng, int64_t number) {
  if (number == 0) return rng.below(4);
  Dims divisors;
  for (int64_t small = 1; small * small <= number && small <= 64; ++small) {
    if (number % small == 0) divisors.insert(divisors.end(), {small, number / small});
  }
  return rng.pick(divisors);
}

Dims with_one_inferred(Rng& rng, Dims sizes) {
  if (sizes.empty() || !rng.one_in(4)) return sizes;
  Dims inferred = sizes;
  inferred[rng.below(std::ssize(sizes))] = -1;
  return std::ranges::count(inferred, 0) == 0 ? inferred : sizes;
}

}  // namespace

int64_t draw_scale(Rng& rng) {
  if (!rng.one_in(16)) return kSmallScale;
  return kSmallScale << (1 + std::countr_zero(rng.bits() | (uint64_t{1} << (kDoublings - 1))));
}

Dims draw_sizes(Rng& rng, int64_t elements) {
  int64_t rank = rng.pick({0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5});
  if (rng.one_in(30)) rank = rng.one_in(4) ? rng.pick({16, 17, 32, 33, 63, 64}) : rng.between(6, 9);
  return draw_sizes(rng, elements, rank);
}

Dims draw_sizes(Rng& rng, int64_t elements, int64_t rank) {
  Dims sizes(rank, 1);
  int64_t left = std::max<int64_t>(elements, 1);
  for (int64_t dim = 0; dim < rank; ++dim) {
    if (elements <= kSmallScale) {
      sizes[dim] = std::min(left, rng.pick<int64_t>({1, 1, 2, 2, 2, 3, 3, 4, 5}));
    } else {
      // The last takes what is left, so that the scale is really reached.
      sizes[dim] = dim + 1 < rank ? draw_long_size(rng, left) : left - rng.below(left / 2 + 1);
    }
    left /= sizes[dim];
  }
  rng.shuffle(sizes);
  if (rank > 0 && rng.one_in(12)) sizes[rng.below(rank)] = 0;
  return sizes;
}

Dims draw_factors(Rng& rng, int64_t elements) {
  Dims sizes(rng.between(elements == 1 ? 0 : 1, 4));
  if (sizes.empty()) return sizes;
  for (int64_t& size : sizes) {
    size = draw_divisor(rng, elements);
    if (size != 0) elements /= size;
  }
  sizes.back() *= elements;
  rng.shuffle(sizes);
  return with_one_inferred(rng, std::move(sizes));
}

Dims draw_regrouping(Rng& rng, const Dims& sizes) {
  Dims result;
  for (const int64_t size : sizes) {
    if (!result.empty() && rng.one_in(3)) {
      result.back() = wrapping_mul(result.back(), size);
    } else if (size > 0 && rng.one_in(3)) {
      const int64_t divisor = draw_divisor(rng, size);
      result.insert(result.end(), {divisor, size / divisor});
    } else if (size != 1 || rng.one_in(2)) {
      result.push_back(size);
    }
  }
  if (rng.one_in(4)) result.insert(result.begin() + rng.below(std::ssize(result) + 1), 1);
  return with_one_inferred(rng, std::move(result));
}

Dims draw_broadcastable(Rng& rng, const Dims& sizes) {
  if (!rng.one_in(3)) return sizes;
  Dims result(sizes.begin() + (rng.one_in(2) ? 0 : draw_up_to(rng, std::ssize(sizes))),
              sizes.end());
  for (int64_t& size : result) size = rng.one_in(3) ? 1 : size;
  return result;
}

int64_t draw_up_to(Rng& rng, int64_t last) {
  if (last <= 0) return 0;
  return rng.one_in(3) ? rng.pick<int64_t>({0, last}) : rng.below(last) + rng.below(2);
}

int64_t spell(Rng& rng, int64_t position, int64_t count) {
  return position < count && rng.one_in(3) ? position - count : position;
}

int64_t draw_extreme(Rng& rng) {
  const int64_t size =
      rng.pick<int64_t>({INT32_MAX, int64_t{1} << 31, int64_t{1} << 32, (int64_t{1} << 32) + 1,
                         int64_t{1} << 62, INT64_MAX - 1, INT64_MAX});
  return rng.one_in(3) ? -size - rng.below(2) : size;
}

DType draw_dtype(Draft& draft) { return draft.rng().pick(draft.claims().dtypes); }

Scalar draw_scalar(Rng& rng, DType dtype) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (rng.one_in(3)) return rng.pick<Scalar>({int64_t{0}, int64_t{1}, int64_t{7}, true, 2.0});
  if (dtype <= DType::Int64) {
    return to_scalar(to_element(static_cast<int64_t>(rng.bits()), dtype), dtype);
  }
  const auto real = [&] {
    return rng.pick({-0.0, 0.1, -2.75, 1.0 / 3, 2049.0, 6e-8, kInfinity, -kInfinity,
                     std::numeric_limits<double>::quiet_NaN()});
  };
  if (is_complex(dtype) && rng.one_in(2)) return Complex<double>{real(), real()};
  return real();
}

Scalar draw_fill_value(Rng& rng, DType dtype) {
  if (!rng.one_in(8)) return draw_scalar(rng, dtype);
  if (dtype > DType::Int32) return rng.pick({65504.0, 65536.0, -1e39, 0x1p63, -0x1p63});
  const int64_t bound = int64_t{1} << (8 * element_size(dtype) - rng.below(2));
  return rng.pick({bound - 1, bound, -bound, -bound - 1});
}

Operand draw_format(Rng& rng, int64_t rank, bool may_preserve) {
  if (rank == 4 && rng.one_in(2)) return MemoryFormat::ChannelsLast;
  if (rank == 5 && rng.one_in(2)) return MemoryFormat::ChannelsLast3d;
  if (rng.one_in(2)) return {};
  return may_preserve && rng.one_in(2) ? MemoryFormat::Preserve : MemoryFormat::Contiguous;
}

}  // namespace stridewise::fuzz
