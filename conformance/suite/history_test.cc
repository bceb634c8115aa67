#include "conformance/suite/history.h"

#include <gtest/gtest.h>

#include "conformance/suite/suite.h"

namespace stridewise::conformance {
namespace {

std::uint64_t fnv1a(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3U;
  return hash;
}

// Users store ids and counts, so these numbers never change. An id hashes its case, with the
// positions of enumerators and of variants' alternatives: new ones go last.
TEST(Suite, KeepsTheCasesOfVersion1) {
  int64_t count = 0;
  std::uint64_t digest = 0;
  for_each_case(Depth::Default, [&](Case&& test) {
    if (first_suite_with(test.id) != 1) return;
    ++count;
    digest += fnv1a(test.id);
  });
  EXPECT_EQ(count, 209'784) << "A new op needs `since`, and other new cases a line in history.cc.";
  EXPECT_EQ(digest, 0x8727594ebc7b747dU);
}

}  // namespace
}  // namespace stridewise::conformance
