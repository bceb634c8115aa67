#include "conformance/run/interrupt.h"

#include <atomic>
#include <csignal>

namespace stridewise::conformance {
namespace {

std::atomic<bool> requested = false;

void request_stop(int number) {
  requested = true;
  std::signal(number, SIG_DFL);
}

}  // namespace

void catch_interrupts() {
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
}

bool interrupted() { return requested; }

}  // namespace stridewise::conformance
