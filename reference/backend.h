// The rules, literally.
#pragma once

#include <memory>

#include "spec/backend.h"

namespace stridewise::reference {

std::unique_ptr<Backend> make_backend();

}  // namespace stridewise::reference
