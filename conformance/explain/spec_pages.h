// The specification as Markdown, made from the op table, the rules and runs of the reference.
#pragma once

#include <map>
#include <string>

#include "conformance/explain/coverage.h"

namespace stridewise::conformance {

// Where PyTorch departs from the spec.
struct Deviation {
  std::string name;
  std::vector<std::string> rules;
  std::vector<std::string> ops;  // Empty for every op that uses those rules.
  std::string cause;
  std::string report;
  std::string versions;
  std::string reproducer;
};

// By file name.
std::map<std::string, std::string> spec_pages(const Coverage& coverage,
                                              const std::vector<Deviation>& deviations);

}  // namespace stridewise::conformance
