#include "optimized/cpu/random.h"

#include <utility>

#include "optimized/cpu/copy.h"
#include "optimized/cpu/kernels/words.h"
#include "optimized/cpu/recipe.h"
#include "optimized/cpu/storage.h"
#include "optimized/cpu/threads.h"
#include "optimized/cpu/walk.h"
#include "optimized/cpu/writer.h"

namespace stridewise::optimized::cpu {
namespace {

// A number takes about as long as copying this many bytes.
constexpr int64_t kCostOfNumber = 16;
constexpr int64_t kBoxBytes = 128 << 10;
constexpr int64_t kBoxRun = 384;
static_assert(kBoxBytes <= kScratchBytes);

// A batch, with room for the groups and counters that it starts and ends inside.
constexpr int64_t kMostWords = 2 * (Recipe::kBatch + 2) + 4 + kSpareWords;
using WordBuffer = std::array<std::uint32_t, kMostWords>;

class Philox {
 public:
  explicit Philox(std::uint64_t seed) : seed_(seed) {}

  // Words [first, first + count) of the stream.
  const std::uint32_t* words(int64_t first, int64_t count) {
    philox_words(buffer_.data(), seed_, first / 4, (first % 4 + count + 3) / 4);
    return buffer_.data() + first % 4;
  }

 private:
  std::uint64_t seed_;
  alignas(kLine) WordBuffer buffer_;
};

class Twister {
 public:
  explicit Twister(std::uint64_t seed) {
    auto word = static_cast<std::uint32_t>(seed);
    for (std::uint32_t index = 0; index < kTwisterState; ++index) {
      state_[index] = word;
      word = 1812433253 * (word ^ (word >> 30)) + index + 1;
    }
  }

  // The same, but only forwards. Passing over a word takes a fraction of the time of using it,
  // which is what lets threads share one stream.
  const std::uint32_t* words(int64_t first, int64_t count) {
    while (position_ < first) advance(nullptr, std::min(first - position_, 2 * Recipe::kBatch));
    advance(buffer_.data(), count);
    return buffer_.data();
  }

 private:
  void advance(std::uint32_t* words, int64_t count) {
    if (start_ + kTwisterState + count + kSpareWords > std::ssize(state_)) {
      std::copy_n(&state_[start_], kTwisterState, state_.begin());
      start_ = 0;
    }
    twister_words(words, &state_[start_], count);
    start_ += count;
    position_ += count;
  }

