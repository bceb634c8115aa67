// Ctrl-C, as a request to stop and keep what was found.
#pragma once

#include <stdexcept>

namespace stridewise::conformance {

// From now on the first SIGINT or SIGTERM only sets `interrupted`; a second ends the program.
void catch_interrupts();
bool interrupted();

// Ends a wait for an adapter.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace stridewise::conformance
