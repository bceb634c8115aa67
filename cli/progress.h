// A line on the terminal that shows how far a run has come.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace stridewise::cli {

class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  // Only if standard error is a terminal.
  bool visible() const { return visible_; }
  // From any thread. Until then there are counts but no bar.
  void set_total(std::int64_t total) { total_ = total; }
  // Draws at most ten times a second.
  void show(std::int64_t cases, std::int64_t failed);
  void clear();

  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;

  bool visible_;
  bool drawn_ = false;
  std::atomic<std::int64_t> total_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point latest_ = start_;
};

}  // namespace stridewise::cli
