// Between nested and padded tensors. Work is shared out by element and never by component, so one
// long component among many short ones slows nothing.
#pragma once

#include "cuda/kernels/indexer.h"

namespace stridewise::cuda {

struct Span {
  int64_t start;
  int64_t length;
};

// Components that differ only in their number of rows.
struct RaggedRows {
  Address base;
  int64_t start_bytes;  // What one step of a span's start is worth.
  Global<Span> spans;   // One for each component. The length counts rows.

  STRIDEWISE_DEVICE Address start_of(const Span& span) const {
    return base + static_cast<uint64_t>(span.start) * start_bytes;
  }
};

// Data and padding are written in one pass over the destination.
template <class W>
struct PadRows {
  static constexpr int kThreads = kItemThreads;
  // The operands of `items`, after `kTo` and `kFrom`, which counts from the component's start.
  static constexpr int kRow = 2;
  static constexpr int kComponent = 3;

  Global<W> to;
  RaggedRows from;
  W padding;
  Indexer<4> items;

  template <class Thread>
  STRIDEWISE_DEVICE void run(Thread& thread) const {
    const auto offsets = items.locate_items(thread);
    const auto spans = load_items(thread, from.spans, items, offsets, kComponent);
    std::array<W, kItemsPerThread> words;
    STRIDEWISE_UNROLL
    for (int i = 0; i < kItemsPerThread; ++i) {
      const bool inside = items.has_item(thread, i) && offsets[i][kRow] < spans[i].length;
      words[i] =
          Global<W>{from.start_of(spans[i])}.load(thread, offsets[i][kFrom], inside, padding);
    }
    store_items(thread, to, items, offsets, [&](int i) { return words[i]; });
  }
};

// Padding, or its inverse, for short components that lie back to back. Each would waste most of a
// sector at both ends, so a block moves its components as one run, through shared memory.
template <class W>
struct ShortRows {
  static constexpr int kThreads = 256;
  static constexpr int kWordsPerThread = 8;
  static constexpr int kCapacity = kThreads * kWordsPerThread;

  struct Shared {
    SharedArray<Span, kThreads> spans;
    SharedArray<W, kCapacity> run;
  };

  Global<W> padded;  // Row-major, and no component is longer than it.
  RaggedRows ragged;
  bool pads;  // `padded` is the destination.
  W padding;
  int64_t batch;
  int components_per_block;
  int row_words;
  int component_words;  // With the padding.
  Divider by_component_words;

  template <class Thread>
  STRIDEWISE_DEVICE void run(Thread& thread, Shared& shared) const {
    const int64_t first = int64_t{thread.block} * components_per_block;
    const int components = batch - first < components_per_block ? static_cast<int>(batch - first)
                                                                : components_per_block;
    const bool has_span = thread.index < components;
    shared.spans.store(thread, thread.index,
                       ragged.spans.load(thread, first + thread.index, has_span), has_span);
    thread.barrier();

    Tile tile{.padded = {padded.address(first * component_words)},
              .run = {ragged.start_of(shared.spans.load(thread, 0))},
              .padded_words = components * component_words};
    const Span last = shared.spans.load(thread, components - 1);
    tile.run_words = position_of(tile, last) + static_cast<int>(last.length) * row_words;
    if (pads) {
      read_run(thread, shared, tile);
      thread.barrier();
      write_padded(thread, shared, tile);
    } else {
      read_padded(thread, shared, tile);
      thread.barrier();
      write_run(thread, shared, tile);
    }
  }

 private:
  // The run is visited from the beginning of its first sector, which may take one more round.
  static constexpr int kRunRounds = kWordsPerThread + 1;

  struct Tile {
    Global<W> padded;
    Global<W> run;
    int padded_words;
    int run_words;

    STRIDEWISE_DEVICE int run_word(int round, int thread) const {
      return round * kThreads + thread - run.lead(0);
    }
    STRIDEWISE_DEVICE bool in_run(int word) const { return within(word, run_words); }
  };

