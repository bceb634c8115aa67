#include "conformance/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>

namespace stridewise::conformance {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const fs::path& path, int error = errno) {
  throw std::runtime_error(fmt::format("cannot {} {}: {}", action, path.string(),
                                       std::generic_category().message(error)));
}

}  // namespace

std::string read_file(const fs::path& path) {
  if (fs::is_directory(path)) fail("read", path, EISDIR);
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("read", path);
  std::string text;
  std::array<char, 1 << 16> block{};
  while (file.read(block.data(), block.size()).gcount() > 0) {
    text.append(block.data(), file.gcount());
    if (text.size() > kMaxFileBytes) fail("read", path, EFBIG);
  }
  return text;
}

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
  static std::atomic<int> drafts = 0;
  if (fs::is_directory(path)) fail("write", path, EISDIR);
  if (!fs::exists(path) || fs::is_regular_file(path)) {
    path_ = fs::weakly_canonical(fs::absolute(path));
    std::error_code error;
    fs::create_directories(path_.parent_path(), error);
    if (error) fail("write", path, error.value());
    draft_ = fmt::format("{}.{}-{}.tmp", path_.string(), getpid(), drafts++);
  }
  stream_.open(draft_.empty() ? path_ : draft_, std::ios::binary);
  if (!stream_) fail("write", path);
}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  fs::remove(draft_, ignored);
}

void AtomicFile::commit() {
  stream_.close();
  if (!stream_) fail("write", path_);
  if (!draft_.empty()) fs::rename(draft_, path_);
}

void write_file(const fs::path& path, std::string_view text) {
  AtomicFile file(path);
  file.stream() << text;
  file.commit();
}

}  // namespace stridewise::conformance
