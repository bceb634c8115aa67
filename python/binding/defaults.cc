#include "python/binding/defaults.h"

#include <pthread.h>

#include <random>

#include "python/binding/constants.h"
#include "python/binding/numbers.h"

namespace stridewise::python {
namespace {

using namespace nb::literals;

// Seeds step by an odd number, so neither they nor their low halves, which are all that mt19937
// reads, repeat within 2^32 calls. It is large, so that nearby manual seeds give unrelated streams.
constexpr std::uint64_t kSeedStep = 0x9e3779b97f4a7c15;

std::optional<std::uint64_t> upcoming_seed;
bool seeded_by_user = false;
Preserve edition = Preserve::Permutation;

void manual_seed(nb::handle seed) {
  const std::optional<int64_t> bits = read_seed(seed);
  if (!bits) fail(ErrorType::TypeError, "a seed is an int, not {}", class_name(seed));
  upcoming_seed = *bits;
  seeded_by_user = true;
}

void set_default_preserve(nb::handle name) {
  const std::optional<Preserve> chosen = read_constant<Preserve>(name);
  if (!chosen) fail(ErrorType::ValueError, "the editions are 'permutation' and 'three-rule'");
  edition = *chosen;
}

}  // namespace

int64_t next_seed() {
  if (!upcoming_seed) {
    std::random_device entropy;
    upcoming_seed = std::uniform_int_distribution<std::uint64_t>()(entropy);
  }
  return static_cast<int64_t>(std::exchange(*upcoming_seed, *upcoming_seed + kSeedStep));
}

Preserve default_preserve() { return edition; }

void add_defaults(nb::module_& module) {
  // Forked workers that nobody seeded must not all draw the same values.
  pthread_atfork(nullptr, nullptr, [] {
    if (!seeded_by_user) upcoming_seed.reset();
  });
  module
      .def("manual_seed", manual_seed, "seed"_a,
           "Makes random calls without `seed=` repeatable. The first of them takes this seed.")
      .def("set_default_preserve", set_default_preserve, "edition"_a,
           "Picks the edition of `preserve_format` for calls without `preserve=`.")
      .def("get_default_preserve", [] { return constant(edition); });
}

}  // namespace stridewise::python
