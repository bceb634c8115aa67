#include "conformance/judge/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "reference/copies/conversion.h"
#include "spec/random.h"
#include "spec/rule.h"

namespace stridewise::conformance {
namespace {

bool same_element(const Elements& expected, const Elements& actual, int64_t i) {
  const Certainty certainty = expected.certainty(i);
  if (certainty == Certainty::Open) return true;
  if (actual.certainty(i) == Certainty::Open) return false;
  if (expected[i] == actual[i]) return true;
  const DType dtype = expected.dtype;
  if (!is_floating(dtype) && !is_complex(dtype)) return false;
  const auto same = [&](double wanted, double got) {
    if (std::isnan(wanted) || std::isnan(got)) return std::isnan(wanted) && std::isnan(got);
    if (wanted == got && std::signbit(wanted) == std::signbit(got)) return true;
    return certainty == Certainty::Approximate && std::isfinite(wanted) &&
           std::abs(wanted - got) <= normal_tolerance(dtype, std::abs(wanted));
  };
  const Complex<double> wanted = reference::parts_of(expected[i], dtype);
  const Complex<double> got = reference::parts_of(actual[i], dtype);
  return same(wanted.re, got.re) && same(wanted.im, got.im);
}

std::string element_text(const Elements& elements, int64_t i) {
  if (const auto misfit = elements.misfits.find(i); misfit != elements.misfits.end()) {
    return fmt::format("{}, which is not a {}", misfit->second, name_of(elements.dtype));
  }
  if (elements.certainty(i) == Certainty::Open) return "null";
  const auto text = []<class T>(T held) {
    if constexpr (kIsComplex<T>) {
      return fmt::format("[{}, {}]", held.re, held.im);
    } else {
      return fmt::format("{}", held);
    }
  };
  return std::visit(text, to_scalar(elements[i], elements.dtype));
}

// Compares the first `count` elements. `place(i)` names one.
template <class Place>
Difference elements_difference(const Elements& expected, const Elements& actual, int64_t count,
                               Place place) {
  if (count == 0) return std::nullopt;
  if (actual.certainties.empty() && std::memcmp(expected.bytes.data(), actual.bytes.data(),
                                                count * element_size(expected.dtype)) == 0) {
    return std::nullopt;
  }
  int64_t first = 0;
  int64_t wrong = 0;
  for (int64_t i = 0; i < count; ++i) {
    if (!same_element(expected, actual, i) && wrong++ == 0) first = i;
  }
  if (wrong == 0) return std::nullopt;
  return fmt::format("{}: expected {}, got {} ({} of {} elements differ)", place(first),
                     element_text(expected, first), element_text(actual, first), wrong, count);
}

Dims index_at(int64_t position, const Dims& sizes) {
  Dims index(sizes.size());
  for (auto dim = std::ssize(sizes) - 1; dim >= 0; --dim) {
    index[dim] = position % sizes[dim];
    position /= sizes[dim];
  }
  return index;
}

template <class Compare>
Difference part_difference(const Entry& expected, const Entry& actual, Compare compare) {
  const auto wanted = parts_of(expected);
  const auto got = parts_of(actual);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    Difference difference = compare(wanted[i], got[i]);
    if (!difference) continue;
    if (std::holds_alternative<DenseEntry>(expected)) return difference;
    const bool list = std::holds_alternative<ListEntry>(expected);
    return fmt::format("{} {}: {}", list ? "item" : "component", i, *difference);
  }
  return std::nullopt;
}

template <class T>
Difference field_difference(std::string_view field, const T& expected, const T& actual) {
  if (expected == actual) return std::nullopt;
  return fmt::format("{}: expected {}, got {}", field, detail::printable(expected),
                     detail::printable(actual));
}

Difference alias_difference(const Aliases& expected, const Aliases& actual) {
  if (!actual) return "the answer does not say what the result aliases";
  if (expected == actual) return std::nullopt;
  const auto text = [](const std::string& name) {
    return name.empty() ? "a storage of its own" : "a view of " + name;
  };
  return fmt::format("expected {}, got {}", text(*expected), text(*actual));
}

Difference layout_difference(const DenseEntry& expected, const DenseEntry& actual, bool all) {
  if (!all && numel(expected.sizes) == 0) return std::nullopt;
  if (!actual.strides || !actual.offset) return "the answer lacks strides or an offset";
  bool same = expected.strides->size() == actual.strides->size();
  for (std::size_t dim = 0; same && dim < expected.sizes.size(); ++dim) {
    same = (*expected.strides)[dim] == (*actual.strides)[dim] || (!all && expected.sizes[dim] == 1);
  }
  if (!same) return field_difference("strides", *expected.strides, *actual.strides);
  return field_difference("offset", *expected.offset, *actual.offset);
}

Difference rows_difference(const NestedEntry& expected, const NestedEntry& actual, bool all) {
  if (!expected.rows) return std::nullopt;
  if (!actual.rows) return "the answer lacks the jagged offsets";
  const Rows& wanted = *expected.rows;
  const Rows& got = *actual.rows;
  bool same = wanted.offsets.size() == got.offsets.size();
  for (std::size_t row = 0; same && row < wanted.offsets.size(); ++row) {
    const bool addresses =
        row < expected.components.size() && numel(expected.components[row].sizes) > 0;
    same = wanted.offsets[row] == got.offsets[row] || (!all && !addresses);
  }
  if (!same) {
    return fmt::format("offsets: expected [{}], got [{}]", fmt::join(wanted.offsets, ", "),
                       fmt::join(got.offsets, ", "));
  }
  if (wanted.lengths == got.lengths) return std::nullopt;
  const auto text = [](const Rows& rows) {
    return rows.lengths ? fmt::format("[{}]", fmt::join(*rows.lengths, ", ")) : "none";
  };
  return fmt::format("lengths: expected {}, got {}", text(wanted), text(got));
}

Difference strides_difference(const Entry& expected, const Entry& actual, bool all) {
  if (const auto* nested = std::get_if<NestedEntry>(&expected)) {
    if (auto found = rows_difference(*nested, std::get<NestedEntry>(actual), all)) return found;
  }
  return part_difference(expected, actual, [all](const DenseEntry& wanted, const DenseEntry& got) {
    return layout_difference(wanted, got, all);
  });
}

std::string masked_first_line(std::string_view message) {
  message = message.substr(0, message.find_first_of("\r\n"));
  message = message.substr(0, message.find_last_not_of(' ') + 1);
  std::string masked;
  bool in_word = false;
  bool in_counter = false;
  for (const char c : message) {
    if (in_counter && c >= '0' && c <= '9') continue;
    in_counter = c == 'j' && !in_word;
    in_word = std::isalnum(static_cast<unsigned char>(c)) != 0;
    masked += c;
  }
  return masked;
}

}  // namespace

