// How many threads a call uses, and the loop that shares work among them.
#pragma once

#include <cstdint>

namespace stridewise::optimized::cpu {

// The most threads that one call uses. It starts as OpenMP's default, and is 1 in a forked child,
// where OpenMP would hang. Setting it leaves the other users of OpenMP alone.
int num_threads();
// Throws `std::invalid_argument` unless `count` is from 1 to `kMaxThreads`.
void set_num_threads(int count);
inline constexpr int kMaxThreads = 1024;

namespace detail {
using Task = void (*)(const void* body, std::int64_t begin, std::int64_t end);
void run_team(int threads, std::int64_t count, Task task, const void* body);
}  // namespace detail

// Calls `body(begin, end)` on non-empty ranges that partition [0, count). While one caller has a
// team, others work alone, so that calls from many threads do not multiply.
template <class Body>
void parallel_for(int threads, std::int64_t count, const Body& body) {
  if (count == 0) return;
  if (threads == 1 || count == 1) return body(0, count);
  const detail::Task task = [](const void* erased, std::int64_t begin, std::int64_t end) {
    (*static_cast<const Body*>(erased))(begin, end);
  };
  detail::run_team(threads, count, task, &body);
}

}  // namespace stridewise::optimized::cpu
