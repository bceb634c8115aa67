// Faults in the ops that change a tensor which exists.
#include "fuzz/faults/planted/planted.h"

namespace stridewise::faults {

std::vector<Fault> write_faults() {
  return {
      {"copy-equal-strides",
       Kind::Destination,
       {&ops::copy_},
       "Equal strides are taken for a dense block, so the gaps are copied too.",
       [](Call& c) {
         const Tensor &self = c.self(), &src = c.tensor("src");
         if (c.run(); self.layout.empty() || self.dtype != src.dtype ||
                      self.storage == src.storage ||
                      at_offset(self, 0).layout != at_offset(src, 0).layout)
           return;
         const int64_t span = last_address(at_offset(self, 0)) + 1;
         if (span < 65536) copy(part(memory(self), 0, 0, span), part(memory(src), 0, 0, span));
       }},
      {"copy-converts-into-temporary",
       Kind::Destination,
       {&ops::copy_},
       "Converting into a transposed tensor writes a temporary and drops it.",
       [](Call& c) {
         if (transposed(c.self()) && c.self().dtype != c.tensor("src").dtype) skip(c, c.self());
       }},
      {"copy-scalar-offset",
       Kind::Offset,
       {&ops::copy_},
       "A source of one element that is broadcast is read from the beginning of its storage.",
       [](Call& c) {
         if (c.tensor("src").numel() == 1 && c.self().numel() > 1) c.edit("src").layout.offset = 0;
       }},
      {"copy-same-pointer",
       Kind::Overlap,
       {&ops::copy_},
       "Nothing is done if both sides start at one address and have one shape.",
       [](Call& c) {
         const Tensor &self = c.self(), &src = c.tensor("src");
         if (self.storage == src.storage && self.layout.offset == src.layout.offset &&
             self.sizes() == src.sizes())
           c.give(self);
       }},
      {"copy-refuses-interleaved",
       Kind::Overlap,
       {&ops::copy_},
       "Two views whose ranges of addresses cross are refused, though they share no element.",
       [](Call& c) {
         const Tensor &self = c.self(), &src = c.tensor("src");
         if (self.storage == src.storage && self.layout.strides == src.layout.strides &&
             wrapping_add(self.layout.offset, 1) == src.layout.offset && self.numel() > 1 &&
             !dense(self) && !c.refused())
           refuse_valid_call();
       }},
      {"copy-into-expanded",
       Kind::Overlap,
       {&ops::copy_},
       "From rank 3, the last dimension of the destination is not checked for stride 0.",
       [](Call& c) {
         if (broadcasts(c.self()) && !broadcasts(part(c.self(), -1, 0, 1)) && c.self().rank() > 2 &&
             c.self().sizes() == c.tensor("src").sizes())
           c.give(c.self());
       }},
      {"copy-drops-leading-ones",
       Kind::Validation,
       {&ops::copy_},
       "A source of higher rank is accepted if it starts with a size of 1.",
       [](Call& c) {
         if (c.tensor("src").rank() <= c.self().rank() || c.tensor("src").sizes()[0] != 1) return;
         Layout& layout = c.edit("src").layout;
         layout.sizes.erase(layout.sizes.begin());
         layout.strides.erase(layout.strides.begin());
       }},
      {"copy-store-overruns",
       Kind::Alignment,
       {&ops::copy_},
       "An odd run of more than eight 2-byte elements ends with a 4-byte store.",
       [](Call& c) {
         const Tensor& self = c.self();
         if (c.run();
             width(self) == 2 && contiguous(self) && self.numel() > 8 && self.numel() % 2 == 1)
           unwrite(part(memory(self), 0, self.numel(), 1));
       }},
      {"copy-tiles-ignore-pitch",
       Kind::Destination,
       {&ops::copy_},
       "The tiled transpose, from 8 by 8, takes the rows of its destination to be packed.",
       [](Call& c) {
         const Tensor& self = c.self();
         if (self.rank() == 2 && transposed(c.tensor("src")) && self.layout.strides[1] == 1 &&
             !broadcasts(self) && std::ranges::min(self.sizes()) >= 8)
           misdirect(c, as_row_major(self));
       }},
      {"fill-stepped-as-dense",
       Kind::Destination,
       {&ops::fill_},
       "Filling with 0 clears one block, whatever the gaps.",
       [](Call& c) {
         if (!broadcasts(c.self()) &&
             to_element(*c.get<Scalar>("value"), c.self().dtype) == Element{})
           misdirect(c, as_row_major(c.self()));
       }},
      {"fill-unaligned-head",
       Kind::Alignment,
       {&ops::fill_},
       "A fill of 16 or more bytes starts at the 4-byte boundary below.",
       [](Call& c) {
         if (c.run(); width(c.self()) == 1 && c.self().numel() >= 16 && contiguous(c.self()))
           fill(at_offset(memory(c.self()), c.self().layout.offset / 4 * 4),
                *c.get<Scalar>("value"));
       }},
      {"fill-broadcast-count",
       Kind::ZeroStride,
       {&ops::fill_},
       "A broadcast vector is filled as if its stride were 1.",
       [](Call& c) {
         if (c.self().rank() == 1 && broadcasts(c.self())) misdirect(c, as_row_major(c.self()));
       }},
      {"fill-negative-zero",
       Kind::Number,
       {&ops::fill_, &ops::full_like},
       "-0.0 takes the path that clears memory.",
       [](Call& c) {
         if (const std::string_view name = c.op().params[1].name;
             const auto* value = std::get_if<double>(c.get<Scalar>(name)))
           c.set(name, Scalar{*value + 0.0});
       }},
      {"fill-streams-tail",
       Kind::Seam,
       {&ops::fill_},
       "A contiguous fill of 256 KiB or more drops what follows its last whole cache line.",
       [](Call& c) {
         if (contiguous(c.self()) && c.self().numel() * width(c.self()) >= 256 << 10)
           skip(c, remainder(memory(c.self()), 0, 64 / width(c.self())));
       }},
      {"fill-checks-afterwards",
       Kind::FailedOp,
       {&ops::fill_},
       "A value that does not fit is written before it is refused.",
       [](Call& c) {
         if (c.refused()) fill(c.self(), *c.get<Scalar>("value"));
       }},
      {"resize-same-shape-restrides",
       Kind::Preserve,
       {&ops::resize_},
       "Resizing to the same shape makes a dense tensor row-major.",
       [](Call& c) {
         if (!c.get<MemoryFormat>("memory_format") && dense(c.self()) && !contiguous(c.self()))
           c.set("memory_format", MemoryFormat::Contiguous);
       }},
      {"resize-growth-ignores-offset",
       Kind::Offset,
       {&ops::resize_},
       "The storage does not grow if the elements alone would fit.",
       [](Call& c) {
         if (c.self().layout.offset == 0 || c.dims("size") == c.self().sizes()) return;
         const Tensor self = c.self();
         c.edit().layout.offset = 0;
         c.result().layout.offset = self.layout.offset;
       }},
      {"resize-moves-storage",
       Kind::ViewOrCopy,
       {&ops::resize_, &ops::resize_as_},
       "A tensor that grows leaves its aliases on the old storage.",
       [](Call& c) {
         const int64_t before = c.self().storage->size();
         if (c.result().storage->size() == before || c.result().storage->size() > 1 << 20) return;
         c.result().storage =
             copy_of(c.result().with(row_major({last_address(c.result()) + 1}))).storage;
       }},
      {"resize-keeps-only-view",
       Kind::Source,
       {&ops::resize_},
       "Growing keeps only as many elements of the storage as the tensor had.",
       [](Call& c) {
         const int64_t before = c.self().storage->size() / width(c.self());
         const int64_t kept = wrapping_add(c.self().layout.offset, c.self().numel());
         if (c.result().storage->size() / width(c.self()) > before && kept < before &&
             before < 65536)
           unwrite(c.self().with({{before - kept}, {1}, kept}));
       }},
      {"resize-grows-then-refuses",
       Kind::FailedOp,
       {&ops::resize_},
       "The storage grows before the rank is checked against the format.",
       [](Call& c) {
         if (!c.has_format(MemoryFormat::ChannelsLast) || c.dims("size").size() == 4) return;
         c.set("memory_format", std::monostate{});
         c.refused();
         c.set("memory_format", MemoryFormat::ChannelsLast);
         c.run();
       }},
      {"resize-as-takes-format",
       Kind::ChannelsLast,
       {&ops::resize_as_},
       "With no format, a channels-last template gives its own.",
       [](Call& c) {
         if (!c.get<MemoryFormat>("memory_format") && channels_last(c.tensor("the_template")))
           c.set("memory_format", MemoryFormat::Preserve);
       }},
      {"out-cleared-then-refused",
       Kind::FailedOp,
       {&ops::neg},
       "An `out` of another dtype is cleared before it is refused.",
       [](Call& c) {
         if (c.out() && c.out()->dtype != c.self().dtype) unwrite(*c.out());
       }},
      {"out-restrided",
       Kind::Destination,
       {&ops::add},
       "A permuted `out` of another dtype is written in row-major order.",
       [](Call& c) {
         if (c.out() && dense(*c.out()) && !contiguous(*c.out()) &&
             c.out()->dtype != c.self().dtype)
           misdirect(c, as_row_major(*c.out()));
       }},
      {"add-out-is-other",
       Kind::Overlap,
       {&ops::add},
       "`self` is copied into `out` first, even if that is `other`.",
       [](Call& c) {
         const Tensor &self = c.self(), &other = c.tensor("other");
         if (c.out() && c.out()->storage == other.storage && c.out()->layout == other.layout &&
             self.storage != other.storage && self.sizes() == other.sizes() &&
             self.dtype == other.dtype)
           c.edit("other") = self;
       }},
      {"neg-in-place-tail",
       Kind::Overlap,
       {&ops::neg},
       "The last vector of 8 overlaps the one before, so in place some elements are negated twice.",
       [](Call& c) {
         const Tensor& self = c.self();
         if (!c.out() || c.out()->storage != self.storage || c.out()->layout != self.layout ||
             !contiguous(self) || self.numel() < 8)
           return;
         if (self.numel() % 8 != 0)
           skip(c, part(memory(self), 0, self.numel() - 8, 8 - self.numel() % 8));
       }},
  };
}

}  // namespace stridewise::faults
