// Bugs planted in the optimized back end, to measure how many the suite and the fuzzer find.
#pragma once

#include "fuzz/faults/call.h"

namespace stridewise::faults {

enum class Kind : std::uint8_t {
  ViewOrCopy,
  Offset,
  UnitStrides,
  Destination,
  Source,
  Holes,
  Empty,
  Validation,
  Overflow,
  ChannelsLast,
  Preserve,
  ZeroStride,
  Alignment,
  Overlap,
  PaddingValue,
  PaddingWidth,
  FailedOp,
  // No stored report is of these kinds.
  Indexing,
  Refusal,
  Seam,
  Number,
  Random,
  Stale,
};

// Of `self`, in the order of `Value`. An op that has none counts as dense.
enum class On : std::uint8_t { Dense, Strided, Jagged };

struct Fault {
  std::string_view name;
  Kind kind;
  std::vector<const Op*> ops;
  std::string_view sentence;
  void (*strike)(Call&);
  On on = On::Dense;
  // The answer depends on the call's arguments alone. If not, the fault is shown earlier calls.
  bool one_call = true;
};

const std::vector<Fault>& all_faults();

// The optimized back end with `fault`, which must outlive it. It serves one case at a time.
std::unique_ptr<Backend> make_backend(const Fault& fault);

}  // namespace stridewise::faults

// As the `fault` field of a stored case has them.
template <>
inline constexpr std::array stridewise::kEnumNames<stridewise::faults::Kind>{
    "view or copy",
    "storage offset ignored",
    "size-0/1 strides",
    "strided destination",
    "strided source read as dense",
    "jagged holes",
    "empty batch or row",
    "missing validation",
    "index arithmetic overflows",
    "channels_last ambiguity",
    "preserve_format lost",
    "stride 0",
    "misaligned vector access",
    "overlapping writes",
    "padding value",
    "padding width",
    "failed op leaves state changed",
    "wrong index or dimension",
    "wrong refusal",
    "tail, tile or seam",
    "wrong number",
    "random stream",
    "stale state"};
