// The faults, by the code that each would be found in.
#pragma once

#include <algorithm>

#include "fuzz/faults/damage.h"
#include "fuzz/faults/fault.h"
#include "spec/ops.h"

namespace stridewise::faults {

std::vector<Fault> shape_faults();
std::vector<Fault> range_faults();
std::vector<Fault> copy_faults();
std::vector<Fault> kernel_faults();
std::vector<Fault> write_faults();
std::vector<Fault> fill_faults();
std::vector<Fault> nested_faults();
// These alone depend on earlier calls.
std::vector<Fault> chain_faults();

}  // namespace stridewise::faults
