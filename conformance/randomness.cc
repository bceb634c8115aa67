#include "conformance/randomness.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "conformance/rng.h"
#include "reference/copies/conversion.h"
#include "spec/ops.h"
#include "spec/rules/copies/values.h"

namespace stridewise::conformance {
namespace {

using Complaint = std::optional<std::string>;

// Each check alarms on a fair fill with at most this chance, and a fill meets fewer than 100.
constexpr double kFalseAlarm = 1e-18;
constexpr double kLargestNormal = 10.5;

// The distribution that was asked for.
class Target {
 public:
  Target(const Step& step, DType dtype) : op_(step.op), dtype_(dtype) {
    if (op_ != &ops::randint_like) return;
    const auto* low = step.get<int64_t>("low");
    low_ = low != nullptr ? *low : 0;
    last_ = wrapping_add(*step.get<int64_t>("high"), -1);
  }

  // The chance that a fair number is below `number`; nothing if no fair fill holds `number`.
  std::optional<double> chance_below(const Scalar& number) const {
    const double real = to_element(number, DType::Float64).as<double>();
    if (op_ == &ops::rand_like) return real >= 0 && real < 1 ? std::optional(real) : std::nullopt;
    if (op_ == &ops::randn_like) {
      const double standard = is_complex(dtype_) ? real * std::numbers::sqrt2 : real;
      if (!(std::abs(standard) <= kLargestNormal)) return std::nullopt;
      return std::erfc(-standard / std::numbers::sqrt2) / 2;
    }
    if (is_floating(dtype_)) {
      const auto low = static_cast<double>(low_);
      if (real != std::trunc(real) || real < low - step() ||
          real > static_cast<double>(last_) + step())
        return std::nullopt;
      return std::clamp((real - low) / range(), 0.0, 1 - mass());
    }
    const auto whole = to_element(number, DType::Int64).as<int64_t>();
    if (whole < low_ || whole > last_) return std::nullopt;
    return distance(low_, whole) / range();
  }

  // The chance of any one value.
  double mass() const { return op_ == &ops::randint_like ? 1 / range() : 0; }

  // How far the distribution function of a fair generator may lie from the ideal one.
  double slack() const {
    constexpr double kLeast = 0x1p-22;
    if (op_ != &ops::randint_like) return std::max(std::ldexp(4.0, -spec::digits(dtype_)), kLeast);
    const double modulo_bias = range() / (range() < 0x1p28 ? 0x1p32 : 0x1p64) / 4;
    return kLeast + modulo_bias + 4 * step() / range();
  }

  std::string text() const {
    if (op_ == &ops::randint_like) return fmt::format("an integer from {} to {}", low_, last_);
    return op_ == &ops::rand_like ? "in [0, 1)" : "a likely normal number";
  }

 private:
  static double distance(int64_t from, int64_t to) {
    return static_cast<double>(static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from));
  }
  double range() const { return distance(low_, last_) + 1; }

  // The widest spacing of the dtype between the bounds, or 0 if it holds every integer there.
  double step() const {
    if (!is_floating(dtype_)) return 0;
    const int64_t exact = int64_t{1} << spec::digits(dtype_);
    if (low_ >= -exact && last_ <= exact) return 0;
    const double largest = std::max(-static_cast<double>(low_), static_cast<double>(last_));
    return std::ldexp(2.0, std::ilogb(largest) - spec::digits(dtype_));
  }

  const Op* op_;
  DType dtype_;
  int64_t low_ = 0;
  int64_t last_ = 0;
};

// The Dvoretzky-Kiefer-Wolfowitz inequality.
Complaint misshapen(std::vector<double> chances, const Target& target) {
  const auto count = static_cast<double>(chances.size());
  const double allowed = std::sqrt(std::log(2 / kFalseAlarm) / (2 * count)) + target.slack();
  if (allowed >= 1) return std::nullopt;
  std::ranges::sort(chances);
  double worst = 0;
  double seen = 0;
  for (const double chance : chances) {
    worst = std::max({worst, chance - seen / count, (seen + 1) / count - chance - target.mass()});
    ++seen;
  }
  if (worst <= allowed) return std::nullopt;
  return fmt::format(
      "the distribution function of the {} numbers is off by {:.3f}, and chance explains at most "
      "{:.3f}",
      chances.size(), worst, allowed);
}

// The union bound over all pairs of places.
Complaint repeated(const std::vector<double>& chances, const Target& target,
                   std::string_view order) {
  const double likeliest = target.mass() + 2 * target.slack();
  if (likeliest >= 1) return std::nullopt;
  const auto count = static_cast<double>(chances.size());
  const double needed = std::ceil(std::log(kFalseAlarm / (count * count)) / std::log(likeliest));
  if (needed >= count) return std::nullopt;
  const auto length = static_cast<std::size_t>(needed);

  // A rolling hash brings equal runs together; they are then compared in full.
  const auto hash_at = [&](std::size_t i) { return mix(std::bit_cast<std::uint64_t>(chances[i])); };
  constexpr std::uint64_t kBase = 0x9e3779b97f4a7c15U;
  std::uint64_t leaving = 1;
  for (std::size_t i = 0; i < length; ++i) leaving *= kBase;
  std::vector<std::pair<std::uint64_t, std::size_t>> runs;
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < chances.size(); ++i) {
    hash = hash * kBase + hash_at(i) - (i >= length ? leaving * hash_at(i - length) : 0);
    if (i + 1 >= length) runs.emplace_back(hash, i + 1 - length);
  }
  std::ranges::sort(runs);
  const auto twice = std::ranges::adjacent_find(runs, [&](const auto& left, const auto& right) {
    const double* first = &chances[left.second];
    return left.first == right.first && std::equal(first, first + length, &chances[right.second]);
  });
  if (twice == runs.end()) return std::nullopt;
  return fmt::format(
      "{}, the {} numbers from place {} come again from place {}: a block is repeated or was never "
      "written",
      order, length, twice->second, std::next(twice)->second);
}

