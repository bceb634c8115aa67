#include "cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "conformance/text.h"

namespace stridewise::cli {

using conformance::with_commas;

Progress::Progress() : visible_(isatty(STDERR_FILENO) != 0) {}

void Progress::show(std::int64_t cases, std::int64_t failed) {
  if (!visible_ || Clock::now() - latest_ < std::chrono::milliseconds(100)) return;
  latest_ = Clock::now();
  drawn_ = true;
  constexpr std::int64_t kWidth = 24;
  std::string line = with_commas(cases);
  if (const std::int64_t total = total_; total > 0) {
    const std::string bar(std::min(kWidth * cases / total, kWidth), '#');
    line = fmt::format("[{:<{}}] {} of {}", bar, kWidth, line, with_commas(total));
  }
  fmt::print(stderr, "\r{} cases, {} failed, {:.0f} s\x1b[K", line, with_commas(failed), seconds());
}

void Progress::clear() {
  if (std::exchange(drawn_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace stridewise::cli
