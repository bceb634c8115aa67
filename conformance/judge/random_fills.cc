#include "conformance/judge/random_fills.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "conformance/randomness.h"
#include "spec/ops.h"

namespace stridewise::conformance {
namespace {

// Two fills are told apart only where they would match by chance less than once in 2^60 times.
constexpr double kBitsToTellApart = 60;

int64_t number_of(const Step& step, std::string_view parameter) {
  const auto* number = step.get<int64_t>(parameter);
  return number == nullptr ? 0 : *number;
}

// A lower bound: even bfloat16 numbers match less often than one time in 16.
double bits_of_chance(const Step& step, const Entry& entry) {
  double choices = 16;
  if (step.op == &ops::randint_like) {
    const auto low = static_cast<double>(number_of(step, "low"));
    const auto high = static_cast<double>(number_of(step, "high"));
    // Far from zero, a floating dtype rounds a short range to one number.
    const bool may_round = !is_integer(parts_of(entry).front().dtype) &&
                           high - low < std::max(std::abs(low), std::abs(high)) / 2;
    choices = may_round ? 1 : std::clamp(high - low, 1.0, choices);
  }
  double count = 0;
  for (const DenseEntry& part : parts_of(entry)) count += static_cast<double>(numel(part.sizes));
  return count * std::log2(choices);
}

// The components of a nested tensor are one sample.
DenseEntry joined(const Entry& entry) {
  if (const auto* dense = std::get_if<DenseEntry>(&entry)) return *dense;
  Elements all{.dtype = parts_of(entry).front().dtype};
  for (const DenseEntry& part : parts_of(entry)) {
    if (!part.values) continue;
    for (int64_t i = 0; i < part.values->size(); ++i) {
      all.certainties.push_back(part.values->certainty(i));
    }
    all.bytes.insert(all.bytes.end(), part.values->bytes.begin(), part.values->bytes.end());
  }
  return {.dtype = all.dtype, .sizes = {all.size()}, .values = all};
}

bool components_overlap(const Entry& entry) {
  const auto* nested = std::get_if<NestedEntry>(&entry);
  if (nested == nullptr || !nested->rows || !nested->rows->lengths) return false;
  std::vector<std::pair<int64_t, int64_t>> ranges;
  for (int64_t row = 0; row < nested->rows->batch(); ++row) {
    const int64_t start = nested->rows->offsets[row];
    if (const int64_t length = nested->rows->length(row))
      ranges.emplace_back(start, start + length);
  }
  std::ranges::sort(ranges);
  const auto overlap = [](const auto& left, const auto& right) {
    return left.second > right.first;
  };
  return std::ranges::adjacent_find(ranges, overlap) != ranges.end();
}

Difference implausible(const Step& step, const Entry& expected, const Entry& actual) {
  if (!components_overlap(expected)) return implausible_random_fill(step, joined(actual));
  // They rightly repeat each other's numbers.
  for (const DenseEntry& part : parts_of(actual)) {
    if (Difference reason = implausible_random_fill(step, part)) return reason;
  }
  return std::nullopt;
}

bool same_request(const Step& left, const Step& right) {
  return left.op == right.op && generator_of(left) == generator_of(right) &&
         number_of(left, "low") == number_of(right, "low") &&
         number_of(left, "high") == number_of(right, "high");
}

bool same_layout(const Entry& left, const Entry& right) {
  return std::ranges::equal(parts_of(left), parts_of(right), [](const auto& a, const auto& b) {
    return a.dtype == b.dtype && a.sizes == b.sizes && a.strides == b.strides &&
           a.offset == b.offset;
  });
}

}  // namespace

std::optional<Generator> generator_of(const Step& step) {
  if (step.op->effect != Effect::Allocates || !step.op->find("generator")) return std::nullopt;
  const auto* given = step.get<Generator>("generator");
  return given != nullptr ? *given : std::get<Generator>(ops::kGenerator.fallback);
}

Difference RandomFills::check(const Step& step, const Entry& expected, const Entry& actual) {
  for (const DenseEntry& part : parts_of(actual)) {
    const int64_t listed = part.values ? part.values->size() : 0;
    if (listed != numel(part.sizes)) {
      return fmt::format("number of values: expected {}, got {}", numel(part.sizes), listed);
    }
  }
  if (parts_of(actual).empty()) return std::nullopt;
  if (Difference reason = implausible(step, expected, actual)) return reason;
  for (const Fill& earlier : earlier_) {
    if (!same_request(*earlier.step, step) || kind_of(*earlier.actual) != kind_of(actual) ||
        !same_layout(*earlier.expected, expected) || !same_layout(*earlier.actual, actual)) {
      continue;
    }
    const int64_t seed = number_of(step, "seed");
    const int64_t earlier_seed = number_of(*earlier.step, "seed");
    const Difference difference = values_difference(*earlier.actual, actual);
    if (seed == earlier_seed && difference) {
      return fmt::format("seed {} gave other values the second time: {}", seed, *difference);
    }
    // PyTorch's own generator keeps only the low half of a seed.
    const bool seeds_differ =
        static_cast<std::uint32_t>(seed) != static_cast<std::uint32_t>(earlier_seed);
    if (seeds_differ && !difference && bits_of_chance(step, actual) > kBitsToTellApart) {
      return fmt::format("seeds {} and {} gave the same values", earlier_seed, seed);
    }
  }
  earlier_.push_back({&step, &expected, &actual});
  return std::nullopt;
}

}  // namespace stridewise::conformance
