#include "optimized/cpu/channels.h"

#include "optimized/cpu/kernels/tiles.h"
#include "optimized/cpu/threads.h"
#include "optimized/cpu/walk.h"
#include "optimized/cpu/writer.h"

namespace stridewise::optimized::cpu {
namespace {

// A plan whose axis 0 is a row of pixels, with the channels taken out.
struct Images {
  Plan pixels;
  Axis channels;
  Operand to;
  const std::byte* from;

  void pack(int64_t begin, int64_t end, Stores stores) const {
    const int64_t item = to.item;
    Writer writer(stores);
    for_each_row(pixels, begin, end, [&](const PerOperand& at, int64_t total) {
      const auto produce = [&](std::byte* place, int64_t first, int64_t count) {
        interleave(place, from + (at.from + first) * item, channels.stride.from * item,
                   {item, channels.size, count});
      };
      // Many channels leave the last pixels of each piece to a plain loop.
      writer.write(to.data + at.to * item, total, channels.size * item, produce,
                   channels.size <= kFewChannels ? Writer::kShortPiece : Writer::kPiece);
    });
  }

  void split(int64_t begin, int64_t end, Stores stores) const {
    const int64_t item = to.item;
    // Only a streaming writer has state, so many planes can share the others.
    if (channels.size > kFewChannels) stores = Stores::Cached;
    std::array<Writer, kFewChannels> writers{Writer(stores), Writer(stores), Writer(stores),
                                             Writer(stores)};
    for_each_row(pixels, begin, end, [&](const PerOperand& at, int64_t total) {
      const int64_t step = stores == Stores::Streamed ? Writer::kShortPiece / item : total;
      for (int64_t first = 0; first < total; first += step) {
        const int64_t count = std::min(step, total - first);
        std::array<std::byte*, kTileSide> planes;
        for (int64_t plane = 0; plane < channels.size; ++plane) {
          planes[plane] = writers[plane % kFewChannels].open(
              to.data + (at.to + plane * channels.stride.to + first) * item);
        }
        const std::byte* source = from + (at.from + first * channels.size) * item;
        writers[0].read_ahead(source, count * channels.size * item);
        deinterleave(planes.data(), source, {item, channels.size, count});
        for (int64_t plane = 0; plane < channels.size; ++plane) {
          writers[plane % kFewChannels].close(count * item);
        }
      }
    });
  }
};

}  // namespace

bool try_channels(const Plan& plan, Classification shape, Operand to, const std::byte* from,
                  Effort effort) {
  const Axis& along = plan.axes[0];
  const Axis& across = plan.axes[shape.across];
  const bool packs = along.size <= across.size;
  const Axis& channels = packs ? along : across;
  const Axis& pixels = packs ? across : along;
  const bool few = channels.size <= kFewChannels || channels.size * to.item < kTileSide;
  const bool adjacent = (packs ? pixels.stride.to : pixels.stride.from) == channels.size;
  if (!few || !adjacent || to.item == kTileSide || pixels.size * to.item < kLine) return false;

  Images images{plan, channels, to, from};
  images.pixels.axes[0] = pixels;
  images.pixels.axes.erase(images.pixels.axes.begin() + shape.across);
  parallel_for(effort.threads, images.pixels.numel(), [&](int64_t begin, int64_t end) {
    packs ? images.pack(begin, end, effort.stores) : images.split(begin, end, effort.stores);
  });
  return true;
}

}  // namespace stridewise::optimized::cpu
