#include "reference/storage.h"

#include <algorithm>
#include <stdexcept>

namespace stridewise::reference {

void SparseStorage::upload(std::int64_t position, std::span<const std::byte> bytes) {
  write(position, bytes, Certainty::Exact);
}

void SparseStorage::download(std::int64_t position, std::span<std::byte> bytes) const {
  read(position, bytes, DType::UInt8);
}

void SparseStorage::write(std::int64_t position, std::span<const std::byte> bytes,
                          Certainty certainty) {
  if (reinterpreted_ && certainty == Certainty::Approximate) certainty = Certainty::Open;
  check_bounds(position, bytes.size());
  while (!bytes.empty()) {
    const std::size_t start = position % kPageSize;
    const std::size_t count = std::min<std::size_t>(bytes.size(), kPageSize - start);
    std::vector<Cell>& page = pages_[position / kPageSize];
    if (page.size() < start + count) page.resize(start + count);
    for (std::size_t i = 0; i < count; ++i) page[start + i] = {bytes[i], certainty};
    bytes = bytes.subspan(count);
    position += static_cast<std::int64_t>(count);
  }
}

Certainty SparseStorage::read(std::int64_t position, std::span<std::byte> bytes,
                              DType dtype) const {
  check_bounds(position, bytes.size());
  Certainty least = Certainty::Exact;
  while (!bytes.empty()) {
    const std::size_t start = position % kPageSize;
    const std::size_t count = std::min<std::size_t>(bytes.size(), kPageSize - start);
    const auto found = pages_.find(position / kPageSize);
    const auto page = found == pages_.end() ? std::span<const Cell>() : found->second;
    for (std::size_t i = 0; i < count; ++i) {
      const Cell cell = start + i < page.size() ? page[start + i] : Cell{};
      bytes[i] = cell.value;
      least = std::min(least, cell.certainty);
      // Only a view of another dtype's bytes can hold such a bool.
      if (dtype == DType::Bool && cell.value > std::byte{1}) least = Certainty::Open;
    }
    bytes = bytes.subspan(count);
    position += static_cast<std::int64_t>(count);
  }
  return least;
}

void SparseStorage::open_approximate_bytes() {
  reinterpreted_ = true;
  for (auto& [number, page] : pages_) {
    for (Cell& cell : page) {
      if (cell.certainty == Certainty::Approximate) cell.certainty = Certainty::Open;
    }
  }
}

void SparseStorage::check_bounds(std::int64_t position, std::size_t count) const {
  if (position < 0 || position > size_ - static_cast<std::int64_t>(count)) {
    throw std::logic_error("the reference reached outside a storage");
  }
}

}  // namespace stridewise::reference
