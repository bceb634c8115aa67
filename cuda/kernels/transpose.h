// Copies whose two sides are contiguous along different axes. A block reads a tile along the
// source, turns it in shared memory, and writes it along the destination.
//
// Both kernels move packets of `kPack` elements. Where the layout allows, 1 and 2-byte elements
// are packed to the 4 bytes of a shared-memory bank. Offsets count packets.
#pragma once

#include "cuda/kernels/indexer.h"

namespace stridewise::cuda {

// The most axes that can make up a side of a matrix.
inline constexpr int kMaxSideAxes = 8;

// A batch of matrices. A row is contiguous in the source and a column in the destination. Either
// index may run over several axes, so a permutation of many short axes has full tiles too.
template <class Element, int kPack>
struct Transpose {
  using Packet = std::array<Element, kPack>;

  static constexpr int kThreads = 256;
  // In packets. An unaligned line wastes a sector, so lines are long enough to bear that.
  static constexpr int kSide = kPack > 1 || sizeof(Element) > 4 ? 32
                               : sizeof(Element) == 4           ? 64
                               : sizeof(Element) == 2           ? 96
                                                                : 160;
  static constexpr int kLines = kSide * kPack;
  // An odd number of banks, or of packets if they are wider: a column meets no bank twice.
  static constexpr int kPitch = kSide + (sizeof(Packet) < 4 ? 4 / sizeof(Packet) : 1);

  // The operands of `tiles`, after `kTo` and `kFrom`.
  static constexpr int kFirstRow = 2;
  static constexpr int kFirstColumn = 3;

  struct Shared {
    SharedArray<int64_t, kLines> row_offsets;
    SharedArray<int64_t, kLines> column_offsets;
    SharedArray<Packet, kLines * kPitch> tile;
  };

  Global<Packet> to;
  Global<Packet> from;
  Indexer<1, kMaxSideAxes> rows;     // Where each starts in the source.
  Indexer<1, kMaxSideAxes> columns;  // Where each starts in the destination.
  Indexer<4> tiles;                  // One for each block.

  template <class Thread>
  STRIDEWISE_DEVICE void run(Thread& thread, Shared& shared) const {
    const auto origin = tiles.locate(thread.block);
    const int height = lines_within(rows.count - origin[kFirstRow]);
    const int width = lines_within(columns.count - origin[kFirstColumn]);
    const int line = thread.index;
    shared.row_offsets.store(thread, line, origin[kFrom] + rows.locate(origin[kFirstRow] + line)[0],
                             line < height);
    shared.column_offsets.store(
        thread, line, origin[kTo] + columns.locate(origin[kFirstColumn] + line)[0], line < width);
    thread.barrier();
    read_rows(thread, shared, height, width / kPack);
    thread.barrier();
    write_columns(thread, shared, height / kPack, width / kPack);
  }

 private:
  static constexpr int kWarps = kThreads / kWarpSize;
  static constexpr int kRowsInFlight = 4;
  // A warp starts each line of single elements at the beginning of a sector, which may take one
  // more request.
  static constexpr bool kAligns = kPack == 1;
  static constexpr int kRequests = kSide / kWarpSize + (kAligns ? 1 : 0);
  static_assert(kLines <= kThreads && kLines % (kWarps * kRowsInFlight) == 0);

  STRIDEWISE_DEVICE static int lines_within(int64_t left) {
    return left < kLines ? static_cast<int>(left) : kLines;
  }

  // The rows of one packet lie apart, so that those of neighbouring packets are neighbours.
  STRIDEWISE_DEVICE static int slot(int packet_row, int row_in_packet, int packet_column) {
    return (row_in_packet * kSide + packet_row) * kPitch + packet_column;
  }