// Hoeffding's inequality, on neighbours that are paired without overlap. `chances` lists lines of
// `length` one after another.
Complaint correlated(const std::vector<double>& chances, int64_t length, const Target& target,
                     std::string_view order) {
  const double middle = (1 - target.mass()) / 2;
  for (int64_t phase = 0; phase < 2 && phase + 1 < length; ++phase) {
    double total = 0;
    double pairs = 0;
    for (auto line = chances.begin(); line != chances.end(); line += length) {
      for (int64_t i = phase; i + 1 < length; i += 2, ++pairs)
        total += (line[i] - middle) * (line[i + 1] - middle);
    }
    const double allowed =
        std::sqrt(std::log(2 / kFalseAlarm) / (8 * pairs)) + target.slack() * target.slack();
    if (std::abs(total / pairs) > allowed) {
      return fmt::format(
          "{}, neighbours have a rank correlation of {:.2f}, and chance explains at most {:.2f}",
          order, 12 * total / pairs, 12 * allowed);
    }
  }
  return std::nullopt;
}

// `chances`, which is row-major in `sizes`, with the dimensions in `order` from the slowest on.
std::vector<double> reordered(const std::vector<double>& chances, const Dims& sizes,
                              const Dims& order) {
  const Dims strides = row_major(sizes).strides;
  Layout layout;
  for (const int64_t dim : order) {
    layout.sizes.push_back(sizes[dim]);
    layout.strides.push_back(strides[dim]);
  }
  std::vector<double> result;
  result.reserve(chances.size());
  for (int64_t place = 0; place < std::ssize(chances); ++place) {
    int64_t from = 0;
    for (int64_t dim = layout.rank() - 1, rest = place; dim >= 0; rest /= layout.sizes[dim--]) {
      from += rest % layout.sizes[dim] * layout.strides[dim];
    }
    result.push_back(chances[from]);
  }
  return result;
}

Complaint patterned(const std::vector<double>& chances, const DenseEntry& result,
                    const Target& target) {
  // The two parts of a complex element lie along one more dimension.
  Dims sizes = result.sizes;
  if (is_complex(result.dtype)) sizes.push_back(2);
  Dims dims(sizes.size());
  std::iota(dims.begin(), dims.end(), 0);
  for (const int64_t dim : dims) {
    if (sizes[dim] == 1) continue;
    Dims order = dims;
    std::rotate(order.begin() + dim, order.begin() + dim + 1, order.end());
    const std::vector<double> lines = reordered(chances, sizes, order);
    const std::string along = dim < std::ssize(result.sizes)
                                  ? fmt::format("along dimension {}", dim)
                                  : "from real to imaginary part";
    if (Complaint why = repeated(lines, target, along)) return why;
    if (Complaint why = correlated(lines, sizes[dim], target, along)) return why;
  }
  if (!result.strides || result.strides->size() != result.sizes.size()) return std::nullopt;
  std::stable_sort(dims.begin(), dims.begin() + std::ssize(result.sizes),
                   [&](int64_t left, int64_t right) {
                     return (*result.strides)[left] > (*result.strides)[right];
                   });
  if (std::ranges::is_sorted(dims)) return std::nullopt;
  return repeated(reordered(chances, sizes, dims), target, "in order of address");
}

}  // namespace

std::optional<std::string> implausible_random_fill(const Step& step, const DenseEntry& result) {
  const bool continuous = step.op == &ops::rand_like || step.op == &ops::randn_like;
  if ((!continuous && step.op != &ops::randint_like) || !result.values) return std::nullopt;
  const Elements& values = *result.values;
  if (values.size() != checked_numel(result.sizes).value_or(0))
    return "the number of values does not fit the sizes";
  if (values.size() == 0) return std::nullopt;
  if (continuous ? spec::kind_of(values.dtype) < spec::Kind::Floating : is_complex(values.dtype)) {
    return fmt::format("{} cannot be drawn in {}", step.op->name, name_of(values.dtype));
  }

  const Target target(step, values.dtype);
  std::vector<double> chances;
  for (int64_t i = 0; i < values.size(); ++i) {
    if (values.certainty(i) == Certainty::Open) return fmt::format("element {} has no value", i);
    const auto [re, im] = reference::parts_of(values[i], values.dtype);
    const std::array<Scalar, 2> parts{
        is_complex(values.dtype) ? re : to_scalar(values[i], values.dtype), im};
    for (int part = 0; part < (is_complex(values.dtype) ? 2 : 1); ++part) {
      const std::optional<double> chance = target.chance_below(parts[part]);
      if (!chance)
        return fmt::format("element {} holds {}, which is not {}", i, part == 0 ? re : im,
                           target.text());
      chances.push_back(*chance);
    }
  }
  if (Complaint why = misshapen(chances, target)) return why;
  return patterned(chances, result, target);
}

}  // namespace stridewise::conformance
