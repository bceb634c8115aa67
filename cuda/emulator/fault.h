// What a GPU would trap on, or silently get wrong.
#pragma once

#include <stdexcept>

namespace stridewise::cuda {

class Fault : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

}  // namespace stridewise::cuda
