#include "conformance/judge/random_fills.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "conformance/randomness.h"
#include "reference/elements.h"
#include "spec/ops.h"

namespace stridewise::conformance {
namespace {

// Two fills are told apart only where they would match by chance less than once in 2^60 times.
constexpr double kBitsToTellApart = 60;

int64_t number_of(const Step& step, std::string_view parameter) {
  const auto* number = step.get<int64_t>(parameter);
  return number == nullptr ? 0 : *number;
}

Layout layout_of(const DenseEntry& expected) {
  return {expected.sizes, *expected.strides, *expected.offset};
}

int64_t count_elements(const Entry& expected) {
  int64_t count = 0;
  for (const DenseEntry& part : parts_of(expected)) count += numel(part.sizes);
  return count;
}

// A new nested tensor may keep the layout of one that overlaps. A dense one never does.
int64_t count_addresses(const Entry& expected) {
  if (std::holds_alternative<DenseEntry>(expected)) return count_elements(expected);
  std::unordered_set<int64_t> all;
  for (const DenseEntry& part : parts_of(expected)) {
    for (const int64_t address : reference::addresses(layout_of(part))) all.insert(address);
  }
  return std::ssize(all);
}

// A lower bound: even bfloat16 numbers match less often than one time in 16.
double bits_of_chance(const Step& step, const Entry& expected) {
  double choices = 16;
  if (step.op == &ops::randint_like) {
    const auto low = static_cast<double>(number_of(step, "low"));
    const auto high = static_cast<double>(number_of(step, "high"));
    // Far from zero, a floating dtype rounds a short range to one number.
    const bool may_round = !is_integer(parts_of(expected).front().dtype) &&
                           high - low < std::max(std::abs(low), std::abs(high)) / 2;
    choices = may_round ? 1 : std::clamp(high - low, 1.0, choices);
  }
  return static_cast<double>(count_addresses(expected)) * std::log2(choices);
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

// The elements of `actual` that are the first on their address in `expected`.
DenseEntry without_repeats(const DenseEntry& expected, const DenseEntry& actual) {
  if (!actual.values || !reference::overlaps_itself(layout_of(expected))) return actual;
  Elements firsts{.dtype = actual.dtype};
  std::unordered_set<int64_t> seen;
  int64_t i = 0;
  for (const int64_t address : reference::addresses(layout_of(expected))) {
    if (seen.insert(address).second) {
      const auto bytes = (*actual.values)[i].bytes;
      firsts.bytes.insert(firsts.bytes.end(), bytes.begin(),
                          bytes.begin() + element_size(actual.dtype));
      firsts.certainties.push_back(actual.values->certainty(i));
    }
    ++i;
  }
  return {.dtype = firsts.dtype, .sizes = {firsts.size()}, .values = firsts};
}

Difference implausible(const Step& step, const Entry& expected, const Entry& actual) {
  if (count_addresses(expected) == count_elements(expected)) {
    return implausible_random_fill(step, joined(actual));
  }
  // Elements on one address rightly repeat each other's numbers.
  for (std::size_t i = 0; i < parts_of(actual).size(); ++i) {
    const DenseEntry sample = without_repeats(parts_of(expected)[i], parts_of(actual)[i]);
    if (Difference reason = implausible_random_fill(step, sample)) return reason;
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
    if (seeds_differ && !difference && bits_of_chance(step, expected) > kBitsToTellApart) {
      return fmt::format("seeds {} and {} gave the same values", earlier_seed, seed);
    }
  }
  earlier_.push_back({&step, &expected, &actual});
  return std::nullopt;
}

}  // namespace stridewise::conformance