  STRIDEWISE_DEVICE int position_of(const Tile& tile, const Span& span) const {
    return static_cast<int>((ragged.start_of(span) - tile.run.base) / sizeof(W));
  }

  // Where a word of the padded side lies in the run, or -1 if it is not there.
  template <class Thread>
  STRIDEWISE_DEVICE int find_in_run(Thread& thread, const Shared& shared, const Tile& tile,
                                    int word) const {
    auto component = static_cast<uint32_t>(word);
    const auto position = static_cast<int>(by_component_words.divide(component));
    const bool exists = word < tile.padded_words;
    const Span span = shared.spans.load(thread, static_cast<int>(component), exists);
    const bool inside = exists && position < static_cast<int>(span.length) * row_words;
    return inside ? position_of(tile, span) + position : -1;
  }

  template <class Thread>
  STRIDEWISE_DEVICE void read_run(Thread& thread, Shared& shared, const Tile& tile) const {
    std::array<W, kRunRounds> words;
    STRIDEWISE_UNROLL
    for (int round = 0; round < kRunRounds; ++round) {
      const int word = tile.run_word(round, thread.index);
      words[round] = tile.run.load(thread, word, tile.in_run(word));
    }
    STRIDEWISE_UNROLL
    for (int round = 0; round < kRunRounds; ++round) {
      const int word = tile.run_word(round, thread.index);
      shared.run.store(thread, word, words[round], tile.in_run(word));
    }
  }

  template <class Thread>
  STRIDEWISE_DEVICE void write_run(Thread& thread, const Shared& shared, const Tile& tile) const {
    STRIDEWISE_UNROLL
    for (int round = 0; round < kRunRounds; ++round) {
      const int word = tile.run_word(round, thread.index);
      const bool active = tile.in_run(word);
      tile.run.store(thread, word, shared.run.load(thread, word, active), active);
    }
  }

  template <class Thread>
  STRIDEWISE_DEVICE void read_padded(Thread& thread, Shared& shared, const Tile& tile) const {
    std::array<W, kWordsPerThread> words;
    std::array<int, kWordsPerThread> places;
    STRIDEWISE_UNROLL
    for (int round = 0; round < kWordsPerThread; ++round) {
      const int word = round * kThreads + thread.index;
      places[round] = find_in_run(thread, shared, tile, word);
      words[round] = tile.padded.load(thread, word, places[round] >= 0);
    }
    STRIDEWISE_UNROLL
    for (int round = 0; round < kWordsPerThread; ++round) {
      shared.run.store(thread, places[round], words[round], places[round] >= 0);
    }
  }

  template <class Thread>
  STRIDEWISE_DEVICE void write_padded(Thread& thread, const Shared& shared,
                                      const Tile& tile) const {
    STRIDEWISE_UNROLL
    for (int round = 0; round < kWordsPerThread; ++round) {
      const int word = round * kThreads + thread.index;
      const int place = find_in_run(thread, shared, tile, word);
      const W value = shared.run.load(thread, place, place >= 0);
      tile.padded.store(thread, word, place >= 0 ? value : padding, word < tile.padded_words);
    }
  }
};

// A component of the destination that is not empty.
struct Piece {
  int64_t first_row;
  Address origin;  // Where row 0 of the whole would lie in the source, going by this piece.
};

// Writes row-major jagged values from rows that lie anywhere: in a padded tensor, or among holes.
// A thread finds its row's piece by bisection among the few that its block meets.
template <class W>
struct GatherRows {
  static constexpr int kThreads = kItemThreads;
  static constexpr int kRow = 2;  // The operand of `items` after `kTo` and `kFrom`.

  struct Shared {
    SharedArray<Piece, kThreads * kItemsPerThread> pieces;
  };

  Global<W> to;
  Global<Piece> pieces;
  Global<Span> pieces_of_block;
  Indexer<3> items;

