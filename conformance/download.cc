#include "conformance/download.h"

#include <fmt/core.h>

#include <algorithm>

#include "reference/elements.h"

namespace stridewise::conformance {
namespace {

// Past this many addresses spanned for each one wanted, single transfers are cheaper than one.
constexpr int64_t kSparseRatio = 256;

// False if not every element is exact, which only the reference knows.
bool read_span(const Storage& storage, DType dtype, int64_t first, std::span<std::byte> bytes) {
  const int64_t position = first * element_size(dtype);
  if (const auto* cells = dynamic_cast<const reference::SparseStorage*>(&storage)) {
    return cells->read(position, bytes, dtype) == Certainty::Exact;
  }
  storage.download(position, bytes);
  return true;
}

bool gather_from_one_span(const Storage& storage, const std::vector<int64_t>& addresses,
                          Elements& elements) {
  const int64_t width = element_size(elements.dtype);
  const auto [first, last] = std::ranges::minmax(addresses);
  if ((last - first) / kSparseRatio >= std::ssize(addresses)) return false;
  std::vector<std::byte> span((last - first + 1) * width);
  if (!read_span(storage, elements.dtype, first, span)) return false;
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    std::memcpy(&elements.bytes[i * width], &span[(addresses[i] - first) * width], width);
  }
  return true;
}

void read_one_by_one(const Storage& storage, const std::vector<int64_t>& addresses,
                     Elements& elements) {
  const int64_t width = element_size(elements.dtype);
  const auto* cells = dynamic_cast<const reference::SparseStorage*>(&storage);
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    const auto bytes = std::span(elements.bytes).subspan(i * width, width);
    if (cells == nullptr) {
      storage.download(addresses[i] * width, bytes);
    } else if (const Certainty certainty = cells->read(addresses[i] * width, bytes, elements.dtype);
               certainty != Certainty::Exact) {
      elements.certainties.resize(addresses.size(), Certainty::Exact);
      elements.certainties[i] = certainty;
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
  if (tensor.layout.strides == row_major(tensor.sizes()).strides) {
    Elements elements{.dtype = tensor.dtype,
                      .bytes = std::vector<std::byte>(tensor.numel() * element_size(tensor.dtype))};
    if (read_span(*tensor.storage, tensor.dtype, tensor.layout.offset, elements.bytes))
      return elements;
  }
  return download(*tensor.storage, tensor.dtype, reference::addresses(tensor.layout));
}

Elements download(const Storage& storage, DType dtype, const std::vector<int64_t>& addresses) {
  Elements elements{.dtype = dtype,
                    .bytes = std::vector<std::byte>(addresses.size() * element_size(dtype))};
  if (!addresses.empty() && !gather_from_one_span(storage, addresses, elements)) {
    read_one_by_one(storage, addresses, elements);
  }
  return elements;
}

}  // namespace stridewise::conformance
