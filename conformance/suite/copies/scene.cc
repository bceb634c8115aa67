#include "conformance/suite/copies/scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace stridewise::conformance::copies {
namespace {

// Only an empty tensor has such sizes. Its row-major strides could overflow, and it must stay
// empty.
bool is_vast(const Dims& sizes) {
  return std::ranges::any_of(sizes, [](int64_t size) { return size > INT32_MAX; });
}

}  // namespace

Subject Scene::input(Input input) {
  const Layout& layout = input.layout;
  Subject subject{.dtype = input.dtype,
                  .sizes = layout.sizes,
                  .roomy = layout.empty() || layout.offset + layout.numel() <= input.storage};
  subject.name = builder_.input(std::move(input));
  return subject;
}

Subject Scene::partner(DType dtype, const Dims& sizes, Overlap overlap) {
  if (is_vast(sizes)) return input(make_input(dtype, {sizes, Dims(sizes.size(), 1)}));
  if (plain) return input(plain_input(dtype, sizes));
  Layout layout = random_layout(rng, sizes, overlap);
  const int64_t slack = layout.empty() ? layout.offset : rng.below(2);
  return input(make_input(dtype, std::move(layout), slack));
}

void Scene::add_to(Suite& suite, const Op& op, std::string_view kind) && {
  suite.add(fmt::format("{}/{}", op.name, kind), std::move(builder_));
}

void repeat(Suite& suite, const Op& op, std::string_view kind, int count, const Script& script,
            Preserve edition) {
  auto seed = static_cast<std::uint64_t>(edition);
  for (const std::string_view text : {op.name, kind}) {
    for (const char letter : text) seed = mix(seed, letter);
  }
  for (int i = 0; i < count; ++i) {
    Rng rng(mix(seed, i));
    Scene scene(rng, edition);
    script(scene);
    std::move(scene).add_to(suite, op, kind);
  }
}

DType number_dtype(Rng& rng) { return kDTypes[rng.between(1, std::ssize(kDTypes) - 1)]; }

Dims broadcastable(Rng& rng, Dims sizes) {
  if (is_vast(sizes)) return sizes;
  if (rng.one_in(2)) sizes.erase(sizes.begin(), sizes.begin() + rng.between(0, std::ssize(sizes)));
  for (int64_t& size : sizes) {
    if (rng.one_in(3)) size = 1;
  }
  return sizes;
}

Layout channels_last_layout(const Dims& sizes) {
  Dims order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  return packed_layout(sizes, order);
}

}  // namespace stridewise::conformance::copies
