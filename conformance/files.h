// Whole files. Errors name the path and the cause.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace stridewise::conformance {

inline constexpr std::size_t kMaxFileBytes = std::size_t{64} << 20;

std::string read_file(const std::filesystem::path& path);

// A file that takes the place of `path` only once it is whole. Folders on the way are made.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  std::ostream& stream() { return stream_; }
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;  // Empty for a device or a pipe, which cannot be replaced.
  std::ofstream stream_;
};

void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace stridewise::conformance
