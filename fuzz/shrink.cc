#include "fuzz/shrink.h"

#include <rapidcheck/seq/Create.h>
#include <rapidcheck/shrinkable/Create.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "conformance/case_builder.h"
#include "conformance/execute.h"
#include "reference/backend.h"

namespace stridewise::fuzz {
namespace {

using namespace conformance;

constexpr int64_t kLongestDenseStorage = int64_t{1} << 20;

template <class Visit>
void for_each_name(Step& step, Visit visit) {
  for (Operand& operand : step.operands) {
    if (auto* one = std::get_if<std::string>(&operand)) visit(*one);
    if (auto* many = std::get_if<std::vector<std::string>>(&operand)) {
      std::ranges::for_each(*many, visit);
    }
  }
}

// Every size of an input and every integer argument.
template <class Test, class Visit>
void for_each_number(Test& test, Visit visit) {
  for (auto& input : test.inputs) std::ranges::for_each(input.layout.sizes, visit);
  for (auto& step : test.steps) {
    for (auto& operand : step.operands) {
      if (auto* one = std::get_if<int64_t>(&operand)) visit(*one);
      if (auto* many = std::get_if<Dims>(&operand)) std::ranges::for_each(*many, visit);
    }
  }
}

// Lower is simpler.
std::array<double, 5> size_of(const Case& test) {
  std::array<double, 5> size{static_cast<double>(test.steps.size())};
  auto& [steps, elements, parts, magnitudes, oddities] = size;
  for (const Input& input : test.inputs) {
    elements += static_cast<double>(input.layout.numel());
    parts += static_cast<double>(1 + input.layout.rank());
    magnitudes += static_cast<double>(input.storage + input.layout.offset);
    for (const int64_t stride : input.layout.strides) magnitudes += static_cast<double>(stride);
    oddities += static_cast<int>(input.layout != row_major(input.layout.sizes)) +
                static_cast<int>(input.dtype != DType::Float32) +
                static_cast<int>(input.data.index());
  }
  for (const Step& step : test.steps) {
    for (const Operand& operand : step.operands) {
      const auto* list = std::get_if<Dims>(&operand);
      const auto* scalar = std::get_if<Scalar>(&operand);
      parts += static_cast<double>((operand.index() != 0 ? 1 : 0) +
                                   (list != nullptr ? list->size() : 0));
      oddities +=
          static_cast<int>(scalar != nullptr && scalar->index() != Scalar(int64_t{}).index());
    }
    parts += static_cast<double>(step.uses().size());
  }
  // An inferred size is the simplest, because it follows the input as that shrinks.
  for_each_number(test, [&size](int64_t number) {
    size[3] += number == -1 ? 0.5 : std::abs(static_cast<double>(number));
  });
  oddities += static_cast<int>(test.preserve != Preserve::Permutation);
  return size;
}

// Gives an input whose layout or dtype has changed a storage that suits it.
void refit(Input& input) {
  const int64_t needed = storage_needed(input.layout).value_or(0);
  if (needed > kLongestDenseStorage) {
    input.data = make_sparse_input(input.dtype, input.layout).data;
    input.storage = needed + 1;
    return;
  }
  input.storage = needed;
  if (std::holds_alternative<Sparse>(input.data)) input.data = Scrambled{};
  if (auto* listed = std::get_if<Listed>(&input.data)) {
    listed->bytes.resize(needed * element_size(input.dtype));
  }
}

// The same order of dimensions, without gaps.
Layout packed(Layout layout) {
  Dims order(layout.rank());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int64_t dim) { return layout.strides[dim]; });
  int64_t stride = 1;
  for (const int64_t dim : order) {
    if (layout.strides[dim] == 0) continue;
    layout.strides[dim] = stride;
    stride = wrapping_mul(stride, std::max<int64_t>(layout.sizes[dim], 1));
  }
  return layout;
}

struct BoldestFirst {
  bool operator()(int64_t left, int64_t right) const {
    return std::pair(std::abs(static_cast<double>(left)), left) <
           std::pair(std::abs(static_cast<double>(right)), right);
  }
};

