#include "fuzz/draft.h"

#include <algorithm>

#include "conformance/case_builder.h"

namespace stridewise::fuzz {
namespace {

using namespace conformance;

constexpr int64_t kRoomToGrow = 8;
constexpr int64_t kWidestElement = 16;
constexpr int64_t kMostSpecialValues = 1024;

// Numbers that random bits never give.
Input with_special_values(Rng& rng, const Input& input) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  static const std::vector<Scalar> kIntegers{int64_t{0},         int64_t{1},
                                             int64_t{-1},        int64_t{127},
                                             int64_t{-128},      int64_t{255},
                                             int64_t{32767},     int64_t{16777217},
                                             int64_t{INT32_MAX}, int64_t{INT32_MIN},
                                             int64_t{INT64_MAX}, int64_t{INT64_MIN},
                                             int64_t{2049},      (int64_t{1} << 53) + 1};
  static const std::vector<Scalar> kReals{0.0,
                                          -0.0,
                                          1.0,
                                          -1.0,
                                          0.5,
                                          2.5,
                                          -1.5,
                                          257.0,
                                          2049.0,
                                          65504.0,
                                          6e-8,
                                          1e-40,
                                          1e-310,
                                          3e38,
                                          255.0,
                                          0x1p31,
                                          kInfinity,
                                          -kInfinity,
                                          std::numeric_limits<double>::quiet_NaN()};
  std::vector<Scalar> values(input.storage);
  for (Scalar& value : values) {
    value = rng.pick(input.dtype <= DType::Int64 ? kIntegers : kReals);
    if (is_complex(input.dtype)) {
      value = Complex<double>{rng.one_in(4) ? 0.0 : std::get<double>(value),
                              std::get<double>(rng.pick(kReals))};
    }
  }
  return make_listed_input(input.dtype, input.layout, values);
}

}  // namespace

Draft::Draft(Backend& reference, const Claims& claims, Rng& rng, Preserve preserve, int64_t scale)
    : claims_(claims),
      rng_(rng),
      scale_(scale),
      case_{.preserve = preserve},
      execution_(reference, case_.inputs, preserve) {}

std::string Draft::add_input(Input input) {
  if (input.name.empty()) input.name = "x" + std::to_string(case_.inputs.size());
  has_sparse_input_ |= std::holds_alternative<Sparse>(input.data);
  largest_input_ = std::max(largest_input_, input.storage * element_size(input.dtype));
  execution_.bind(case_.inputs.emplace_back(std::move(input)));
  return live_.emplace_back(case_.inputs.back().name);
}

std::string Draft::add_input(DType dtype, const Dims& sizes, Overlap overlap) {
  const bool plain = claims_.inputs == Inputs::Contiguous || rng_.one_in(5);
  Layout layout = plain ? row_major(sizes) : random_layout(rng_, sizes, overlap);
  if (!plain && (sizes.size() == 4 || sizes.size() == 5) && rng_.one_in(3)) {
    // At times it is a part of a larger one.
    Dims whole = sizes;
    if (rng_.one_in(2)) ++whole[rng_.between(1, std::ssize(sizes) - 1)];
    layout = packed_layout(whole, sizes.size() == 4 ? Dims{0, 2, 3, 1} : Dims{0, 2, 3, 4, 1});
    layout.sizes = sizes;
  }
  // As `expand` leaves them.
  if (!plain && overlap == Overlap::Sometimes && rng_.one_in(8)) {
    layout = row_major(sizes);
    for (int64_t dim = 0; dim < layout.rank(); ++dim) {
      if (sizes[dim] == 1 || rng_.one_in(3)) layout.strides[dim] = 0;
    }
  }
  const int64_t slack = plain ? 0 : (layout.empty() ? layout.offset : 0) + rng_.pick({0, 0, 1, 3});
  Input input = make_input(dtype, std::move(layout), slack);
  input.data = Scrambled{rng_.bits()};
  return add_input(input.storage <= kMostSpecialValues && rng_.one_in(5)
                       ? with_special_values(rng_, input)
                       : std::move(input));
}

bool Draft::add_step(Step step) {
  if (step.name.empty()) step.name = "y" + std::to_string(case_.steps.size());
  // The name of a step that was dropped is still bound.
  while (execution_.find(step.name) != nullptr) step.name += '_';
  firings_.clear();
  const Trace trace(firings_);
  const Entry entry = execution_.run(step, /*observed=*/false);
  const Value* result = execution_.latest();
  if (result != nullptr && !within_scale(*result)) {
    spoilt_ = step.op->destination().has_value();
    return false;
  }
  if (std::holds_alternative<UnsupportedEntry>(entry)) return false;
  if (result != nullptr && !std::holds_alternative<bool>(*result)) live_.push_back(step.name);
  case_.steps.push_back(std::move(step));
  return true;
}

bool Draft::add_last_step(Step step) {
  const auto* dtype = step.get<DType>("dtype");
  if (!claims_.ops.contains(step.op->name) || (dtype && !claims_.dtypes.contains(*dtype))) {
    return false;
  }
  step.name = "last";
  case_.steps.push_back(std::move(step));
  return true;
}

bool Draft::within_scale(const Value& value) const {
  const int64_t limit = kRoomToGrow * scale_;
  const Storage* storage = storage_of(value);
  if (storage != nullptr && storage->size() > std::max(largest_input_, limit * kWidestElement)) {
    return false;
  }
  const auto fits = [&]<class T>(const T& held) {
    if constexpr (std::is_same_v<T, Tensor>) {
      const DType dtype = held.dtype;
      return claims_.dtypes.contains(dtype) &&
             checked_numel(held.sizes()).value_or(INT64_MAX) <= limit;
    } else if constexpr (std::is_same_v<T, TensorList>) {
      return std::ssize(held) <= limit;
    } else if constexpr (std::is_same_v<T, bool>) {
      return true;
    } else {
      int64_t elements = held.batch();
      for (int64_t i = 0; i < held.batch() && elements <= limit; ++i) {
        elements += std::min(checked_numel(held.component(i).sizes()).value_or(limit), limit);
      }
      return elements <= limit;
    }
  };
  return std::visit(fits, value);
}

}  // namespace stridewise::fuzz
