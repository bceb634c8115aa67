// Shrinks an elementwise loop over strided operands to its fewest dimensions, and names its shape.
// It is pure, counts in elements, and serves every device.
//
// The law: a plan visits the same set of (destination, source, source) addresses as its layouts.
#pragma once

#include <array>
#include <boost/container/small_vector.hpp>

#include "spec/layout.h"

namespace stridewise::optimized {

// One number for each operand. An absent source has zeros.
struct PerOperand {
  int64_t to = 0;
  int64_t from = 0;
  int64_t other = 0;  // The second source.

  void advance(const PerOperand& stride, int64_t count) {
    to += stride.to * count;
    from += stride.from * count;
    other += stride.other * count;
  }
  bool operator==(const PerOperand&) const = default;
};

struct Axis {
  int64_t size = 1;
  PerOperand stride;

  bool operator==(const Axis&) const = default;
};

using Axes = boost::container::small_vector<Axis, 6>;

struct Plan {
  // Innermost first: by rising destination stride, which is never negative, with zeros last. There
  // is always one. Only a lone axis can have size 0 or 1, and then its strides are 1.
  Axes axes;
  PerOperand offset;

  int64_t numel() const;
  // The addresses of element `index`, counted with axis 0 running fastest.
  PerOperand address(int64_t index) const;
};

// The layouts have equal sizes. Any stride may be negative or zero.
Plan make_plan(const Layout& to);
Plan make_plan(const Layout& to, const Layout& from);
Plan make_plan(const Layout& to, const Layout& from, const Layout& other);

// Drops, reorders and fuses the axes of a plan that was put together by hand.
void simplify(Plan& plan);

// True if no two elements can share a destination address. It may miss interleaved layouts.
bool writes_once(const Plan& plan);

// How the first source lies against the destination.
enum class Pattern : std::uint8_t {
  Run,           // One axis, with stride 1 on both sides.
  Rows,          // Axis 0 has stride 1 on both sides.
  Transpose,     // Axis 0 has stride 1 in the destination, and axis `across` in the source.
  Interleave,    // A transpose that packs a few planes into pixels: axis 0 is the channels.
  Deinterleave,  // A transpose that splits pixels into a few planes: `across` is the channels.
  General,
};

inline constexpr int64_t kFewChannels = 4;

struct Classification {
  Pattern pattern = Pattern::General;
  int across = 0;  // Only for the three transposes.
};

Classification classify(const Plan& plan);

}  // namespace stridewise::optimized