  int64_t position_ = 0;
  int64_t start_ = 0;
  alignas(kLine) std::array<std::uint32_t, kTwisterState + 2 * kMostWords> state_;
  alignas(kLine) WordBuffer buffer_;
};

// Writes numbers [first, first + total) of the stream side by side.
template <class Stream>
void generate(std::byte* to, int64_t first, int64_t total, const Recipe& recipe, Stream& stream,
              Writer& writer) {
  const int64_t size = recipe.bytes_per_number();
  const int64_t words = recipe.words_per_number();
  const int64_t group = recipe.group();
  writer.write(to, total, size, [&](std::byte* place, int64_t start, int64_t length) {
    for (int64_t done = 0; done < length; done += Recipe::kBatch) {
      const int64_t count = std::min(Recipe::kBatch, length - done);
      const int64_t number = first + start + done;
      const int64_t skip = number & (group - 1);
      const int64_t whole = (skip + count + group - 1) & -group;
      recipe.make(place + done * size, stream.words((number - skip) * words, whole * words), skip,
                  count);
    }
  });
}

struct Target {
  std::byte* data;  // Its lowest address.
  int64_t numbers;
  Effort effort;
};

// Shares the first `count` numbers among the threads, in memory order. `last(stream)` follows on
// the thread that wrote the end.
template <class Stream, class Last>
void generate_run(const Target& to, int64_t count, const Recipe& recipe, std::uint64_t seed,
                  const Last& last) {
  constexpr int64_t kShare = 64;
  parallel_for(to.effort.threads, (count + kShare - 1) / kShare, [&](int64_t begin, int64_t end) {
    Stream stream(seed);
    const int64_t first = begin * kShare;
    {
      Writer writer(to.effort.stores);
      generate(to.data + first * recipe.bytes_per_number(), first,
               std::min(end * kShare, count) - first, recipe, stream, writer);
    }
    if (end * kShare >= count) last(stream);
  });
}

// PyTorch's mt19937 fills in memory order. It pairs normal numbers in blocks of 16 if the tensor is
// row-major, and then draws its last 16 again if there is a remainder.
void fill_twister(const Target& to, DType dtype, bool row_major, const RandomFill& fill) {
  constexpr int64_t kBlock = 16;
  Pairing pairing = Pairing::RadiusFirst;
  if (fill.distribution == Distribution::Normal) {
    pairing = row_major && to.numbers >= kBlock ? Pairing::Sixteens : Pairing::AngleFirst;
  }
  const Recipe recipe(fill, dtype, pairing);
  const int64_t rest = pairing == Pairing::Sixteens ? to.numbers % kBlock : 0;
  generate_run<Twister>(to, to.numbers - rest, recipe, fill.seed, [&](Twister& stream) {
    if (rest == 0) return;
    // The 16-bit floats do not draw the remainder first.
    const int64_t drawn = element_size(dtype) == 2 ? to.numbers - rest : to.numbers;
    const int64_t words = recipe.words_per_number();
    recipe.make(to.data + (to.numbers - kBlock) * recipe.bytes_per_number(),
                stream.words(drawn * words, kBlock * words), 0, kBlock);
  });
}

// The source of `plan` is the logical index. Each box is generated in that order, then permuted.
void fill_boxes(const Plan& plan, Operand to, const Recipe& recipe, std::uint64_t seed,
                Effort effort) {
  const int64_t parts = to.item / recipe.bytes_per_number();
  const Boxes boxes(plan, kBoxBytes / to.item, kBoxRun);
  const Dims logical_order = order_on(plan, &PerOperand::from);
  parallel_for(effort.threads, boxes.count(), [&](int64_t begin, int64_t end) {
    std::byte* buffer = scratch(Scratch::Boxes);
    Philox stream(seed);
    Writer writer(Stores::Cached);
    for (int64_t index = begin; index < end; ++index) {
      Plan box = boxes[index];
      Plan runs{{}, {0, std::exchange(box.offset.from, 0)}};
      int64_t stride = 1;
      for (const int64_t dim : logical_order) {
        Axis& axis = box.axes[dim];
        runs.axes.push_back({axis.size, {stride, std::exchange(axis.stride.from, stride)}});
        stride *= axis.size;
      }
      simplify(runs);
      if (runs.axes[0].stride.from != 1) runs.axes.insert(runs.axes.begin(), Axis{});
      for_each_row(runs, 0, stride, [&](const PerOperand& at, int64_t count) {
        generate(buffer + at.to * to.item, at.from * parts, count * parts, recipe, stream, writer);
      });
      simplify(box);
      copy_planned(box, to, buffer, {1, effort.stores});
    }
  });
}

}  // namespace

void fill_random(const Tensor& to, const RandomFill& fill) {
  const Plan plan = make_plan(to.layout, row_major(to.sizes()));
  const bool in_order = classify(plan).pattern == Pattern::Run;
  const Operand memory{host(to.storage).data(), element_size(to.dtype)};
  const Target target{memory.data + plan.offset.to * memory.item,
                      plan.numel() * (is_complex(to.dtype) ? 2 : 1),
                      prepare_to_write(to, plan.numel(), kCostOfNumber)};
  if (fill.generator == Generator::Mt19937) return fill_twister(target, to.dtype, in_order, fill);

  const Recipe recipe(fill, to.dtype, Pairing::RadiusFirst);
  if (!in_order) return fill_boxes(plan, memory, recipe, fill.seed, target.effort);
  generate_run<Philox>(target, target.numbers, recipe, fill.seed, [](Philox& /*stream*/) {});
}

}  // namespace stridewise::optimized::cpu
