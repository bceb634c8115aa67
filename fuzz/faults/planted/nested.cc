// Faults in the ops that make or take nested tensors.
#include <cmath>

#include "fuzz/faults/planted/planted.h"

namespace stridewise::faults {
namespace {

// The call sees each row of `self` run on to the start of the next.
void forget_lengths(Call& c) {
  const Jagged& self = c.jagged();
  if (!self.rows->lengths || !std::ranges::is_sorted(self.rows->offsets)) return;
  c.replace("self",
            Jagged{self.values, std::make_shared<Rows>(Rows{self.rows->offsets}), self.ragged_dim});
}

bool is_jagged(const Call& c) { return *c.get<NestedLayout>("layout") == NestedLayout::Jagged; }

Rows& rows_of_result(Call& c) {
  auto rows = std::make_shared<Rows>(*c.result<Jagged>().rows);
  c.result<Jagged>().rows = rows;
  return *rows;
}

}  // namespace

std::vector<Fault> nested_faults() {
  return {
      {"nested-tensor-as-dense",
       Kind::Source,
       {&ops::nested_tensor},
       "A transposed component after the first is read in memory order.",
       [](Call& c) {
         TensorList tensors = c.tensors();
         for (std::size_t i = 1; i < tensors.size(); ++i) {
           if (!is_jagged(c) && transposed(tensors[i]) && dense(tensors[i]))
             tensors[i] = as_row_major(tensors[i]);
         }
         c.set_tensors(tensors);
       }},
      {"nested-tensor-single-views",
       Kind::ViewOrCopy,
       {&ops::nested_tensor},
       "A jagged batch of one contiguous tensor shares its storage.",
       [](Call& c) {
         if (c.run(); is_jagged(c) && c.tensors().size() == 1 && contiguous(c.tensors()[0]))
           c.result<Jagged>().values = c.tensors()[0];
       }},
      {"from-jagged-rebases",
       Kind::Offset,
       {&ops::nested_tensor_from_jagged},
       "Offsets with no lengths are shifted to start at 0.",
       [](Call& c) {
         Rows& rows = rows_of_result(c);
         const int64_t first = rows.lengths ? 0 : rows.offsets[0];
         for (int64_t& offset : rows.offsets) offset -= first;
       }},
      {"from-jagged-last-length",
       Kind::Validation,
       {&ops::nested_tensor_from_jagged},
       "The last row may run one past the values.",
       [](Call& c) {
         if (!c.get<Dims>("lengths") || c.dims("lengths").empty() ||
             c.dims("lengths").back() <= 0 || !c.refused())
           return;
         Dims lengths = c.dims("lengths");
         --lengths.back();
         c.set("lengths", lengths);
       }},
      {"nested-narrow-abuts",
       Kind::Holes,
       {&ops::nested_narrow},
       "If all rows before the last are kept to their ends, the gap before the last joins the row "
       "above.",
       [](Call& c) {
         if (!is_jagged(c)) return;
         Rows& rows = rows_of_result(c);
         const int64_t batch = rows.batch();
         if (!rows.lengths || batch < 2) return;
         for (int64_t row = 0; row < batch - 1; ++row) {
           if (rows.offsets[row] + rows.length(row) != (row + 1) * c.self().sizes()[1] ||
               (row > 0 && rows.offsets[row] != row * c.self().sizes()[1]))
             return;
         }
         (*rows.lengths)[batch - 2] = rows.offsets[batch - 1] - rows.offsets[batch - 2];
       }},
      {"nested-narrow-next-row",
       Kind::Validation,
       {&ops::nested_narrow},
       "The range of the first row may run one into the next.",
       [](Call& c) {
         if (!is_jagged(c) || !c.get<Dims>("length") || c.dims("length").size() < 2 ||
             c.dims("length")[0] <= 0 || !c.refused())
           return;
         Dims length = c.dims("length");
         --length[0];
         c.set("length", length);
       }},
      {"nested-narrow-strided-offset",
       Kind::Offset,
       {&ops::nested_narrow},
       "Strided views along a later dimension forget the offset of the input.",
       [](Call& c) {
         if (!is_jagged(c) && c.number("dim") > 1) c.edit().layout.offset = 0;
       }},
      {"pad-to-offsets",
       Kind::PaddingWidth,
       {&ops::to_padded_tensor},
       "With holes, the width is the largest gap between offsets.",
       [](Call& c) {
         const Rows& rows = *c.jagged().rows;
         Dims size = c.result().sizes();
         if (c.get<Dims>("output_size") || !rows.lengths) return;
         for (int64_t row = 0; row < rows.batch(); ++row)
           size[c.jagged().ragged_dim] =
               std::max(size[c.jagged().ragged_dim],
                        std::min<int64_t>(rows.offsets[row + 1] - rows.offsets[row], 4096));
         c.set("output_size", size);
         c.run();
       },
       On::Jagged},
      {"pad-ignores-regular-size",
       Kind::PaddingWidth,
       {&ops::to_padded_tensor},
       "A larger last entry of `output_size` is ignored.",
       [](Call& c) {
         const Jagged& self = c.jagged();
         if (c.run(); self.ragged_dim < self.values.rank())
           c.result().layout.sizes.back() = self.values.sizes().back();
       },
       On::Jagged},
      {"pad-through-double",
       Kind::PaddingValue,
       {&ops::to_padded_tensor},
       "An int64 padding passes through a double.",
       [](Call& c) {
         if (c.strided().dtype == DType::Int64)
           c.set("padding", through(*c.get<Scalar>("padding"), DType::Float64));
       },
       On::Strided},
      {"pad-minus-infinity",
       Kind::PaddingValue,
       {&ops::to_padded_tensor},
       "A 16-bit padding of minus infinity becomes finite.",
       [](Call& c) {
         const auto* value = std::get_if<double>(c.get<Scalar>("padding"));
         if (value && std::isinf(*value) && *value < 0 && is_floating(c.jagged().values.dtype) &&
             width(c.jagged().values) == 2)
           c.set("padding", Scalar{-65504.0});
       },
       On::Jagged},
      {"pad-nothing-returns-early",
       Kind::Empty,
       {&ops::to_padded_tensor},
       "With no values, the result is not filled.",
       [](Call& c) {
         if (c.jagged().values.layout.empty()) unwrite(c.result());
       },
       On::Jagged},
      {"pad-extra-rows",
       Kind::PaddingValue,
       {&ops::to_padded_tensor},
       "Rows beyond the batch are not filled.",
       [](Call& c) { unwrite(from(c.result(), 0, c.strided().batch())); },
       On::Strided},
      {"pad-packed-values",
       Kind::Source,
       {&ops::to_padded_tensor},
       "Values with a gap after each entry are read as if packed.",
       [](Call& c) {
         const Jagged& self = c.jagged();
         if (self.values.rank() > 1 && !dense(self.values) && !broadcasts(self.values) &&
             self.values.layout.strides.back() == 1)
           c.replace("self", Jagged{as_row_major(self.values), self.rows, self.ragged_dim});
       },
       On::Jagged},
      {"pad-long-batch",
       Kind::Seam,
       {&ops::to_padded_tensor},
       "Offsets are staged for 1,024 rows, and later rows are not written.",
       [](Call& c) { unwrite(from(c.result(), 0, 1024)); },
       On::Jagged},
      {"pad-wide-entry-tail",
       Kind::Seam,
       {&ops::to_padded_tensor},
       "Entries of more than 32 elements lose what follows their last whole 8.",
       [](Call& c) {
         if (c.result().rank() == 3 && c.jagged().ragged_dim == 1 && c.result().sizes()[2] > 32)
           unwrite(remainder(c.result(), -1, 8));
       },
       On::Jagged},
      {"unpad-after-empty-row",
       Kind::Empty,
       {&ops::padded_to_jagged},
       "After two empty rows together, the search for the next finds the wrong one.",
       [](Call& c) {
         const Jagged& made = c.result<Jagged>();
         const Dims& lengths = c.dims("lengths");
         for (int64_t row = 2; row < made.batch(); ++row) {
           if (lengths[row - 1] == 0 && lengths[row - 2] == 0) unwrite(made.component(row));
         }
       }},
      {"unpad-longest-as-pitch",
       Kind::PaddingWidth,
       {&ops::padded_to_jagged},
       "Rows of a contiguous input are taken to be as long as the longest length.",
       [](Call& c) {
         if (c.run(); !contiguous(c.self()) || c.self().layout.empty()) return;
         c.edit() = as_row_major(part(c.self(), 1, 0, std::ranges::max(c.dims("lengths"))));
         c.run();
       }},
      {"jagged-select-last-row",
       Kind::Holes,
       {&ops::select},
       "A negative index of the batch ignores the lengths.",
       [](Call& c) {
         if (c.number("dim") == 0 && c.number("index") < 0) forget_lengths(c);
       },
       On::Jagged},
      {"jagged-select-keeps-ragged",
       Kind::Indexing,
       {&ops::select},
       "Removing a dimension before the ragged one is refused.",
       [](Call& c) {
         if (c.run(); c.dim() > 0 && c.dim() < c.jagged().ragged_dim)
           throw Refusal(ErrorType::IndexError, "dimension out of range");
       },
       On::Jagged},
      {"strided-select-first-bound",
       Kind::Validation,
       {&ops::select},
       "The index is checked against the first component alone.",
       [](Call& c) {
         const StridedNested& self = c.strided();
         const int64_t dim = c.number("dim"), index = c.number("index");
         if (self.batch() > 1 && dim > 0 && dim < self.rank() && index > 0 &&
             index < self.components->size(0, dim - 1) && c.refused())
           c.set("index", int64_t{0});
       },
       On::Strided},
      {"jagged-unbind-transposed",
       Kind::Holes,
       {&ops::unbind},
       "The lengths are ignored when the ragged dimension is not the first.",
       [](Call& c) {
         if (c.jagged().ragged_dim > 1) forget_lengths(c);
       },
       On::Jagged},
      {"jagged-to-drops-lengths",
       Kind::Holes,
       {&ops::to},
       "A conversion loses the lengths.",
       [](Call& c) {
         if (c.result<Jagged>().values.dtype != c.jagged().values.dtype) {
           forget_lengths(c);
           c.run();
         }
       },
       On::Jagged},
      {"jagged-like-drops-lengths",
       Kind::Holes,
       {&ops::randint_like},
       "The result has no lengths.",
       forget_lengths,
       On::Jagged},
      {"jagged-fill-holes",
       Kind::Holes,
       {&ops::fill_},
       "The holes between rows are filled too.",
       [](Call& c) {
         const Value self = c.run();
         forget_lengths(c);
         c.run();
         c.give(self);
       },
       On::Jagged},
      {"jagged-contiguous-by-gaps",
       Kind::Holes,
       {&ops::is_contiguous},
       "Lengths that leave no gap count as none.",
       [](Call& c) {
         const Rows& rows = *c.jagged().rows;
         for (int64_t row = 0; row < rows.batch(); ++row) {
           if (rows.offsets[row] + rows.length(row) != rows.offsets[row + 1]) return;
         }
         forget_lengths(c);
       },
       On::Jagged},
      {"jagged-pack-in-storage-order",
       Kind::Holes,
       {&ops::contiguous},
       "Packing skips a row that starts before the one above ends.",
       [](Call& c) {
         const Rows& rows = *c.jagged().rows;
         for (int64_t row = 1; row < rows.batch(); ++row) {
           if (rows.offsets[row] < rows.offsets[row - 1] + rows.length(row - 1))
             unwrite(c.result<Jagged>().component(row));
         }
       },
       On::Jagged},
      {"jagged-narrow-batch-offset",
       Kind::Offset,
       {&ops::narrow, &ops::slice},
       "A range of the batch forgets the offset of the values.",
       [](Call& c) {
         if (c.number("dim") == 0)
           c.replace("self", Jagged{at_offset(c.jagged().values, 0), c.jagged().rows,
                                    c.jagged().ragged_dim});
       },
       On::Jagged},
      {"jagged-unsqueeze-ragged",
       Kind::Indexing,
       {&ops::unsqueeze},
       "A new dimension just before the ragged one goes after it.",
       [](Call& c) {
         if (c.number("dim") == c.jagged().ragged_dim) c.set("dim", c.number("dim") + 1);
       },
       On::Jagged},
      {"jagged-view-drops-lengths",
       Kind::Holes,
       {&ops::view},
       "A view of another rank loses the lengths.",
       [](Call& c) {
         if (std::ssize(c.dims("size")) != c.jagged().rank()) forget_lengths(c);
       },
       On::Jagged},
      {"strided-transpose-negative",
       Kind::Indexing,
       {&ops::transpose},
       "From rank 4, a second dimension of -1 is counted without the batch.",
       [](Call& c) {
         if (c.strided().rank() >= 4 && c.number("dim1") == -1) c.set("dim1", int64_t{-2});
       },
       On::Strided},
      {"strided-clone-empty-component",
       Kind::Empty,
       {&ops::clone, &ops::contiguous},
       "Packing stops at the first empty component.",
       [](Call& c) {
         if (c.result<StridedNested>().components == c.strided().components) return;
         bool stopped = false;
         for (const Tensor& component : components_of(c.answer())) {
           stopped |= component.layout.empty();
           if (stopped) unwrite(component);
         }
       },
       On::Strided},
      {"strided-reshape-copies",
       Kind::ViewOrCopy,
       {&ops::reshape},
       "A view of a batch that does not start its storage is a copy.",
       [](Call& c) {
         auto& made = c.result<StridedNested>();
         if (made.batch() > 0 && made.components->offset(0) > 0 && made.storage->size() < 1 << 20)
           made.storage =
               copy_of({DType::UInt8, row_major({made.storage->size()}), made.storage}).storage;
       },
       On::Strided},
  };
}

}  // namespace stridewise::faults
