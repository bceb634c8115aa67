#include "optimized/cpu/threads.h"

#include <fmt/core.h>
#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <stdexcept>

namespace stridewise::optimized::cpu {
namespace {

using std::int64_t;

std::atomic<int> chosen_threads = 0;
std::atomic<bool> team_is_out = false;
std::atomic<bool> forked = false;

// Registered on loading, since another library may have started OpenMP before our first call.
[[maybe_unused]] const int kForkHandler = pthread_atfork(nullptr, nullptr, [] { forked = true; });

}  // namespace

int num_threads() {
  if (forked) return 1;
  const int chosen = chosen_threads;
  return chosen != 0 ? chosen : omp_get_max_threads();
}

void set_num_threads(int count) {
  if (count < 1 || count > kMaxThreads) {
    throw std::invalid_argument(
        fmt::format("the number of threads must be from 1 to {}, not {}", kMaxThreads, count));
  }
  chosen_threads = count;
}

void detail::run_team(int threads, int64_t count, Task task, const void* body) {
  if (team_is_out.exchange(true)) return task(body, 0, count);
  std::exception_ptr failure;
#pragma omp parallel num_threads(threads)
  {
    const int64_t members = omp_get_num_threads();
    const auto start = [&](int64_t member) {
      return count / members * member + std::min(member, count % members);
    };
    const int64_t begin = start(omp_get_thread_num());
    const int64_t end = start(omp_get_thread_num() + 1);
    try {
      if (begin < end) task(body, begin, end);
    } catch (...) {
#pragma omp critical(stridewise_failure)
      failure = std::current_exception();
    }
  }
  team_is_out = false;
  if (failure) std::rethrow_exception(failure);
}

}  // namespace stridewise::optimized::cpu
