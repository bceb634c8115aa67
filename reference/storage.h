// The reference's memory: sparse, and aware of which bytes the spec says anything about.
#pragma once

#include <map>
#include <vector>

#include "spec/dtype.h"
#include "spec/storage.h"

namespace stridewise::reference {

// In rising order of knowledge, so that an element is as certain as its least certain byte.
enum class Certainty : std::uint8_t {
  Open,         // Never written, or written with a value that nobody promises.
  Approximate,  // The value is known but not its bits: a normal random number, or a computed NaN.
  Exact,
};

class SparseStorage final : public Storage {
 public:
  explicit SparseStorage(std::int64_t size) : size_(size) {}

  std::int64_t size() const override { return size_; }
  void upload(std::int64_t position, std::span<const std::byte> bytes) override;
  void download(std::int64_t position, std::span<std::byte> bytes) const override;
  void grow(std::int64_t size) override { size_ = size; }

  void write(std::int64_t position, std::span<const std::byte> bytes, Certainty certainty);
  // Reads one element of `dtype`.
  Certainty read(std::int64_t position, std::span<std::byte> bytes, DType dtype) const;
  // For when the bytes may be read as another dtype, which would depend on their exact bits.
  // That holds for later writes too.
  void open_approximate_bytes();

 private:
  struct Cell {
    std::byte value{};
    Certainty certainty = Certainty::Open;
  };
  static constexpr std::int64_t kPageSize = 1 << 16;

  void check_bounds(std::int64_t position, std::size_t count) const;

  std::int64_t size_;
  bool reinterpreted_ = false;
  // A page is only as long as its last written byte needs.
  std::map<std::int64_t, std::vector<Cell>> pages_;
};

}  // namespace stridewise::reference