std::set<int64_t, BoldestFirst> nearer_zero(int64_t number) {
  std::set<int64_t, BoldestFirst> numbers{0, 1, 2, number / 2, number - (number > 0 ? 1 : -1)};
  // Ever smaller steps, so that a distant threshold is not approached one at a time.
  for (int64_t step = number / 4; step != 0; step /= 4) numbers.insert(number - step);
  numbers.erase(number);
  return numbers;
}

class Shrinks {
 public:
  explicit Shrinks(const Case& test) : test_(test), size_(size_of(test)) {
    drop_steps();
    fold_steps();
    drop_dimensions();
    lower_equal_numbers();
    for (std::size_t i = 0; i < test.inputs.size(); ++i) simplify_input(i);
    for (std::size_t i = 0; i < test.steps.size(); ++i) simplify_step(i);
    offer([](Case& next) { next.preserve = Preserve::Permutation; });
  }

  std::vector<Case> take() && { return std::move(shrinks_); }

 private:
  template <class Change>
  void offer(Change change) {
    Case next = test_;
    change(next);
    std::set<std::string> names;
    for (const Input& input : next.inputs) names.insert(input.name);
    std::erase_if(next.steps, [&](const Step& step) {
      const auto made = [&](const std::string& name) { return names.contains(name); };
      if (!std::ranges::all_of(step.uses(), made)) return true;
      names.insert(step.name);
      return false;
    });
    next = tidied(std::move(next));
    if (!next.steps.empty() && size_of(next) < size_) shrinks_.push_back(std::move(next));
  }

  template <class Change>
  void offer_layout(std::size_t input, Change change) {
    for (const bool pack : {true, false}) {
      offer([&](Case& next) {
        Layout& layout = next.inputs[input].layout;
        change(layout);
        if (pack) layout = packed(layout);
        refit(next.inputs[input]);
      });
    }
  }

  void drop_steps() {
    const auto count = std::ssize(test_.steps);
    for (int64_t kept = 1; kept < count; ++kept)
      offer([&](Case& next) { next.steps.resize(kept); });
    for (int64_t i = 0; i < count; ++i) {
      const Step& step = test_.steps[i];
      offer([&](Case& next) { next.steps.erase(next.steps.begin() + i); });
      for (const std::string& stand_in : step.uses()) {
        offer([&](Case& next) { replace(next, i, stand_in); });
      }
    }
  }

  static void replace(Case& test, int64_t step, const std::string& stand_in) {
    const std::string gone = test.steps[step].name;
    test.steps.erase(test.steps.begin() + step);
    for (Step& later : test.steps) {
      for_each_name(later, [&](std::string& name) { name = name == gone ? stand_in : name; });
    }
  }

  // Puts an input with the same layout in the place of a step's result.
  void fold_steps() {
    Execution execution(reference::shared_backend(), test_.inputs, test_.preserve);
    for (int64_t i = 0; i + 1 < std::ssize(test_.steps); ++i) {
      execution.run(test_.steps[i], /*observed=*/false);
      const auto* tensor = std::get_if<Tensor>(execution.latest());
      const auto natural = [](int64_t number) { return number >= 0; };
      if (tensor == nullptr || tensor->layout.offset < 0 || !checked_numel(tensor->sizes()) ||
          !std::ranges::all_of(tensor->layout.strides, natural)) {
        continue;
      }
      offer([&](Case& next) {
        Input& input = next.inputs.emplace_back(
            Input{"folded", tensor->dtype, tensor->layout, 0, Scrambled{static_cast<uint64_t>(i)}});
        refit(input);
        replace(next, i, input.name);
      });
    }
  }

  // From every input and list at once, counted from the end as broadcasting does, since one alone
  // would no longer fit the others.
  void drop_dimensions() {
    int64_t most = 0;
    for (const Input& input : test_.inputs) most = std::max(most, input.layout.rank());
    for (int64_t from_end = 1; from_end <= most; ++from_end) {
      for (const auto arguments : {Arguments::Kept, Arguments::Sizes, Arguments::Dimensions}) {
        offer([&](Case& next) { drop_dimension(next, most - from_end, from_end, arguments); });
      }
    }
  }

