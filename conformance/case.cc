#include "conformance/case.h"

#include <span>

#include "conformance/rng.h"

namespace stridewise::conformance {
namespace {

// Floats get a magnitude in [1/4, 64), so that sums and conversions stay finite.
template <class T>
T scrambled(std::uint64_t seed, std::uint64_t index) {
  if constexpr (kIsComplex<T>) {
    using Real = decltype(T::re);
    return {scrambled<Real>(seed, 2 * index), scrambled<Real>(seed, 2 * index + 1)};
  } else if constexpr (std::is_same_v<T, bool>) {
    return (mix(seed, index) & 1U) != 0;
  } else {
    // The low byte never repeats within a block of 256, so that even uint8 neighbours differ.
    std::uint64_t bits = (mix(seed, index) << 8) | ((index * 167 + mix(~seed, index >> 8)) & 0xffU);
    if constexpr (!std::is_integral_v<T>) {
      constexpr int kWidth = 8 * sizeof(T);
      constexpr int kExponentBits = std::is_same_v<T, Float16> ? 5 : (kWidth == 64 ? 11 : 8);
      constexpr int kShift = kWidth - 1 - kExponentBits;
      constexpr std::uint64_t kMask = (std::uint64_t{1} << kExponentBits) - 1;
      const std::uint64_t exponent = kMask / 2 - 2 + ((bits >> kShift) & 7U);
      bits = (bits & ~(kMask << kShift)) | (exponent << kShift);
    }
    return Element::of(bits).as<T>();
  }
}

class Hasher {
 public:
  std::uint64_t result() const { return state_; }

  template <class... Fields>
  void add(const Fields&... fields) {
    (add_one(fields), ...);
  }

 private:
  template <class T>
  void add_one(const T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      state_ = mix(state_, static_cast<std::uint64_t>(value));
    } else if constexpr (requires { value.index(); }) {
      add(value.index());
      std::visit([this](const auto& held) { this->add(held); }, value);
    } else {
      add(std::size(value));
      for (const auto& item : value) add(item);
    }
  }
  void add_one(std::monostate /*omitted*/) {}
  void add_one(double value) { add(std::bit_cast<std::uint64_t>(value)); }
  void add_one(const Complex<double>& value) { add(value.re, value.im); }
  void add_one(const Counting& data) { add(data.first); }
  void add_one(const Scrambled& data) { add(data.seed); }
  void add_one(const Listed& data) { add(data.bytes); }
  void add_one(const Sparse& data) {
    for (const auto& [address, element] : data.elements) add(address, element.bytes);
  }
  void add_one(const Input& input) {
    add(input.name, input.dtype, input.layout.sizes, input.layout.strides, input.layout.offset,
        input.storage, input.data);
  }
  // Omitted operands add nothing, so a new optional parameter changes no id.
  void add_one(const Step& step) {
    add(step.name, step.op->name);
    for (std::size_t i = 0; i < step.operands.size(); ++i) {
      if (step.operands[i].index() != 0) add(i, step.operands[i]);
    }
  }

  std::uint64_t state_ = 0;
};

}  // namespace

std::vector<std::byte> initial_bytes(const Input& input) {
  if (const auto* listed = std::get_if<Listed>(&input.data)) return listed->bytes;
  std::vector<std::byte> bytes(input.storage * element_size(input.dtype));
  const auto* counting = std::get_if<Counting>(&input.data);
  visit_dtype(input.dtype, [&]<class T>(T) {
    for (int64_t i = 0; i < input.storage; ++i) {
      T value;
      if (counting != nullptr) {
        const int64_t number = (counting->first % 127 + 127 + i) % 127;
        value = convert<T>(input.dtype == DType::Bool ? number % 2 : number);
      } else {
        value = scrambled<T>(std::get<Scrambled>(input.data).seed, i);
      }
      std::memcpy(&bytes[i * sizeof value], &value, sizeof value);
    }
  });
  return bytes;
}

std::vector<std::string> Step::uses() const {
  std::vector<std::string> names;
  for (const Operand& operand : operands) {
    if (const auto* one = std::get_if<std::string>(&operand)) names.push_back(*one);
    if (const auto* many = std::get_if<std::vector<std::string>>(&operand)) {
      names.insert(names.end(), many->begin(), many->end());
    }
  }
  return names;
}

std::uint64_t fingerprint(const Case& test) {
  Hasher hasher;
  hasher.add(test.inputs, test.steps, test.preserve);
  if (test.observe) hasher.add(*test.observe);
  return hasher.result();
}

}  // namespace stridewise::conformance