  template <class Thread>
  STRIDEWISE_DEVICE void read_rows(Thread& thread, Shared& shared, int height, int packets) const {
    const int lane = thread.index % kWarpSize;
    STRIDEWISE_KEEP_LOOP
    for (int first = thread.index / kWarpSize; first < height; first += kWarps * kRowsInFlight) {
      std::array<std::array<Packet, kRequests>, kRowsInFlight> loaded;
      std::array<int, kRowsInFlight> starts;
      STRIDEWISE_UNROLL
      for (int i = 0; i < kRowsInFlight; ++i) {
        const int row = first + i * kWarps;
        const int64_t offset = shared.row_offsets.load(thread, row, row < height);
        starts[i] = lane - (kAligns ? from.lead(offset) : 0);
        STRIDEWISE_UNROLL
        for (int request = 0; request < kRequests; ++request) {
          const int column = starts[i] + request * kWarpSize;
          loaded[i][request] =
              from.load(thread, offset + column, row < height && within(column, packets));
        }
      }
      STRIDEWISE_UNROLL
      for (int i = 0; i < kRowsInFlight; ++i) {
        const int row = first + i * kWarps;
        STRIDEWISE_UNROLL
        for (int request = 0; request < kRequests; ++request) {
          const int column = starts[i] + request * kWarpSize;
          shared.tile.store(thread, slot(row / kPack, row % kPack, column), loaded[i][request],
                            row < height && within(column, packets));
        }
      }
    }
  }

  // A thread takes a square of `kPack` packets, and transposes it in registers.
  template <class Thread>
  STRIDEWISE_DEVICE void write_columns(Thread& thread, const Shared& shared, int height,
                                       int width) const {
    const int lane = thread.index % kWarpSize;
    STRIDEWISE_KEEP_LOOP
    for (int column = thread.index / kWarpSize; column < width; column += kWarps) {
      std::array<int64_t, kPack> offsets;
      STRIDEWISE_UNROLL
      for (int j = 0; j < kPack; ++j) {
        offsets[j] = shared.column_offsets.load(thread, column * kPack + j);
      }
      const int start = lane - (kAligns ? to.lead(offsets[0]) : 0);
      STRIDEWISE_UNROLL
      for (int request = 0; request < kRequests; ++request) {
        const int row = start + request * kWarpSize;
        std::array<Packet, kPack> square;
        STRIDEWISE_UNROLL
        for (int i = 0; i < kPack; ++i) {
          square[i] = shared.tile.load(thread, slot(row, i, column), within(row, height));
        }
        STRIDEWISE_UNROLL
        for (int j = 0; j < kPack; ++j) {
          Packet turned;
          STRIDEWISE_UNROLL
          for (int i = 0; i < kPack; ++i) turned[i] = square[i][j];
          to.store(thread, offsets[j] + row, turned, within(row, height));
        }
      }
    }
  }
};

// Between a few planes and the pixels that interleave them, where a square tile would be nearly
// empty. Shared memory holds a run of whole pixels.
template <class Element, int kPack>
struct Channels {
  using Packet = std::array<Element, kPack>;

  static constexpr int kThreads = 128;
  static constexpr int kPacketsPerThread = 8;
  static constexpr int kCapacity = kThreads * kPacketsPerThread;
  // So many packets fill the banks once.
  static constexpr int kBankRow = kBanks * kBankBytes / sizeof(Packet);
  static constexpr int kGap = sizeof(Packet) < kBankBytes ? kBankBytes / sizeof(Packet) : 1;

  // The operands of `tiles`.
  static constexpr int kPixels = 0;
  static constexpr int kPlanes = 1;
  static constexpr int kPosition = 2;

  struct Shared {
    SharedArray<Packet, kCapacity + kCapacity / kBankRow * kGap> pixels;
  };

  Global<Packet> pixels;
  Global<Packet> planes;
  bool interleaves;  // The pixels are the destination.
  int channels;
  int64_t plane_stride;
  int64_t plane_length;
  // Each plane gets a span of whole warps, which starts with a sector. If the plane may start
  // inside that sector, a block takes a sector less of it than the span.
  int tile_length;
  Divider by_span;
  Indexer<3> tiles;

  template <class Thread>
  STRIDEWISE_DEVICE void run(Thread& thread, Shared& shared) const {
    const auto origin = tiles.locate(thread.block);
    const int64_t left = plane_length - origin[kPosition];
    const int length = left < tile_length ? static_cast<int>(left) : tile_length;
    const Global<Packet> tile_pixels{pixels.address(origin[kPixels])};
    const Global<Packet> tile_planes{planes.address(origin[kPlanes])};
    if (interleaves) {
      read_planes(thread, shared, tile_planes, length);
      thread.barrier();
      write_pixels(thread, shared, tile_pixels, length * channels);
    } else {
      read_pixels(thread, shared, tile_pixels, length * channels);
      thread.barrier();
      write_planes(thread, shared, tile_planes, length);
    }
  }