  enum class Arguments : std::uint8_t { Kept, Sizes, Dimensions };

  static void drop_dimension(Case& test, int64_t dim, int64_t from_end, Arguments arguments) {
    for (Input& input : test.inputs) {
      Layout& layout = input.layout;
      if (layout.rank() < from_end) continue;
      layout.sizes.erase(layout.sizes.end() - from_end);
      layout.strides.erase(layout.strides.end() - from_end);
      // Without its size of 0 it could be any size.
      if (layout.numel() > input.storage) layout = row_major(Dims(layout.rank(), 1));
      refit(input);
    }
    const int64_t rank = dim + from_end;
    const auto renumber = [&](int64_t& number) {
      number += number < 0 ? rank : 0;
      number -= number > dim ? 1 : 0;
    };
    for (Step& step : test.steps) {
      for (std::size_t i = 0; i < step.operands.size() && arguments != Arguments::Kept; ++i) {
        auto* number = std::get_if<int64_t>(&step.operands[i]);
        auto* list = std::get_if<Dims>(&step.operands[i]);
        if (number != nullptr && step.op->params[i].name.starts_with("dim")) renumber(*number);
        if (list == nullptr) continue;
        if (arguments == Arguments::Sizes) {
          if (std::ssize(*list) >= from_end) list->erase(list->end() - from_end);
        } else {
          const auto names_it = [&](int64_t item) { return item == dim || item == -from_end; };
          list->erase(std::remove_if(list->begin(), list->end(), names_it), list->end());
          std::ranges::for_each(*list, renumber);
        }
      }
    }
  }

  void lower_equal_numbers() {
    std::set<int64_t, std::greater<>> numbers;
    for_each_number(test_, [&](int64_t number) { numbers.insert(number); });
    constexpr int kMostNumbers = 8;
    int tried = 0;
    for (const int64_t number : numbers) {
      if (number < 2 || ++tried > kMostNumbers) break;
      for (const int64_t lower : nearer_zero(number)) {
        // Lowering all that is higher too keeps offsets in order and inside their tensor.
        for (const bool cap : {false, true}) {
          offer([&](Case& next) {
            for_each_number(next, [&](int64_t& each) {
              each = each == number || (cap && each > lower) ? lower : each;
            });
            std::ranges::for_each(next.inputs, refit);
          });
        }
      }
    }
  }

  void simplify_input(std::size_t i) {
    const Input& input = test_.inputs[i];
    offer_layout(i, [](Layout& layout) { layout = row_major(layout.sizes); });
    offer_layout(i, [](Layout& layout) { layout.offset = 0; });
    offer_layout(i, [](Layout& layout) { layout.offset = std::min<int64_t>(layout.offset, 1); });
    for (int64_t dim = 0; dim < input.layout.rank(); ++dim) {
      for (const int64_t size : nearer_zero(input.layout.sizes[dim])) {
        if (size > input.layout.sizes[dim]) continue;
        offer_layout(i, [&](Layout& layout) { layout.sizes[dim] = size; });
      }
      for (const int64_t stride : nearer_zero(input.layout.strides[dim])) {
        offer([&](Case& next) {
          next.inputs[i].layout.strides[dim] = stride;
          refit(next.inputs[i]);
        });
      }
    }
    if (std::holds_alternative<Sparse>(input.data)) return;
    const Counting readable{1 + 20 * static_cast<int64_t>(i)};
    offer([&](Case& next) { next.inputs[i].data = readable; });
    offer([&](Case& next) {
      for (Input& other : next.inputs) {
        if (other.dtype != input.dtype || std::holds_alternative<Sparse>(other.data)) continue;
        other.dtype = DType::Float32;
        if (std::holds_alternative<Listed>(other.data)) other.data = Scrambled{};
      }
    });
  }

