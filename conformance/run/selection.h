// Which cases a run takes.
#pragma once

#include "conformance/suite/suite.h"
#include "spec/claims.h"
#include "spec/rule.h"

namespace stridewise::conformance {

// Visits the same cases each time that it is called.
using CaseSource = std::function<void(const CaseVisitor&)>;

CaseSource suite_source(Depth depth = Depth::Default);
// Throws `Malformed`, from the source, with the file and line. A case with no id gets its number.
CaseSource file_source(const std::string& path);

// A term is the start of an id, or `op=`, `rule=` or `dtype=` with names parted by commas.
class Filter {
 public:
  // Throws for an unknown op, rule or dtype.
  Filter(const std::vector<std::string>& only, const std::vector<std::string>& skip);

  // A case must meet one `only` term of each sort that there is, and no `skip` term.
  bool takes(const Case& test) const;

 private:
  struct Terms {
    explicit Terms(const std::vector<std::string>& terms);
    bool by_id(const Case& test) const;
    bool by_op(const Case& test) const;
    bool by_dtype(const Case& test) const;
    bool by_rule(const Case& test) const;

    std::vector<std::string> prefixes;
    std::vector<const Op*> ops;
    std::vector<DType> dtypes;
    std::vector<const Rule*> rules;
  };

  Terms only_;
  Terms skip_;
};

struct Shard {
  int64_t index = 1;  // From 1.
  int64_t count = 1;

  // From "2/4".
  static Shard parse(std::string_view text);
  bool takes(const Case& test) const;
};

CaseSource filtered(CaseSource source, std::function<bool(const Case&)> takes);

int64_t count_cases(const CaseSource& source);

inline constexpr int64_t kQuickCases = 5000;

// About `size` of the claimed cases, which reach every rule and outcome that they all do.
CaseSource quick_sample(CaseSource source, Claims claims, int64_t size = kQuickCases);

// The claimed cases in the order that makes most of a short time: one for each rule and outcome,
// then ever wider samples, the commonest shapes first, since a compiler pays for each new one.
CaseSource most_telling_first(CaseSource source, Claims claims);

}  // namespace stridewise::conformance
