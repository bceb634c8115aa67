// How two entries differ, one aspect at a time.
#pragma once

#include <span>

#include "conformance/answer.h"
#include "spec/claims.h"

namespace stridewise::conformance {

// One line for a person; nothing if they agree.
using Difference = std::optional<std::string>;

// A dense tensor itself, the components of a nested one, or the items of a list.
std::span<const DenseEntry> parts_of(const Entry& entry);

// The name that the entry aliases; that of its first item, for a list.
Aliases aliases_of(const Entry& entry);

bool reports_strides(const Entry& entry);

// The kind of result, its dtype and its sizes. Only PyTorch's profile tells the nested layouts
// apart.
Difference shape_difference(const Entry& expected, const Entry& actual,
                            Profile profile = Profile::PyTorch);

// These need entries of the same shape. What `actual` does not report differs.
Difference values_difference(const Entry& expected, const Entry& actual);
Difference aliasing_difference(const Entry& expected, const Entry& actual);
Difference significant_strides_difference(const Entry& expected, const Entry& actual);
Difference all_strides_difference(const Entry& expected, const Entry& actual);

// With `may_be_resized`, only the elements that both have are compared.
Difference storage_difference(const Elements& expected, const Elements& actual,
                              bool may_be_resized);

// First lines, with running counters such as `j904` masked.
bool same_message(std::string_view expected, std::string_view actual);

}  // namespace stridewise::conformance
