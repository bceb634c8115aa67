// The `versions` and `platforms` of an expected failure.
#pragma once

#include <string>
#include <string_view>

namespace stridewise::conformance {

// `range` is as ">=2.15, <3"; an empty one holds all. Only as many numbers are compared as a bound
// has, so "==2.15" holds 2.15.1+cpu. Throws `Malformed` for a bad range.
bool version_satisfies(std::string_view version, std::string_view range);

// As "linux-x86_64".
std::string this_platform();

// `name` is a system, a processor, or both. Throws `Malformed` for an unknown one.
bool is_this_platform(std::string_view name);

}  // namespace stridewise::conformance