  void simplify_step(std::size_t index) {
    const Step& step = test_.steps[index];
    for (std::size_t i = 0; i < step.operands.size(); ++i) {
      const auto offer_operand = [&](Operand operand) {
        offer([&](Case& next) { next.steps[index].operands[i] = std::move(operand); });
      };
      const Operand& operand = step.operands[i];
      if (!step.op->params[i].required()) offer_operand({});
      if (std::holds_alternative<Scalar>(operand)) offer_operand(Scalar(int64_t{0}));
      if (const auto* number = std::get_if<int64_t>(&operand)) {
        for (const int64_t lower : nearer_zero(*number)) offer_operand(lower);
      }
      if (const auto* names = std::get_if<std::vector<std::string>>(&operand)) {
        for (auto& fewer : without_some(*names)) offer_operand(std::move(fewer));
      }
      if (const auto* list = std::get_if<Dims>(&operand)) simplify_list(*list, offer_operand);
    }
    drop_rows(index);
  }

  // Either half, or one of the first few.
  template <class List>
  static std::vector<List> without_some(const List& list) {
    const auto count = std::ssize(list);
    std::vector<List> lists{List(list.begin(), list.begin() + count / 2),
                            List(list.begin() + count / 2, list.end())};
    for (int64_t i = 0; i < std::min(count, kMostItems); ++i) {
      List& fewer = lists.emplace_back(list);
      fewer.erase(fewer.begin() + i);
    }
    return lists;
  }

  template <class Offer>
  static void simplify_list(const Dims& list, Offer offer_operand) {
    offer_operand(Dims{-1});
    for (Dims& fewer : without_some(list)) offer_operand(std::move(fewer));
    for (int64_t i = 0; i < std::min(std::ssize(list), kMostItems); ++i) {
      auto numbers = nearer_zero(list[i]);
      numbers.insert(-1);
      for (const int64_t number : numbers) {
        Dims changed = list;
        changed[i] = number;
        offer_operand(changed);
      }
    }
  }

  // The same items from all the lists of a step, with or without as many rows of the inputs.
  void drop_rows(std::size_t index) {
    int64_t rows = INT64_MAX;
    for (const Operand& operand : test_.steps[index].operands) {
      if (const auto* list = std::get_if<Dims>(&operand)) rows = std::min(rows, std::ssize(*list));
    }
    if (rows == INT64_MAX || rows == 0) return;
    for (const int64_t count : std::set{(rows + 1) / 2, int64_t{1}}) {
      for (const int64_t first : std::set{int64_t{0}, (rows - count) / 2, rows - count}) {
        for (const bool from_inputs : {true, false}) {
          offer([&](Case& next) {
            for (Operand& operand : next.steps[index].operands) {
              auto* list = std::get_if<Dims>(&operand);
              if (list != nullptr)
                list->erase(list->begin() + first, list->begin() + first + count);
            }
            for (Input& input : next.inputs) {
              if (!from_inputs || input.layout.rank() == 0 || input.layout.sizes[0] != rows)
                continue;
              input.layout.sizes[0] -= count;
              refit(input);
            }
          });
        }
      }
    }
  }

  static constexpr int64_t kMostItems = 12;

  const Case& test_;
  std::array<double, 5> size_;
  std::vector<Case> shrinks_;
};

}  // namespace

Case tidied(Case test) {
  std::set<std::string> used;
  for (Step& step : test.steps)
    for_each_name(step, [&](const std::string& name) { used.insert(name); });
  std::erase_if(test.inputs, [&](const Input& input) { return !used.contains(input.name); });
  std::map<std::string, std::string> renamed;
  const auto rename = [&](std::string& name, const std::string& stem, std::size_t count) {
    if (!name.empty()) name = renamed[name] = count == 0 ? stem : stem + std::to_string(count);
  };
  for (std::size_t i = 0; i < test.inputs.size(); ++i) rename(test.inputs[i].name, "x", i);
  for (std::size_t i = 0; i < test.steps.size(); ++i) {
    for_each_name(test.steps[i], [&](std::string& name) { name = renamed.at(name); });
    rename(test.steps[i].name, "y", i);
  }
  test.observe.reset();
  return test;
}

rc::Shrinkable<Case> shrinkable(Case test) {
  return rc::shrinkable::shrinkRecur(std::move(test), [](const Case& larger) {
    return rc::seq::fromContainer(Shrinks(larger).take());
  });
}

}  // namespace stridewise::fuzz
