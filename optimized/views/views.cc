#include "optimized/views/views.h"

#include "spec/ops.h"

namespace stridewise::optimized {

void implement_views(Backend& backend, Device& device) {
  backend.implement(ops::alias, alias);
  backend.implement(ops::view, view);
  backend.implement(ops::reshape, device, reshape);
  backend.implement(ops::flatten, device, flatten);
  backend.implement(ops::unflatten, unflatten);
  backend.implement(ops::squeeze, squeeze);
  backend.implement(ops::unsqueeze, unsqueeze);
  backend.implement(ops::expand, expand);
  backend.implement(ops::view_dtype, view_dtype);
  backend.implement(ops::transpose, transpose);
  backend.implement(ops::permute, permute);
  backend.implement(ops::movedim, movedim);
  backend.implement(ops::narrow, narrow);
  backend.implement(ops::select, select);
  backend.implement(ops::slice, slice);
  backend.implement(ops::diagonal, diagonal);
  backend.implement(ops::unfold, unfold);
  backend.implement(ops::as_strided, as_strided);
  backend.implement(ops::unbind, unbind);
  backend.implement(ops::split, split);
  backend.implement(ops::chunk, chunk);
  backend.implement(ops::item_at, item_at);
}

}  // namespace stridewise::optimized
