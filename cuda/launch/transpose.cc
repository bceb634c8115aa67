#include "cuda/launch/transpose.h"

#include <algorithm>

namespace stridewise::cuda {
namespace {

using optimized::Axes;
using optimized::Axis;
using optimized::PerOperand;

// Up to here, interleaved channels fill a run of pixels better than a square tile.
constexpr int64_t kMostChannels = 16;
constexpr int64_t kFewestPixels = 64;
constexpr int64_t kShortestSide = 8;
constexpr int64_t kSmallestMatrix = 256;

// True if both addresses are multiples of `bytes`, and so are the numbers of elements whose bitwise
// or is `counts`.
bool is_aligned(const Loop& loop, int64_t counts, int bytes) {
  return (loop.to | loop.from | (counts * loop.width)) % bytes == 0;
}

// Calls `visitor` with a zero element and the number of them in a packet. Narrow ones are packed if
// `counts` (see `is_aligned`) would be whole packets.
template <class Visitor>
void visit_packet(const Loop& loop, int64_t counts, Visitor visitor) {
  visit_word(loop.width, [&]<class Element>(Element zero) {
    if constexpr (sizeof(Element) < kBankBytes) {
      if (is_aligned(loop, counts, kBankBytes)) {
        return visitor(zero, std::integral_constant<int, kBankBytes / sizeof(Element)>{});
      }
    }
    visitor(zero, std::integral_constant<int, 1>{});
  });
}

int64_t or_of_strides(const Axes& axes, int64_t PerOperand::* operand) {
  int64_t bits = 0;
  for (const Axis& axis : axes) bits |= axis.stride.*operand;
  return bits;
}

int64_t or_of_strides(const Axes& axes) {
  return or_of_strides(axes, &PerOperand::to) | or_of_strides(axes, &PerOperand::from);
}

// One index of a matrix: axes that are contiguous together in `operand`.
struct Side {
  int64_t PerOperand::* operand;
  Axes axes;
  int64_t length;

  // Takes from `rest` the axis that continues this side, if there is one.
  bool extend(Axes& rest) {
    const auto next = std::ranges::find_if(
        rest, [&](const Axis& axis) { return axis.stride.*operand == length; });
    if (next == rest.end() || axes.size() == kMaxSideAxes) return false;
    axes.push_back(*next);
    length *= next->size;
    rest.erase(next);
    return true;
  }
};

void launch_matrices(const Launcher& launcher, const Loop& loop, const Side& rows,
                     const Side& columns, const Axes& batch) {
  const int64_t counts = rows.length | columns.length | or_of_strides(batch) |
                         or_of_strides(rows.axes, &PerOperand::from) |
                         or_of_strides(columns.axes, &PerOperand::to);
  visit_packet(loop, counts, [&]<class Element, class Pack>(Element, Pack pack) {
    using Kernel = Transpose<Element, Pack::value>;
    Kernel kernel{{loop.to}, {loop.from}};
    for (const Axis& axis : rows.axes) add_axis(kernel.rows, axis.size, {axis.stride.from / pack});
    for (const Axis& axis : columns.axes) {
      add_axis(kernel.columns, axis.size, {axis.stride.to / pack});
    }
    add_axis(kernel.tiles, divide_up(rows.length, Kernel::kLines),
             {Kernel::kSide, 0, Kernel::kLines, 0});
    add_axis(kernel.tiles, divide_up(columns.length, Kernel::kLines),
             {0, Kernel::kSide, 0, Kernel::kLines});
    for (const Axis& axis : batch) {
      add_axis(kernel.tiles, axis.size, {axis.stride.to / pack, axis.stride.from / pack, 0, 0});
    }
    launcher.launch(kernel, grid_of(kernel.tiles.count, Kernel::kThreads));
  });
}

void launch_channels(const Launcher& launcher, const Loop& loop, bool interleaves,
                     const Axis& channels, const Axis& pixels, const Axes& batch) {
  const auto in_pixels = interleaves ? &PerOperand::to : &PerOperand::from;
  const auto in_planes = interleaves ? &PerOperand::from : &PerOperand::to;
  const int64_t strides = channels.stride.*in_planes | or_of_strides(batch);
  const bool whole_sectors = is_aligned(loop, strides, kSectorBytes);
  visit_packet(loop, pixels.size | strides, [&]<class Element, class Pack>(Element, Pack pack) {
    using Kernel = Channels<Element, Pack::value>;
    const int count = static_cast<int>(channels.size);
    const int span = Kernel::kCapacity / count / kWarpSize * kWarpSize;
    const int length = span - (whole_sectors ? 0 : kSectorBytes / sizeof(typename Kernel::Packet));
    Kernel kernel{.pixels = {interleaves ? loop.to : loop.from},
                  .planes = {interleaves ? loop.from : loop.to},
                  .interleaves = interleaves,
                  .channels = count,
                  .plane_stride = channels.stride.*in_planes / pack,
                  .plane_length = pixels.size / pack,
                  .tile_length = length,
                  .by_span = Divider(span)};
    add_axis(kernel.tiles, divide_up(kernel.plane_length, length),
             {length * count, length, length});
    for (const Axis& axis : batch) {
      add_axis(kernel.tiles, axis.size,
               {axis.stride.*in_pixels / pack, axis.stride.*in_planes / pack, 0});
    }
    launcher.launch(kernel, grid_of(kernel.tiles.count, Kernel::kThreads));
  });
}

bool are_channels(const Axis& channels, const Axis& pixels, int64_t pixel_stride) {
  return channels.size <= kMostChannels && pixel_stride == channels.size &&
         pixels.size >= kFewestPixels;
}

}  // namespace

bool try_transpose(const Launcher& launcher, const Loop& loop) {
  const int across_index = optimized::classify({loop.axes}).across;
  if (across_index == 0) return false;
  const Axis along = loop.axes[0];
  const Axis across = loop.axes[across_index];
  Axes batch = loop.axes;
  batch.erase(batch.begin() + across_index);
  batch.erase(batch.begin());

  if (are_channels(along, across, across.stride.to)) {
    launch_channels(launcher, loop, /*interleaves=*/true, along, across, batch);
    return true;
  }
  if (are_channels(across, along, along.stride.from)) {
    launch_channels(launcher, loop, /*interleaves=*/false, across, along, batch);
    return true;
  }

  Side rows{&PerOperand::to, {along}, along.size};
  Side columns{&PerOperand::from, {across}, across.size};
  // An axis that would continue both sides goes to the shorter.
  for (bool grew = true; grew;) {
    grew = rows.length <= columns.length ? rows.extend(batch) || columns.extend(batch)
                                         : columns.extend(batch) || rows.extend(batch);
  }
  if (std::min(rows.length, columns.length) < kShortestSide ||
      rows.length * columns.length < kSmallestMatrix) {
    return false;
  }
  launch_matrices(launcher, loop, rows, columns, batch);
  return true;
}

}  // namespace stridewise::cuda
