// Faults that need history: flags, caches and lazy views that an earlier call left behind.
#include "fuzz/faults/planted/planted.h"

namespace stridewise::faults {
namespace {

// The dense input of the call that made `value`, if that was one of `op`.
const Tensor* input_of(const Call& c, const Value& value, const Op& op) {
  return c.made_by(value, op) ? std::get_if<Tensor>(&*c.origin(value)->self) : nullptr;
}

// The latest earlier call of `op` on a dense tensor with this storage.
const Past* earlier(const Call& c, const Op& op, const Tensor& tensor) {
  const Past* found = nullptr;
  for (const Past& past : c.history()) {
    if (past.op == &op && std::holds_alternative<Tensor>(*past.self) &&
        storage_of(*past.self) == tensor.storage.get())
      found = &past;
  }
  return found;
}

const Tensor& self_of(const Past* past) { return std::get<Tensor>(*past->self); }
const Tensor& result_of(const Past* past) { return std::get<Tensor>(past->result); }

}  // namespace

std::vector<Fault> chain_faults() {
  return {
      {"flag-survives-transpose",
       Kind::Stale,
       {&ops::is_contiguous},
       "A transpose keeps the cached answer of its input.",
       [](Call& c) {
         if (const Tensor* input = input_of(c, c.value(), ops::transpose)) c.edit() = *input;
       }},
      {"flag-survives-resize",
       Kind::Stale,
       {&ops::contiguous},
       "A tensor that was not contiguous before `resize_` is still copied after it.",
       [](Call& c) {
         if (const Tensor* input = input_of(c, c.value(), ops::resize_);
             input && !contiguous(*input) && c.has_format(MemoryFormat::Contiguous))
           c.give(copy_of(c.self()));
       }},
      {"full-slice-marks-contiguous",
       Kind::Source,
       {&ops::contiguous, &ops::reshape, &ops::clone},
       "A slice that keeps all of a permuted tensor is marked contiguous.",
       [](Call& c) {
         if (const Tensor* input = input_of(c, c.value(), ops::slice);
             input && input->layout == c.self().layout && dense(*input))
           c.edit() = as_row_major(c.self());
       }},
      {"slices-fuse-steps",
       Kind::Indexing,
       {&ops::slice},
       "A slice of a stepped slice does not scale its start by the first step.",
       [](Call& c) {
         const Tensor* input = input_of(c, c.value(), ops::slice);
         if (c.run(); !input || c.result().layout.empty() || c.self().layout.strides[c.dim()] <= 0)
           return;
         const int64_t start =
             (c.result().layout.offset - c.self().layout.offset) / c.self().layout.strides[c.dim()];
         c.result().layout.offset = c.self().layout.offset + start * input->layout.strides[c.dim()];
       }},
      {"permutes-cancel",
       Kind::Indexing,
       {&ops::permute},
       "Two permutes that give back the first shape are dropped.",
       [](Call& c) {
         if (const Tensor* input = input_of(c, c.value(), ops::permute);
             input && input->sizes() == c.result().sizes())
           c.give(*input);
       }},
      {"reshape-of-clone-views-source",
       Kind::ViewOrCopy,
       {&ops::reshape, &ops::view},
       "A clone that is only reshaped is elided.",
       [](Call& c) {
         if (const Tensor* input = input_of(c, c.value(), ops::clone);
             input && contiguous(*input) && contiguous(c.self()))
           c.edit() = *input;
       }},
      {"write-through-expand-select",
       Kind::ZeroStride,
       {&ops::fill_, &ops::copy_},
       "A row of an expanded tensor was materialised, so a write to it is lost.",
       [](Call& c) {
         if (const Tensor* input = input_of(c, c.value(), ops::select);
             input && c.made_by(*input, ops::expand) && broadcasts(*input))
           skip(c, c.self());
       }},
      {"write-through-three-views",
       Kind::ViewOrCopy,
       {&ops::fill_, &ops::copy_},
       "A write is carried back through at most two views.",
       [](Call& c) {
         const Value* value = &c.value();
         for (int depth = 0; depth < 3; ++depth) {
           const Past* past = c.origin(*value);
           if (!past || past->op->effect != Effect::View || !past->self ||
               !std::holds_alternative<Tensor>(*past->self) ||
               self_of(past).layout == std::get<Tensor>(*value).layout)
             return;
           value = &*past->self;
         }
         skip(c, c.self());
       }},
      {"write-through-diagonal",
       Kind::Destination,
       {&ops::fill_, &ops::copy_},
       "A write to the diagonal of a transpose is scattered back to the main diagonal.",
       [](Call& c) {
         if (const Tensor* input = input_of(c, c.value(), ops::diagonal);
             input && c.made_by(*input, ops::transpose))
           misdirect(c, at_offset(c.self(), input->layout.offset));
       }},
      {"write-to-list-item",
       Kind::ViewOrCopy,
       {&ops::fill_, &ops::copy_},
       "A write to an item of a list, past the start of its storage, is lost.",
       [](Call& c) {
         if (c.made_by(c.value(), ops::item_at) && c.self().layout.offset > 0) skip(c, c.self());
       }},
      {"contiguous-cached",
       Kind::Stale,
       {&ops::contiguous},
       "The packed copy of a tensor is cached, and returned again.",
       [](Call& c) {
         if (const Past* past = earlier(c, ops::contiguous, c.self());
             past && self_of(past).layout == c.self().layout &&
             result_of(past).dtype == c.self().dtype && copies(c) &&
             result_of(past).layout == c.result().layout)
           c.give(past->result);
       }},
      {"plan-keyed-by-shape",
       Kind::Stale,
       {&ops::clone},
       "The plan of a copy is cached by storage and sizes, so other strides are read like the "
       "first.",
       [](Call& c) {
         if (const Past* past = earlier(c, ops::clone, c.self());
             past && self_of(past).sizes() == c.self().sizes())
           misread(c, c.self().with({c.self().sizes(), self_of(past).layout.strides,
                                     c.self().layout.offset}));
       }},
      {"conversion-cached",
       Kind::Stale,
       {&ops::to},
       "A conversion is cached, and a fill of its source does not clear the cache.",
       [](Call& c) {
         const Past* past = earlier(c, ops::to, c.self());
         const Past* write = earlier(c, ops::fill_, c.self());
         if (past && write && write > past && self_of(past).layout == c.self().layout &&
             result_of(past).dtype == c.result().dtype)
           misread(c, result_of(past));
       }},
      {"clone-on-write-of-source",
       Kind::Stale,
       {&ops::fill_},
       "A clone shares memory until it is written, but a write to its source does not part them.",
       [](Call& c) {
         if (const Past* past = earlier(c, ops::clone, c.self());
             past && self_of(past).layout == c.self().layout && !c.refused())
           copy(result_of(past), c.self());
       }},
      {"old-view-after-growth",
       Kind::Stale,
       {&ops::fill_, &ops::copy_},
       "A view made before its base grew still writes to the old memory.",
       [](Call& c) {
         const Past* growth = earlier(c, ops::resize_, c.self());
         if (!growth || last_address(result_of(growth)) <= last_address(self_of(growth)) ||
             (last_address(result_of(growth)) + 1) * width(result_of(growth)) !=
                 c.self().storage->size())
           return;
         if (const Past* view = c.origin(c.value()); view && view < growth) skip(c, c.self());
       }},
      {"shrink-then-grow-loses",
       Kind::Stale,
       {&ops::resize_},
       "Shrinking frees the rest of the storage, so growing again finds zeros.",
       [](Call& c) {
         if (const Tensor* before = input_of(c, c.value(), ops::resize_);
             before && before->numel() > c.self().numel() && c.result().numel() > c.self().numel())
           unwrite(from(memory(c.result()), 0, c.self().numel()));
       }},
      {"as-strided-of-lazy-view",
       Kind::Offset,
       {&ops::as_strided},
       "With no offset given, `as_strided` of a `narrow` starts where the base does.",
       [](Call& c) {
         if (const Tensor* input = input_of(c, c.value(), ops::narrow))
           c.edit().layout.offset =
               c.self().layout.empty() ? c.self().layout.offset : input->layout.offset;
       }},
      {"view-dtype-write-lost",
       Kind::Stale,
       {&ops::fill_, &ops::copy_},
       "A write through a view of another dtype is lost.",
       [](Call& c) {
         if (const Tensor* input = input_of(c, c.value(), ops::view_dtype);
             input && input->dtype != c.self().dtype)
           skip(c, c.self());
       }},
      {"flips-cancel",
       Kind::ViewOrCopy,
       {&ops::flip},
       "A flip of a flip is its first input, whatever the dimensions.",
       [](Call& c) {
         if (const Tensor* input = input_of(c, c.value(), ops::flip)) misread(c, *input);
       }},
      {"casts-fuse",
       Kind::Number,
       {&ops::to},
       "A conversion to a narrower dtype and back is dropped.",
       [](Call& c) {
         if (const Tensor* input = input_of(c, c.value(), ops::to);
             input && input->dtype == c.result().dtype)
           misread(c, *input);
       }},
      {"seed-set-once",
       Kind::Random,
       {&ops::rand_like},
       "A second fill in the shape of one tensor goes on with the stream of the first.",
       [](Call& c) {
         if (earlier(c, ops::rand_like, c.self())) c.set("seed", c.number("seed") ^ 1);
       }},
      {"longest-row-cached",
       Kind::PaddingWidth,
       {&ops::to_padded_tensor},
       "A range of the batch keeps the longest length of the whole.",
       [](Call& c) {
         if (c.get<Dims>("output_size") ||
             !(c.made_by(c.value(), ops::narrow) || c.made_by(c.value(), ops::slice)))
           return;
         const auto& whole = std::get<Jagged>(*c.origin(c.value())->self);
         Dims size = c.result().sizes();
         for (int64_t row = 0; row < whole.batch() && whole.batch() != size[0]; ++row)
           size[whole.ragged_dim] = std::max(size[whole.ragged_dim], whole.rows->length(row));
         c.set("output_size", size);
         c.run();
       },
       On::Jagged},
  };
}

}  // namespace stridewise::faults
