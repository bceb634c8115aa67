// Faults in the views of some of the elements.
#include "fuzz/faults/planted/planted.h"

namespace stridewise::faults {
namespace {

constexpr int64_t kInt32Limit = int64_t{1} << 31;

}  // namespace

std::vector<Fault> range_faults() {
  return {
      {"narrow-refuses-end",
       Kind::Empty,
       {&ops::narrow},
       "An empty range at the very end is refused.",
       [](Call& c) {
         if (c.run(); c.number("start") > 0 && c.number("start") == c.self().sizes()[c.dim()])
           refuse_valid_call();
       }},
      {"narrow-sum-wraps",
       Kind::Overflow,
       {&ops::narrow},
       "A start and length whose sum passes int64 are accepted.",
       [](Call& c) {
         if (c.number("start") > 0 && c.number("length") > INT64_MAX - c.number("start"))
           c.set("length", int64_t{0});
       }},
      {"narrow-offset-int32",
       Kind::Overflow,
       {&ops::narrow},
       "The offset of a view with elements is computed in 32 bits.",
       [](Call& c) {
         if (Layout& layout = c.result().layout; !layout.empty())
           layout.offset = static_cast<std::int32_t>(layout.offset);
       }},
      {"select-scalar-at-zero",
       Kind::Offset,
       {&ops::select},
       "A scalar result forgets the offset of its input.",
       [](Call& c) {
         if (c.self().rank() == 1) c.edit().layout.offset = 0;
       }},
      {"select-refuses-lowest",
       Kind::Refusal,
       {&ops::select},
       "The lowest negative index of a dimension longer than 1 is refused.",
       [](Call& c) {
         if (c.run(); c.number("index") < -1 && c.number("index") == -c.self().sizes()[c.dim()])
           refuse_valid_call();
       }},
      {"select-index-int32",
       Kind::Overflow,
       {&ops::select},
       "The index is cut to 32 bits before it is checked.",
       [](Call& c) { c.set("index", int64_t{static_cast<std::int32_t>(c.number("index"))}); }},
      {"slice-rounds-down",
       Kind::Indexing,
       {&ops::slice},
       "With a step over 2, a range that ends one past an element loses that element.",
       [](Call& c) {
         const auto* end = c.get<int64_t>("end");
         if (c.run(); !end || *end <= 0 || c.number("step") <= 2) return;
         c.set("end", *end - 1);
         c.run();
       }},
      {"slice-huge-step",
       Kind::Overflow,
       {&ops::slice},
       "Rounding the length up overflows for a step near the top of int64.",
       [](Call& c) {
         if (c.run(); c.number("step") > INT64_MAX - 2 && c.self().sizes()[c.dim()] > 2)
           c.result().layout.sizes[c.dim()] = 0;
       }},
      {"slice-wraps-twice",
       Kind::Indexing,
       {&ops::slice},
       "A start below minus the size wraps again, in place of being clamped.",
       [](Call& c) {
         const auto* start = c.get<int64_t>("start");
         if (c.run(); !start || *start >= -c.self().sizes()[c.dim()]) return;
         c.set("start", *start + c.self().sizes()[c.dim()]);
         c.run();
       }},
      {"slice-stride-int32",
       Kind::Overflow,
       {&ops::slice},
       "A stride that addresses something is computed in 32 bits.",
       [](Call& c) {
         Layout& layout = c.result().layout;
         if (!layout.empty() && layout.sizes[c.dim()] > 1) layout.strides[c.dim()] %= kInt32Limit;
       }},
      {"diagonal-sorts-dims",
       Kind::Indexing,
       {&ops::diagonal},
       "The two dimensions are sorted, and the offset keeps its sign.",
       [](Call& c) {
         if (c.run(); c.dim("dim1") < c.dim("dim2")) return;
         const int64_t first = c.number("dim1");
         c.set("dim1", c.number("dim2"));
         c.set("dim2", first);
         c.run();
       }},
      {"diagonal-empty-moves",
       Kind::Empty,
       {&ops::diagonal},
       "A diagonal above the matrix still moves the offset.",
       [](Call& c) {
         if (c.result().sizes().back() > 0 || c.number("offset") <= 0) return;
         c.result().layout.offset =
             part(c.self(), c.dim("dim2"), c.number("offset"), 0).layout.offset;
       }},
      {"unfold-negative-size",
       Kind::Validation,
       {&ops::unfold},
       "A negative window is taken for an empty one.",
       [](Call& c) {
         if (c.number("size") < 0) c.set("size", int64_t{0});
       }},
      {"unfold-window-stride",
       Kind::Source,
       {&ops::unfold},
       "Windows along the last dimension have stride 1.",
       [](Call& c) {
         if (c.run(); c.dim("dimension") == c.self().rank() - 1 && c.number("size") > 1)
           c.result().layout.strides.back() = 1;
       }},
      {"unfold-counts-steps",
       Kind::Indexing,
       {&ops::unfold},
       "With gaps between windows, a last window with no gap after it is lost.",
       [](Call& c) {
         if (c.run();
             c.self().rank() == 0 || c.number("step") <= c.number("size") || c.number("size") < 2)
           return;
         const int64_t dim = c.dim("dimension");
         c.result().layout.sizes[dim] =
             std::max<int64_t>(c.self().sizes()[dim] / c.number("step"), 1);
       }},
      {"as-strided-relative",
       Kind::Offset,
       {&ops::as_strided},
       "A given offset of 0 is taken for none.",
       [](Call& c) {
         if (c.get<int64_t>("storage_offset") && c.number("storage_offset") == 0)
           c.set("storage_offset", std::monostate{});
       }},
      {"as-strided-one-past",
       Kind::Validation,
       {&ops::as_strided},
       "A layout may end one element past the storage.",
       [](Call& c) {
         const auto* offset = c.get<int64_t>("storage_offset");
         if (offset && *offset > 0 && c.refused()) c.set("storage_offset", *offset - 1);
       }},
      {"as-strided-inside-view",
       Kind::Refusal,
       {&ops::as_strided},
       "Nothing before the offset of the input can be reached.",
       [](Call& c) {
         if (!c.result().layout.empty() && c.result().layout.offset < c.self().layout.offset)
           refuse_valid_call();
       }},
      {"as-strided-extent-wraps",
       Kind::Overflow,
       {&ops::as_strided},
       "The bounds check wraps when the extent is counted in bytes.",
       [](Call& c) {
         Dims strides = c.dims("stride");
         for (int64_t& stride : strides) {
           if (stride > 0 && wrapping_mul(stride, width(c.self())) == 0) stride = 0;
         }
         if (c.refused()) c.set("stride", strides);
       }},
      {"unbind-copies-columns",
       Kind::ViewOrCopy,
       {&ops::unbind},
       "Along the last of three or more dimensions, the items are copies.",
       [](Call& c) {
         if (c.run(); c.self().rank() < 3 || c.dim() != c.self().rank() - 1) return;
         for (Tensor& item : c.result<TensorList>()) item = copy_of(item);
       }},
      {"unbind-byte-counter",
       Kind::Overflow,
       {&ops::unbind, &ops::split},
       "Items are counted in a byte, so the 257th is the first again.",
       [](Call& c) {
         auto& items = c.result<TensorList>();
         for (std::size_t i = 256; i < items.size(); ++i)
           items[i].layout.offset = items[i % 256].layout.offset;
       }},
      {"split-drops-empty",
       Kind::Empty,
       {&ops::split},
       "A last listed length of 0 gives no item.",
       [](Call& c) {
         if (c.run(); c.get<Dims>("split_size") && c.dims("split_size").size() > 1 &&
                      c.dims("split_size").back() == 0)
           c.result<TensorList>().pop_back();
       }},
      {"split-short-piece",
       Kind::Indexing,
       {&ops::split},
       "A shorter last piece starts at its number times its own length.",
       [](Call& c) {
         auto& items = c.result<TensorList>();
         if (!c.get<int64_t>("split_size") || items.size() < 3) return;
         const int64_t length = items.back().sizes()[c.dim()];
         items.back() = part(c.self(), c.dim(), (std::ssize(items) - 1) * length, length);
       }},
      {"chunk-fills-count",
       Kind::Indexing,
       {&ops::chunk},
       "When one piece fewer than asked for is enough, an empty one is added.",
       [](Call& c) {
         auto& items = c.result<TensorList>();
         const int64_t size = c.self().sizes()[c.dim()];
         if (size > c.number("chunks") && std::ssize(items) + 1 == c.number("chunks"))
           items.push_back(part(c.self(), c.dim(), size, 0));
       }},
      {"chunk-empty-once",
       Kind::Empty,
       {&ops::chunk},
       "An empty dimension gives one piece.",
       [](Call& c) {
         if (c.run(); c.self().sizes()[c.dim()] == 0) c.result<TensorList>().resize(1);
       }},
      {"item-at-negative",
       Kind::Indexing,
       {&ops::item_at},
       "Every negative index is the last item.",
       [](Call& c) {
         if (c.run(); c.number("index") < 0) c.give(c.tensors().back());
       }},
  };
}

}  // namespace stridewise::faults
