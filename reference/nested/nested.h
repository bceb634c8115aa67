// The ops on nested tensors.
#pragma once

#include "spec/backend.h"

namespace stridewise::reference {

void implement_nested(Backend& backend);

// The groups that make it up, one for each file of this folder.
namespace nested {

void implement_construction(Backend& backend);
void implement_narrowing(Backend& backend);
void implement_padding(Backend& backend);
void implement_indexing(Backend& backend);
void implement_shapes(Backend& backend);
void implement_copying(Backend& backend);

// For `reshape`.
Jagged contiguous_jagged(const Jagged& self, MemoryFormat format);

}  // namespace nested
}  // namespace stridewise::reference
