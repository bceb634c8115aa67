// What an implementation made of a case. A field that is absent was not reported.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "reference/storage.h"
#include "spec/options.h"
#include "spec/scalar.h"
#include "spec/tensor.h"

namespace stridewise::conformance {

using reference::Certainty;

// The values of a tensor in row-major order, or those of a storage.
struct Elements {
  DType dtype = DType::Float32;
  std::vector<std::byte> bytes;
  std::vector<Certainty> certainties;  // Empty if all are exact. `null` on the wire is `Open`.
  // Of each element, for a sparse storage.
  std::optional<std::vector<int64_t>> addresses;
  // What an adapter printed where that is no value of the dtype. Such an element is `Open`.
  std::map<int64_t, std::string> misfits;

  int64_t size() const { return std::ssize(bytes) / element_size(dtype); }
  Certainty certainty(int64_t i) const {
    return certainties.empty() ? Certainty::Exact : certainties[i];
  }
  Element operator[](int64_t i) const {
    Element element;
    std::memcpy(element.bytes.data(), &bytes[i * element_size(dtype)], element_size(dtype));
    return element;
  }
};

// The name that a result aliases; the empty string if none.
using Aliases = std::optional<std::string>;

struct DenseEntry {
  DType dtype = DType::Float32;
  Dims sizes;
  std::optional<Dims> strides;
  std::optional<int64_t> offset;
  Aliases aliases;
  std::optional<Elements> values;
};
struct NestedEntry {
  NestedLayout layout = NestedLayout::Strided;
  DType dtype = DType::Float32;
  Aliases aliases;
  std::vector<DenseEntry> components;
  std::optional<Rows> rows;
};
struct ListEntry {
  std::vector<DenseEntry> items;
};
struct ScalarEntry {
  bool value = false;
};
struct ErrorEntry {
  std::string type;
  std::string message;
};
struct UnsupportedEntry {
  std::string reason;
};
struct AdapterErrorEntry {
  std::string message;
};
struct SkippedEntry {};
struct UnobservedEntry {};

using Entry = std::variant<DenseEntry, NestedEntry, ListEntry, ScalarEntry, ErrorEntry,
                           UnsupportedEntry, AdapterErrorEntry, SkippedEntry, UnobservedEntry>;

// As on the wire.
inline std::string_view kind_of(const Entry& entry) {
  constexpr std::array kKinds{"dense",       "nested",        "list",    "scalar",    "error",
                              "unsupported", "adapter_error", "skipped", "unobserved"};
  return kKinds[entry.index()];
}

struct Answer {
  std::string id;
  std::optional<std::string> unsupported;  // Why the inputs could not be built.
  std::vector<Entry> steps;
  std::vector<std::pair<std::string, Elements>> storages;  // By input.
};

}  // namespace stridewise::conformance