 private:
  struct InPlane {
    int64_t offset;
    int first_element;  // Among the pixels.
    bool active;
  };

  STRIDEWISE_DEVICE InPlane in_plane(Global<Packet> tile, int item, int length) const {
    auto channel = static_cast<uint32_t>(item);
    const auto in_span = static_cast<int>(by_span.divide(channel));
    const int position = in_span - tile.lead(channel * plane_stride);
    return {channel * plane_stride + position,
            position * kPack * channels + static_cast<int>(channel),
            static_cast<int>(channel) < channels && within(position, length)};
  }

  // An odd number of channels spreads a plane over the banks by itself. An even one needs gaps.
  // Unsigned, since that of an inactive thread may wrap.
  STRIDEWISE_DEVICE uint32_t slot(uint32_t packet) const {
    return packet + (channels % 2 == 0 ? packet / kBankRow * kGap : 0);
  }
  STRIDEWISE_DEVICE int element_slot(const InPlane& place, int j) const {
    const auto element = static_cast<uint32_t>(place.first_element + j * channels);
    return slot(element / kPack) * kPack + element % kPack;
  }

  template <class Thread>
  STRIDEWISE_DEVICE void read_planes(Thread& thread, Shared& shared, Global<Packet> from,
                                     int length) const {
    std::array<Packet, kPacketsPerThread> loaded;
    STRIDEWISE_UNROLL
    for (int i = 0; i < kPacketsPerThread; ++i) {
      const InPlane place = in_plane(from, i * kThreads + thread.index, length);
      loaded[i] = from.load(thread, place.offset, place.active);
    }
    STRIDEWISE_UNROLL
    for (int i = 0; i < kPacketsPerThread; ++i) {
      const InPlane place = in_plane(from, i * kThreads + thread.index, length);
      STRIDEWISE_UNROLL
      for (int j = 0; j < kPack; ++j) {
        shared.pixels.store(thread, element_slot(place, j), loaded[i][j], place.active);
      }
    }
  }

  template <class Thread>
  STRIDEWISE_DEVICE void write_planes(Thread& thread, const Shared& shared, Global<Packet> to,
                                      int length) const {
    STRIDEWISE_UNROLL
    for (int i = 0; i < kPacketsPerThread; ++i) {
      const InPlane place = in_plane(to, i * kThreads + thread.index, length);
      Packet packet;
      STRIDEWISE_UNROLL
      for (int j = 0; j < kPack; ++j) {
        packet[j] =
            shared.pixels.template load<Element>(thread, element_slot(place, j), place.active);
      }
      to.store(thread, place.offset, packet, place.active);
    }
  }

  template <class Thread>
  STRIDEWISE_DEVICE void read_pixels(Thread& thread, Shared& shared, Global<Packet> from,
                                     int count) const {
    std::array<Packet, kPacketsPerThread> loaded;
    STRIDEWISE_UNROLL
    for (int i = 0; i < kPacketsPerThread; ++i) {
      const int item = i * kThreads + thread.index - from.lead(0);
      loaded[i] = from.load(thread, item, within(item, count));
    }
    STRIDEWISE_UNROLL
    for (int i = 0; i < kPacketsPerThread; ++i) {
      const int item = i * kThreads + thread.index - from.lead(0);
      shared.pixels.store(thread, slot(item), loaded[i], within(item, count));
    }
  }

  template <class Thread>
  STRIDEWISE_DEVICE void write_pixels(Thread& thread, const Shared& shared, Global<Packet> to,
                                      int count) const {
    STRIDEWISE_UNROLL
    for (int i = 0; i < kPacketsPerThread; ++i) {
      const int item = i * kThreads + thread.index - to.lead(0);
      to.store(thread, item, shared.pixels.load(thread, slot(item), within(item, count)),
               within(item, count));
    }
  }
};

}  // namespace stridewise::cuda
