// What can still be held against an implementation once it has departed from the reference in a
// way that is excused, unclaimed or left to convention.
#pragma once

#include <boost/container/small_vector.hpp>

#include "conformance/case.h"
#include "conformance/judge/truth.h"

namespace stridewise::conformance {

// How far a tensor's layout is known to be the reference's, in falling order.
enum class LayoutMatch : std::uint8_t { Exact, Significant, Unknown };

// How the result of one step stood against the reference's.
struct Agreement {
  LayoutMatch layout = LayoutMatch::Exact;
  bool aliasing = true;
  bool values = true;
  std::string_view aliases;  // What it aliases, or may alias, in the implementation alone.
};

// Keeps views of the names in the case.
class Evidence {
 public:
  Evidence(const Case& test, bool aliasing_is_claimed);

  // The aspects of `step` that depend on an earlier departure. With `Shape`, nothing is left.
  Aspects in_doubt(const Step& step, const StepTruth& truth) const;
  // For a step that succeeded on both sides.
  void record(const Step& step, const StepTruth& truth, const Agreement& agreement);

  bool storage_is_evidence(std::string_view input) const;
  bool may_share_storage(std::string_view left, std::string_view right) const;

 private:
  struct Name {
    std::string_view name;
    std::size_t memory;
    std::size_t tensor;  // The first name of the same tensor: a write returns its destination.
    LayoutMatch layout = LayoutMatch::Exact;
    bool values = true;
  };
  // A storage of the reference, or several that the implementation may have made one.
  struct Memory {
    bool sharing_is_known = true;
    bool contents_are_known = true;
  };

  const Name* find(std::string_view name) const;
  const Name* destination(const Step& step) const;
  boost::container::small_vector<const Name*, 4> operands(const Step& step) const;
  void merge(std::size_t memory, std::size_t into);

  boost::container::small_vector<Name, 8> names_;
  boost::container::small_vector<Memory, 8> memories_;
  std::size_t inputs_;
};

// The name of the tensor that `step` writes, if any.
const std::string* destination_of(const Step& step);

}  // namespace stridewise::conformance
