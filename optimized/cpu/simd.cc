#include "optimized/cpu/simd.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwy/targets.h>

#include <atomic>
#include <boost/algorithm/string/case_conv.hpp>
#include <cstdlib>
#include <stdexcept>

namespace stridewise::optimized::cpu {
namespace {

// Highway numbers targets with one bit each, lower for better ones.
const std::vector<std::int64_t>& runnable() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

std::atomic<std::size_t> chosen = 0;

std::string name_of(std::int64_t target) {
  return boost::to_lower_copy(std::string(hwy::TargetName(target)));
}

void choose(std::string_view name, std::string_view context) {
  for (std::size_t index = 0; index < runnable().size(); ++index) {
    if (name_of(runnable()[index]) != boost::to_lower_copy(std::string(name))) continue;
    hwy::DisableTargets(runnable()[index] - 1);
    chosen = index;
    return;
  }
  throw std::invalid_argument(fmt::format("{}this machine has no SIMD target \"{}\"; it has {}",
                                          context, name, fmt::join(simd_targets(), ", ")));
}

}  // namespace

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : runnable()) names.push_back(name_of(target));
  return names;
}

std::string simd_target() {
  read_simd_environment();
  return name_of(runnable()[chosen]);
}

void set_simd_target(std::string_view name) {
  read_simd_environment();
  choose(name, "");
}

void read_simd_environment() {
  [[maybe_unused]] static const bool done = [] {
    const char* name = std::getenv("STRIDEWISE_SIMD");
    if (name && *name) choose(name, "STRIDEWISE_SIMD: ");
    return true;
  }();
}

}  // namespace stridewise::optimized::cpu
