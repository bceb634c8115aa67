// Faults in the views that change a shape or reorder dimensions, and in the queries.
#include "fuzz/faults/planted/planted.h"

namespace stridewise::faults {

std::vector<Fault> shape_faults() {
  return {
      {"alias-restrides-empty",
       Kind::UnitStrides,
       {&ops::alias},
       "An empty tensor gets row-major strides.",
       [](Call& c) {
         if (c.self().layout.empty()) c.give(as_row_major(c.self()));
       }},
      {"view-merges-over-unit",
       Kind::ZeroStride,
       {&ops::view},
       "A dimension of size 1 and stride 0 lets a broadcast dimension merge with a real one.",
       [](Call& c) {
         const auto& [sizes, strides, offset] = c.self().layout;
         if (!c.refused() || sizes.size() != 3 || sizes[1] != 1 || strides[0] != 0 ||
             strides[1] != 0)
           return;
         c.edit().layout.strides[2] = 0;
       }},
      {"view-needs-contiguous",
       Kind::Refusal,
       {&ops::view},
       "From rank 4, only a contiguous tensor has views.",
       [](Call& c) {
         if (c.run(); c.self().rank() >= 4 && !contiguous(c.self())) refuse_valid_call();
       }},
      {"view-same-shape-is-self",
       Kind::UnitStrides,
       {&ops::view},
       "The same shape keeps the strides of dimensions of size 1.",
       [](Call& c) {
         if (c.result().sizes() == c.self().sizes()) c.give(c.self());
       }},
      {"view-empty-at-zero",
       Kind::Offset,
       {&ops::view},
       "An empty view of a new shape loses its offset.",
       [](Call& c) {
         if (c.result().layout.empty() && c.result().sizes() != c.self().sizes())
           c.result().layout.offset = 0;
       }},
      {"view-infers-beside-zero",
       Kind::Validation,
       {&ops::view},
       "A -1 beside a 0 is taken for 0.",
       [](Call& c) {
         Dims size = c.dims("size");
         if (std::ranges::count(size, 0) == 0 || std::ranges::count(size, -1) != 1) return;
         std::ranges::replace(size, -1, 0);
         c.set("size", size);
       }},
      {"view-count-wraps",
       Kind::Overflow,
       {&ops::view, &ops::reshape},
       "Sizes whose product wraps round to the element count are accepted.",
       [](Call& c) {
         const Dims& size = c.dims(c.op().params[1].name);
         const bool positive = std::ranges::all_of(size, [](int64_t n) { return n > 0; });
         if (positive && !checked_numel(size) && numel(size) == c.self().numel()) c.give(c.self());
       }},
      {"reshape-copies-gapped",
       Kind::ViewOrCopy,
       {&ops::reshape},
       "Splitting a dimension of a tensor with gaps copies.",
       [](Call& c) {
         if (c.result().rank() > c.self().rank() && !dense(c.self()) && !broadcasts(c.self()))
           c.give(copy_of(c.result()));
       }},
      {"reshape-views-channels-last",
       Kind::ChannelsLast,
       {&ops::reshape, &ops::flatten},
       "A channels-last tensor counts as contiguous, so it is read in memory order.",
       [](Call& c) {
         if (channels_last(c.self()) && copies(c))
           c.give(at_offset(c.self().with(c.result().layout), c.self().layout.offset));
       }},
      {"reshape-copy-from-zero",
       Kind::Offset,
       {&ops::reshape},
       "The copy of a broadcast tensor starts at the beginning of the storage.",
       [](Call& c) {
         if (broadcasts(c.self()) && copies(c)) {
           c.edit().layout.offset = 0;
           c.run();
         }
       }},
      {"flatten-keeps-scalar",
       Kind::Indexing,
       {&ops::flatten},
       "A scalar stays a scalar.",
       [](Call& c) {
         if (c.run(); c.self().rank() == 0) c.give(c.self());
       }},
      {"flatten-one-dim-copies",
       Kind::ViewOrCopy,
       {&ops::flatten},
       "A range of one dimension is made contiguous.",
       [](Call& c) {
         if (c.run(); c.dim("start_dim") == c.dim("end_dim") && !contiguous(c.self()))
           c.give(copy_of(c.self()));
       }},
      {"unflatten-three-ways",
       Kind::Indexing,
       {&ops::unflatten},
       "Of three or more new dimensions, the first forgets the old stride.",
       [](Call& c) {
         if (c.run(); c.dims("sizes").size() < 3 || c.self().layout.empty()) return;
         const auto sizes = c.result().sizes().begin() + c.dim();
         c.result().layout.strides[c.dim()] =
             numel(Dims(sizes + 1, sizes + std::ssize(c.dims("sizes"))));
       }},
      {"unflatten-infers-from-all",
       Kind::Empty,
       {&ops::unflatten},
       "A -1 is refused if another dimension is empty.",
       [](Call& c) {
         if (c.run(); c.self().layout.empty() && c.self().sizes()[c.dim()] > 0 &&
                      std::ranges::count(c.dims("sizes"), -1) > 0)
           refuse_valid_call();
       }},
      {"squeeze-skips-neighbour",
       Kind::Indexing,
       {&ops::squeeze},
       "Of two leading dimensions of size 1, the second survives.",
       [](Call& c) {
         const Dims& sizes = c.self().sizes();
         if (c.get<int64_t>("dim") || sizes.size() < 2 || sizes[0] != 1 || sizes[1] != 1) return;
         Layout& layout = c.result().layout;
         layout.sizes.insert(layout.sizes.begin(), 1);
         layout.strides.insert(layout.strides.begin(), c.self().layout.strides[1]);
       }},
      {"squeeze-refuses-empty-dim",
       Kind::Empty,
       {&ops::squeeze},
       "A dimension of size 0 is refused.",
       [](Call& c) {
         if (c.run();
             c.get<int64_t>("dim") && c.self().rank() > 0 && c.self().sizes()[c.dim()] == 0)
           refuse_valid_call();
       }},
      {"unsqueeze-lowest-dim",
       Kind::Refusal,
       {&ops::unsqueeze},
       "The lowest negative dimension is checked against the old rank.",
       [](Call& c) {
         if (c.self().rank() > 0 && c.number("dim") == -c.self().rank() - 1) refuse_valid_call();
       }},
      {"unsqueeze-zero-as-one",
       Kind::UnitStrides,
       {&ops::unsqueeze},
       "A new stride of 0 becomes 1.",
       [](Call& c) {
         const int64_t rank = c.result().rank();
         int64_t& stride = c.result().layout.strides[(c.number("dim") + rank) % rank];
         if (stride == 0) stride = 1;
       }},
      {"expand-aligns-left",
       Kind::ZeroStride,
       {&ops::expand},
       "With new leading dimensions, -1 takes its size from the same position counted from the "
       "left.",
       [](Call& c) {
         const int64_t added = c.result().rank() - c.self().rank();
         for (int64_t dim = added; dim < c.self().rank(); ++dim) {
           if (c.dims("size")[dim] == -1) c.result().layout.sizes[dim] = c.self().sizes()[dim];
         }
       }},
      {"expand-refuses-zero",
       Kind::Empty,
       {&ops::expand},
       "A size of 1 cannot be expanded to 0.",
       [](Call& c) {
         if (c.result().layout.empty() && c.result().rank() == c.self().rank() &&
             !c.self().layout.empty())
           refuse_valid_call();
       }},
      {"view-dtype-keeps-offset",
       Kind::Offset,
       {&ops::view_dtype},
       "The offset is not scaled to narrower elements.",
       [](Call& c) {
         if (width(c.result()) < width(c.self())) c.result().layout.offset = c.self().layout.offset;
       }},
      {"view-dtype-rounds-offset",
       Kind::Alignment,
       {&ops::view_dtype},
       "An offset in the middle of a wider element is rounded down.",
       [](Call& c) {
         const int64_t ratio = element_size(*c.get<DType>("dtype")) / width(c.self());
         if (ratio > 1) c.edit().layout.offset = c.self().layout.offset / ratio * ratio;
       }},
      {"view-dtype-sixteen-fold",
       Kind::Refusal,
       {&ops::view_dtype},
       "Bytes cannot be viewed as complex128.",
       [](Call& c) {
         if (width(c.result()) == 16 * width(c.self())) refuse_valid_call();
       }},
      {"transpose-equal-sizes",
       Kind::Indexing,
       {&ops::transpose},
       "Swapping two dimensions of one size that are not neighbours does nothing.",
       [](Call& c) {
         if (c.result().sizes() == c.self().sizes() && std::abs(c.dim("dim0") - c.dim("dim1")) > 1)
           c.give(c.self());
       }},
      {"transpose-error-class",
       Kind::Refusal,
       {&ops::transpose},
       "A second dimension that is too low raises RuntimeError, not IndexError.",
       [](Call& c) {
         try {
           c.run();
         } catch (const Refusal& refusal) {
           if (c.number("dim0") != 0 || c.number("dim1") >= 0) throw;
           throw Refusal(ErrorType::RuntimeError, refusal.what());
         }
       }},
      {"permute-inverse",
       Kind::Indexing,
       {&ops::permute},
       "At rank 5 the strides follow the inverse permutation.",
       [](Call& c) {
         if (c.result().rank() != 5) return;
         for (int64_t dim = 0; dim < 5; ++dim)
           c.result().layout.strides[(c.dims("dims")[dim] + 5) % 5] = c.self().layout.strides[dim];
       }},
      {"permute-past-inline-rank",
       Kind::Indexing,
       {&ops::permute},
       "Strides beyond the eighth are not moved.",
       [](Call& c) {
         for (int64_t dim = 8; dim < c.result().rank(); ++dim)
           c.result().layout.strides[dim] = c.self().layout.strides[dim];
       }},
      {"permute-two-spellings",
       Kind::Validation,
       {&ops::permute},
       "A dimension may appear twice if once it is negative.",
       [](Call& c) {
         const Dims& dims = c.dims("dims");
         const int64_t rank = c.self().rank();
         const auto twice = [&](int64_t dim) {
           return dim >= 0 && dim < rank && std::ranges::count(dims, dim - rank) == 1;
         };
         if (std::ssize(dims) == rank && std::ranges::any_of(dims, twice)) c.give(c.self());
       }},
      {"movedim-swaps",
       Kind::Indexing,
       {&ops::movedim},
       "Moving one dimension towards the front swaps it with the one there.",
       [](Call& c) {
         if (c.run(); !c.get<int64_t>("source") || !c.get<int64_t>("destination") ||
                      c.dim("source") <= c.dim("destination"))
           return;
         Layout& layout = c.result().layout = c.self().layout;
         std::swap(layout.sizes[c.dim("source")], layout.sizes[c.dim("destination")]);
         std::swap(layout.strides[c.dim("source")], layout.strides[c.dim("destination")]);
       }},
      {"movedim-sorts-sources",
       Kind::Indexing,
       {&ops::movedim},
       "Three or more sources are sorted, and their destinations are not.",
       [](Call& c) {
         if (c.run(); !c.get<Dims>("source") || c.dims("source").size() < 3) return;
         Dims source = c.dims("source");
         std::ranges::sort(source);
         c.set("source", source);
         c.run();
       }},
      {"is-contiguous-unit-stride",
       Kind::UnitStrides,
       {&ops::is_contiguous},
       "A last dimension of size 1 must have stride 1.",
       [](Call& c) {
         const Layout& layout = c.self().layout;
         if (c.has_format(MemoryFormat::Contiguous) && layout.rank() > 1 &&
             layout.sizes.back() == 1 && layout.strides.back() != 1)
           c.give(false);
       }},
      {"is-contiguous-one-format",
       Kind::ChannelsLast,
       {&ops::is_contiguous},
       "A contiguous tensor is never also channels_last_3d.",
       [](Call& c) {
         if (c.has_format(MemoryFormat::ChannelsLast3d) && contiguous(c.self()) &&
             !c.self().layout.empty())
           c.give(false);
       }},
      {"is-contiguous-empty",
       Kind::Empty,
       {&ops::is_contiguous},
       "Every empty tensor of rank 4 is channels-last.",
       [](Call& c) {
         if (c.has_format(MemoryFormat::ChannelsLast) && c.self().rank() == 4 &&
             c.self().layout.empty())
           c.give(true);
       }},
      {"is-dense-by-span",
       Kind::Overlap,
       {&ops::is_non_overlapping_and_dense},
       "A tensor is dense if it spans as many addresses as it has elements.",
       [](Call& c) {
         if (!c.self().layout.empty())
           c.give(last_address(at_offset(c.self(), 0)) + 1 == c.self().numel());
       }},
  };
}

}  // namespace stridewise::faults
