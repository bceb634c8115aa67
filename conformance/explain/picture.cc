#include "conformance/explain/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "reference/elements.h"

namespace stridewise::conformance {
namespace {

constexpr int64_t kMostAddresses = 48;
constexpr int64_t kMostParts = 8;
constexpr int64_t kMostElements = 1 << 16;
constexpr std::size_t kLineWidth = 92;

using Marks = std::map<int64_t, std::string>;
using Column = std::vector<std::string>;

// The first index at each address, with "+" where there are more.
Marks marks_of(const Tensor& tensor, int64_t cell_size) {
  Marks marks;
  if (checked_numel(tensor.sizes()).value_or(INT64_MAX) > kMostElements) return marks;
  const int64_t width = element_size(tensor.dtype);
  reference::for_each_index(tensor.sizes(), [&](const Dims& index) {
    const int64_t byte = reference::address(tensor.layout, index) * width;
    for (int64_t cell = byte / cell_size; cell * cell_size < byte + width; ++cell) {
      std::string& mark = marks[cell];
      if (mark.empty()) {
        mark = index.empty() ? "()" : fmt::format("{}", fmt::join(index, ","));
      } else if (!mark.ends_with('+')) {
        mark += '+';
      }
    }
  });
  return marks;
}

std::string value_at(const Tensor& tensor, int64_t address) {
  const reference::Datum datum = reference::read_address(tensor, address);
  if (datum.certainty == reference::Certainty::Open) return "?";
  const auto print = []<class T>(T value) {
    if constexpr (kIsComplex<T>) {
      return fmt::format("{:.3g}{:+.3g}i", value.re, value.im);
    } else if constexpr (std::is_same_v<T, double>) {
      return fmt::format("{:.3g}", value);
    } else {
      return fmt::format("{}", value);
    }
  };
  return std::visit(print, to_scalar(datum.element, tensor.dtype));
}

std::set<int64_t> addresses_to_draw(int64_t length, const std::vector<Marks>& rows) {
  std::set<int64_t> addresses;
  if (length <= kMostAddresses) {
    for (int64_t address = 0; address < length; ++address) addresses.insert(address);
  }
  for (const Marks& marks : rows) {
    for (const auto& [address, mark] : marks) addresses.insert(address);
  }
  while (std::ssize(addresses) > kMostAddresses) addresses.erase(std::prev(addresses.end()));
  return addresses;
}

std::size_t width_of(const Column& column) {
  return std::ranges::max(column, {}, &std::string::size).size();
}

// Starts a new block, with the labels again, whenever a line is full.
std::vector<std::string> lay_out(const Column& labels, const std::vector<Column>& columns) {
  std::vector<std::string> lines;
  for (const Column& column : columns) {
    const std::size_t width = width_of(column) + 2;
    if (lines.empty() || lines.back().size() + width > kLineWidth) {
      if (!lines.empty()) lines.emplace_back();
      for (const std::string& label : labels) {
        lines.push_back(fmt::format("{:<{}}", label, width_of(labels)));
      }
    }
    auto line = lines.end() - std::ssize(labels);
    for (const std::string& cell : column) *line++ += fmt::format("{:>{}}", cell, width);
  }
  return lines;
}

}  // namespace

std::vector<Labelled> dense_parts(const std::string& name, const Value& value) {
  std::vector<Labelled> parts;
  const auto add_each = [&](int64_t count, const auto& part) {
    for (int64_t i = 0; i < std::min(count, kMostParts); ++i) {
      parts.push_back({fmt::format("{}[{}]", name, i), part(i)});
    }
  };
  const auto add = [&]<class T>(const T& held) {
    if constexpr (std::is_same_v<T, Tensor>) {
      parts.push_back({name, held});
    } else if constexpr (std::is_same_v<T, TensorList>) {
      add_each(std::ssize(held), [&](int64_t i) { return held[i]; });
    } else if constexpr (!std::is_same_v<T, bool>) {
      add_each(held.batch(), [&](int64_t i) { return held.component(i); });
    }
  };
  std::visit(add, value);
  return parts;
}

std::vector<std::string> draw_storage(const std::vector<Labelled>& tensors) {
  const Tensor& first = tensors.front().tensor;
  const int64_t cell_size = element_size(first.dtype);
  const int64_t length = first.storage->size() / cell_size;
  Column labels{"address", "value"};
  std::vector<Marks> rows;
  for (const auto& [label, tensor] : tensors) {
    labels.push_back(label);
    rows.push_back(marks_of(tensor, cell_size));
  }
  std::vector<Column> columns;
  const Column gap(labels.size(), "...");
  int64_t next = 0;
  for (const int64_t address : addresses_to_draw(length, rows)) {
    if (address != next) columns.push_back(gap);
    Column& column =
        columns.emplace_back(Column{std::to_string(address), value_at(first, address)});
    for (const Marks& marks : rows)
      column.push_back(marks.contains(address) ? marks.at(address) : ".");
    next = address + 1;
  }
  if (next != length) columns.push_back(gap);
  return lay_out(labels, columns);
}

}  // namespace stridewise::conformance