  template <class Thread>
  STRIDEWISE_DEVICE void run(Thread& thread, Shared& shared) const {
    const Span mine = pieces_of_block.load(thread, thread.block, true);
    const auto count = static_cast<int>(mine.length);
    STRIDEWISE_KEEP_LOOP
    for (int piece = thread.index; piece < count; piece += thread.block_size) {
      shared.pieces.store(thread, piece, pieces.load(thread, mine.start + piece, true), true);
    }
    thread.barrier();

    const auto offsets = items.locate_items(thread);
    std::array<int, kItemsPerThread> found{};
    STRIDEWISE_KEEP_LOOP
    for (int left = count; left > 1; left -= left / 2) {
      STRIDEWISE_UNROLL
      for (int i = 0; i < kItemsPerThread; ++i) {
        const int middle = found[i] + left / 2;
        if (shared.pieces.load(thread, middle).first_row <= offsets[i][kRow]) found[i] = middle;
      }
    }
    std::array<W, kItemsPerThread> words;
    STRIDEWISE_UNROLL
    for (int i = 0; i < kItemsPerThread; ++i) {
      const Global<W> from{shared.pieces.load(thread, found[i]).origin};
      words[i] = from.load(thread, offsets[i][kFrom], items.has_item(thread, i));
    }
    store_items(thread, to, items, offsets, [&](int i) { return words[i]; });
  }
};

struct Extent {
  int64_t size;
  int64_t stride;
};

// Padding for components that may differ in every size and stride.
template <class W>
struct PadComponents {
  static constexpr int kThreads = kItemThreads;

  Global<W> to;  // Row-major.
  Global<W> from;
  // For each component, its axes from the innermost, and then one more: a size that is 0 if the
  // component is empty, with its offset as the stride.
  Global<Extent> extents;
  W padding;
  int64_t count;
  int rank;
  Divider by_volume;
  std::array<Divider, kMaxAxes> sizes;  // Of the destination.

  template <class Thread>
  STRIDEWISE_DEVICE void run(Thread& thread) const {
    if (count <= INT32_MAX) {
      run_in<uint32_t>(thread);
    } else {
      run_in<uint64_t>(thread);
    }
  }

 private:
  template <class Index>
  struct Cursor {
    Index rest;
    int64_t extents;
    uint64_t offset;
    bool inside;
  };

  template <class Index, class Thread>
  STRIDEWISE_DEVICE void run_in(Thread& thread) const {
    std::array<Cursor<Index>, kItemsPerThread> cursors;
    STRIDEWISE_UNROLL
    for (int i = 0; i < kItemsPerThread; ++i) {
      const bool exists = item_of(thread, i) < count;
      auto component = static_cast<Index>(exists ? item_of(thread, i) : 0);
      const Index rest = by_volume.divide(component);
      const int64_t first = static_cast<int64_t>(component) * (rank + 1);
      const Extent whole = extents.load(thread, first + rank, exists);
      cursors[i] = {rest, first, static_cast<uint64_t>(whole.stride), whole.size > 0};
    }
    STRIDEWISE_KEEP_LOOP
    for (int axis = 0; axis < rank; ++axis) {
      STRIDEWISE_UNROLL
      for (Cursor<Index>& cursor : cursors) {
        const Extent extent = extents.load(thread, cursor.extents + axis, cursor.inside);
        const Index coordinate = sizes[axis].divide(cursor.rest);
        cursor.offset += coordinate * static_cast<uint64_t>(extent.stride);
        cursor.inside = static_cast<int64_t>(coordinate) < extent.size;
      }
    }
    std::array<W, kItemsPerThread> words;
    STRIDEWISE_UNROLL
    for (int i = 0; i < kItemsPerThread; ++i) {
      words[i] =
          from.load(thread, static_cast<int64_t>(cursors[i].offset), cursors[i].inside, padding);
    }
    STRIDEWISE_UNROLL
    for (int i = 0; i < kItemsPerThread; ++i) {
      to.store(thread, item_of(thread, i), words[i], item_of(thread, i) < count);
    }
  }
};

}  // namespace stridewise::cuda
