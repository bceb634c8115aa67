#include "conformance/download.h"

#include <fmt/core.h>

#include <algorithm>

#include "reference/elements.h"

namespace stridewise::conformance {
namespace {

// Past this many addresses spanned for each one wanted, single transfers are cheaper than one.
constexpr int64_t kSparseRatio = 256;

void read_from_reference(const reference::SparseStorage& storage,
                         const std::vector<int64_t>& addresses, Elements& elements) {
  const int64_t width = element_size(elements.dtype);
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    const auto bytes = std::span(elements.bytes).subspan(i * width, width);
    const Certainty certainty = storage.read(addresses[i] * width, bytes, elements.dtype);
    if (certainty == Certainty::Exact) continue;
    elements.certainties.resize(addresses.size(), Certainty::Exact);
    elements.certainties[i] = certainty;
  }
}

void read_from_device(const Storage& storage, const std::vector<int64_t>& addresses,
                      Elements& elements) {
  const int64_t width = element_size(elements.dtype);
  const auto [first, last] = std::ranges::minmax(addresses);
  std::vector<std::byte> span;
  if ((last - first) / kSparseRatio < std::ssize(addresses)) {
    span.resize((last - first + 1) * width);
    storage.download(first * width, span);
  }
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    const auto bytes = std::span(elements.bytes).subspan(i * width, width);
    if (span.empty()) {
      storage.download(addresses[i] * width, bytes);
    } else {
      std::memcpy(bytes.data(), &span[(addresses[i] - first) * width], width);
    }
  }
}

bool lies_inside_storage(const Tensor& tensor) {
  const Layout& layout = tensor.layout;
  const auto negative = [](int64_t number) { return number < 0; };
  if (layout.strides.size() != layout.sizes.size() || std::ranges::any_of(layout.sizes, negative)) {
    return false;
  }
  if (layout.empty()) return true;
  for (int64_t dim = 0; dim < layout.rank(); ++dim) {
    if (layout.sizes[dim] > 1 && layout.strides[dim] < 0) return false;
  }
  const std::optional<int64_t> needed = storage_needed(layout);
  return layout.offset >= 0 && needed && tensor.storage &&
         *needed <= tensor.storage->size() / element_size(tensor.dtype);
}

}  // namespace

TooLarge::TooLarge(const std::string& what)
    : std::runtime_error(fmt::format("{} is too big to print: the limit is {} elements", what,
                                     kMaxListedElements)) {}

std::optional<Elements> download(const Tensor& tensor) {
  if (!lies_inside_storage(tensor)) return std::nullopt;
  if (tensor.layout.empty()) return Elements{.dtype = tensor.dtype};
  if (checked_numel(tensor.sizes()).value_or(INT64_MAX) > kMaxListedElements) {
    throw TooLarge("a tensor of sizes " + to_string(tensor.sizes()));
  }
  return download(*tensor.storage, tensor.dtype, reference::addresses(tensor.layout));
}

Elements download(const Storage& storage, DType dtype, const std::vector<int64_t>& addresses) {
  Elements elements{.dtype = dtype,
                    .bytes = std::vector<std::byte>(addresses.size() * element_size(dtype))};
  if (const auto* cells = dynamic_cast<const reference::SparseStorage*>(&storage)) {
    read_from_reference(*cells, addresses, elements);
  } else if (!addresses.empty()) {
    read_from_device(storage, addresses, elements);
  }
  return elements;
}

}  // namespace stridewise::conformance
