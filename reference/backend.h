// The rules, literally.
#pragma once

#include <memory>

#include "spec/backend.h"

namespace stridewise::reference {

std::unique_ptr<Backend> make_backend();
// It keeps no state between calls, so one serves every thread.
Backend& shared_backend();

}  // namespace stridewise::reference