std::span<const DenseEntry> parts_of(const Entry& entry) {
  if (const auto* dense = std::get_if<DenseEntry>(&entry)) return {dense, 1};
  if (const auto* nested = std::get_if<NestedEntry>(&entry)) return nested->components;
  if (const auto* list = std::get_if<ListEntry>(&entry)) return list->items;
  return {};
}

Aliases aliases_of(const Entry& entry) {
  if (const auto* nested = std::get_if<NestedEntry>(&entry)) return nested->aliases;
  return parts_of(entry).empty() ? "" : parts_of(entry).front().aliases;
}

bool reports_strides(const Entry& entry) {
  return std::ranges::all_of(parts_of(entry), [](const DenseEntry& part) {
    return part.strides.has_value() && part.offset.has_value();
  });
}

Difference shape_difference(const Entry& expected, const Entry& actual, Profile profile) {
  if (auto found = field_difference("kind", kind_of(expected), kind_of(actual))) return found;
  if (const auto* wanted = std::get_if<NestedEntry>(&expected)) {
    const auto& got = std::get<NestedEntry>(actual);
    if (profile == Profile::PyTorch) {
      if (auto found = field_difference("layout", wanted->layout, got.layout)) return found;
    }
    if (auto found = field_difference("dtype", wanted->dtype, got.dtype)) return found;
  }
  if (auto found = field_difference("number of tensors", parts_of(expected).size(),
                                    parts_of(actual).size())) {
    return found;
  }
  return part_difference(expected, actual, [](const DenseEntry& wanted, const DenseEntry& got) {
    auto found = field_difference("dtype", wanted.dtype, got.dtype);
    return found ? found : field_difference("sizes", wanted.sizes, got.sizes);
  });
}

Difference values_difference(const Entry& expected, const Entry& actual) {
  if (const auto* scalar = std::get_if<ScalarEntry>(&expected)) {
    return field_difference("value", scalar->value, std::get<ScalarEntry>(actual).value);
  }
  const auto compare = [](const DenseEntry& wanted, const DenseEntry& got) -> Difference {
    if (!wanted.values) return std::nullopt;
    const int64_t count = wanted.values->size();
    if (!got.values) {
      if (std::ranges::count(wanted.values->certainties, Certainty::Open) == count) return {};
      return "the answer has no values, or its layout reaches outside its storage";
    }
    if (auto found = field_difference("number of values", count, got.values->size())) return found;
    return elements_difference(*wanted.values, *got.values, count, [&](int64_t i) {
      return "element " + to_string(index_at(i, wanted.sizes));
    });
  };
  return part_difference(expected, actual, compare);
}

Difference aliasing_difference(const Entry& expected, const Entry& actual) {
  if (std::holds_alternative<NestedEntry>(expected)) {
    return alias_difference(aliases_of(expected), aliases_of(actual));
  }
  return part_difference(expected, actual, [](const DenseEntry& wanted, const DenseEntry& got) {
    return alias_difference(wanted.aliases, got.aliases);
  });
}

Difference significant_strides_difference(const Entry& expected, const Entry& actual) {
  return strides_difference(expected, actual, /*all=*/false);
}

Difference all_strides_difference(const Entry& expected, const Entry& actual) {
  return strides_difference(expected, actual, /*all=*/true);
}

Difference storage_difference(const Elements& expected, const Elements& actual,
                              bool may_be_resized) {
  if (expected.addresses != actual.addresses) return "it lists other addresses than the case";
  if (!may_be_resized) {
    if (auto found = field_difference("length", expected.size(), actual.size())) return found;
  }
  return elements_difference(
      expected, actual, std::min(expected.size(), actual.size()), [&](int64_t i) {
        return fmt::format("address {}", expected.addresses ? (*expected.addresses)[i] : i);
      });
}

bool same_message(std::string_view expected, std::string_view actual) {
  return expected == actual || masked_first_line(expected) == masked_first_line(actual);
}

}  // namespace stridewise::conformance
