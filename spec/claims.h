// What an implementation says that it does. It is sent only such cases, and judged only on them.
#pragma once

#include <set>
#include <string>

#include "spec/aspect.h"
#include "spec/dtype.h"
#include "spec/options.h"

namespace stridewise {

enum class Profile : std::uint8_t { PyTorch, Universal };
template <>
inline constexpr std::array kEnumNames<Profile>{"pytorch", "universal"};

// The layouts that an implementation can build its inputs in.
enum class Inputs : std::uint8_t { Strided, Contiguous };
template <>
inline constexpr std::array kEnumNames<Inputs>{"strided", "contiguous"};

enum class Feature : std::uint8_t { Observe, Sparse };
template <>
inline constexpr std::array kEnumNames<Feature>{"observe", "sparse"};

// The defaults are those of a greeting that leaves the field out.
struct Claims {
  std::string name;
  std::string version;
  std::set<std::string, std::less<>> ops;
  std::set<DType> dtypes{kDTypes.begin(), kDTypes.end()};
  Aspects aspects = Aspects::all();
  Profile profile = Profile::PyTorch;
  Inputs inputs = Inputs::Strided;
  std::set<Preserve> preserve{Preserve::Permutation};
  std::set<Generator> generators;
  std::set<Feature> features;
};

// The claims of the built-in implementations: everything, with `ops` left to be filled in.
inline Claims built_in_claims(std::string name) {
  return {.name = std::move(name),
          .version = STRIDEWISE_VERSION,
          .preserve = {Preserve::Permutation, Preserve::ThreeRule},
          .generators = {Generator::Philox, Generator::Mt19937},
          .features = {Feature::Observe, Feature::Sparse}};
}

}  // namespace stridewise
