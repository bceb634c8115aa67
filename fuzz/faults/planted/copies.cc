// Faults in what the copying ops decide: whether to copy, the layout, and the dtype.
#include <cmath>

#include "fuzz/faults/planted/planted.h"

namespace stridewise::faults {

std::vector<Fault> copy_faults() {
  return {
      {"contiguous-copies-offset",
       Kind::ViewOrCopy,
       {&ops::contiguous},
       "A contiguous tensor at an offset is copied.",
       [](Call& c) {
         if (c.has_format(MemoryFormat::Contiguous) && c.self().layout.offset > 0 &&
             !c.self().layout.empty())
           c.give(copy_of(c.self()));
       }},
      {"contiguous-trusts-suggestion",
       Kind::ChannelsLast,
       {&ops::contiguous},
       "A channels-last tensor with gaps between its images is not packed.",
       [](Call& c) {
         if (c.has_format(MemoryFormat::ChannelsLast) && c.self().rank() == 4 &&
             c.self().numel() > 0 && channels_last(part(c.self(), 0, 0, 1)))
           c.give(c.self());
       }},
      {"clone-keeps-gaps",
       Kind::Preserve,
       {&ops::clone},
       "A vector with gaps keeps its stride.",
       [](Call& c) {
         if (c.has_format(MemoryFormat::Preserve) && c.self().rank() == 1 &&
             !broadcasts(c.self()) && copies(c))
           restride(c, c.self().layout.strides);
       }},
      {"clone-empty-is-self",
       Kind::ViewOrCopy,
       {&ops::clone},
       "The clone of an empty tensor shares its storage.",
       [](Call& c) {
         if (c.result().layout.empty()) c.result().storage = c.self().storage;
       }},
      {"clone-old-edition",
       Kind::Preserve,
       {&ops::clone},
       "At rank 5, a tensor with gaps follows the three-rule edition.",
       [](Call& c) {
         if (c.self().rank() == 5) c.set("preserve", Preserve::ThreeRule);
       }},
      {"three-rule-forgets-3d",
       Kind::Preserve,
       {&ops::clone, &ops::to, &ops::empty_like},
       "The three-rule edition does not know channels_last_3d with gaps.",
       [](Call& c) {
         if (*c.get<Preserve>("preserve") != Preserve::ThreeRule ||
             !c.has_format(MemoryFormat::Preserve))
           return;
         if (c.self().rank() == 5 && !dense(c.self()) && copies(c)) c.give(copy_of(c.result()));
       }},
      {"clone-one-channel",
       Kind::ChannelsLast,
       {&ops::clone, &ops::to},
       "Asked for channels-last, a copy with one channel gets row-major strides.",
       [](Call& c) {
         if (c.has_format(MemoryFormat::ChannelsLast) && copies(c) && c.self().sizes()[1] == 1)
           c.give(as_row_major(c.result()));
       }},
      {"to-ignores-copy",
       Kind::ViewOrCopy,
       {&ops::to},
       "`copy` is ignored when the same dtype is spelled out.",
       [](Call& c) {
         if (c.get<DType>("dtype") && *c.get<DType>("dtype") == c.self().dtype)
           c.set("copy", false);
       }},
      {"to-broadcast-as-dense",
       Kind::ZeroStride,
       {&ops::to},
       "Converting from uint8 reads a broadcast tensor as if it were contiguous.",
       [](Call& c) {
         if (c.self().dtype == DType::UInt8 && c.result().dtype != DType::UInt8 &&
             broadcasts(c.self()))
           misread(c, as_row_major(c.self()));
       }},
      {"to-same-width-is-bits",
       Kind::Number,
       {&ops::to},
       "bfloat16 becomes float16 by keeping its bits.",
       [](Call& c) {
         if (c.self().dtype == DType::BFloat16 && c.result().dtype == DType::Float16)
           misread(c, {DType::Float16, c.self().layout, c.self().storage});
       }},
      {"to-bfloat16-truncates",
       Kind::Number,
       {&ops::to},
       "float32 becomes bfloat16 by dropping the low half.",
       [](Call& c) {
         if (c.self().dtype != DType::Float32 || c.result().dtype != DType::BFloat16 || !copies(c))
           return;
         Tensor halves = copy_of(c.self());
         halves.dtype = DType::BFloat16;
         for (int64_t& stride : halves.layout.strides) stride *= 2;
         misread(c, at_offset(halves, 1));
       }},
      {"to-float16-flushes",
       Kind::Number,
       {&ops::to},
       "Numbers that are subnormal in float16 become 0.",
       [](Call& c) {
         if (c.result().dtype != DType::Float16 || c.self().dtype == DType::Float16) return;
         change_each(c.result(), [](const Scalar& x) -> Scalar {
           return std::abs(std::get<double>(x)) < 0x1p-14 ? 0 * std::get<double>(x) : x;
         });
       }},
      {"to-float16-saturates",
       Kind::Number,
       {&ops::to},
       "An infinite float16 becomes the largest finite one.",
       [](Call& c) {
         if (c.result().dtype != DType::Float16 || c.self().dtype == DType::Float16) return;
         change_each(c.result(), [](const Scalar& x) -> Scalar {
           return std::clamp(std::get<double>(x), -65504.0, 65504.0);
         });
       }},
      {"to-bool-low-byte",
       Kind::Number,
       {&ops::to},
       "An integer becomes a bool by its low byte.",
       [](Call& c) {
         if (is_integer(c.self().dtype) && c.result().dtype == DType::Bool)
           misread(c, converted(c.self(), DType::UInt8));
       }},
      {"to-bool-real-part",
       Kind::Number,
       {&ops::to},
       "A complex number becomes a bool by its real part.",
       [](Call& c) {
         if (is_complex(c.self().dtype) && c.result().dtype == DType::Bool)
           misread(c, converted(c.self(), DType::Float64));
       }},
      {"to-double-through-float",
       Kind::Number,
       {&ops::to},
       "int64 becomes float64 by way of float32.",
       [](Call& c) {
         if (c.self().dtype == DType::Int64 && c.result().dtype == DType::Float64)
           misread(c, converted(c.self(), DType::Float32));
       }},
      {"clone-loses-nan",
       Kind::Number,
       {&ops::clone},
       "Copying float64 with gaps turns NaN into 0.",
       [](Call& c) {
         if (c.self().dtype != DType::Float64 || dense(c.self())) return;
         change_each(c.result(), [](const Scalar& x) -> Scalar {
           return std::isnan(std::get<double>(x)) ? 0.0 : x;
         });
       }},
      {"narrow-copy-as-dense",
       Kind::Source,
       {&ops::narrow_copy},
       "A channels-last input is read as if it were contiguous.",
       [](Call& c) {
         if (channels_last(c.self())) c.edit() = as_row_major(c.self());
       }},
      {"narrow-copy-packs-out",
       Kind::Destination,
       {&ops::narrow_copy},
       "An `out` of the right shape is written as if it were contiguous.",
       [](Call& c) {
         if (c.out() && c.out()->rank() > 1 && c.out()->storage != c.self().storage)
           misdirect(c, as_row_major(*c.out()));
       }},
      {"flip-merges-dims",
       Kind::Indexing,
       {&ops::flip},
       "In a contiguous tensor of rank 3, flipping the outer two dimensions also flips the one "
       "between.",
       [](Call& c) {
         const Dims& dims = c.dims("dims");
         if (c.run(); c.self().rank() != 3 || dims.size() != 2 || !contiguous(c.self()) ||
                      (dims[0] + dims[1] + 6) % 3 != 2)
           return;
         c.set("dims", Dims{0, 1, 2});
         c.run();
       }},
      {"flip-nothing-is-self",
       Kind::ViewOrCopy,
       {&ops::flip},
       "Flipping no dimension returns a view.",
       [](Call& c) {
         if (c.dims("dims").empty()) c.give(c.self());
       }},
      {"flip-row-major",
       Kind::Preserve,
       {&ops::flip},
       "The result for a broadcast input is row-major.",
       [](Call& c) {
         if (broadcasts(c.self()) && copies(c)) c.give(copy_of(c.result()));
       }},
      {"cat-later-offset",
       Kind::Offset,
       {&ops::cat},
       "From the third on, contiguous inputs are read from the beginning of their storage.",
       [](Call& c) {
         TensorList tensors = c.tensors();
         for (std::size_t i = 2; i < tensors.size(); ++i) {
           if (contiguous(tensors[i])) tensors[i].layout.offset = 0;
         }
         c.set_tensors(tensors);
       }},
      {"cat-format-of-first",
       Kind::ChannelsLast,
       {&ops::cat},
       "The first input alone makes the result channels-last.",
       [](Call& c) {
         if (c.result().layout.empty() || !channels_last(c.tensors()[0])) return;
         const Dims& n = c.result().sizes();
         restride(c, {n[1] * n[2] * n[3], 1, n[1] * n[3], n[1]});
       }},
      {"cat-empty-has-no-dtype",
       Kind::Empty,
       {&ops::cat},
       "Empty inputs take no part in choosing the dtype.",
       [](Call& c) {
         TensorList tensors = c.tensors();
         if (c.result().layout.empty()) return;
         std::erase_if(tensors, [](const Tensor& tensor) { return tensor.layout.empty(); });
         c.set_tensors(tensors);
         c.run();
       }},
      {"cat-second-batch",
       Kind::Seam,
       {&ops::cat},
       "Inputs are copied 64 at a time, and the 65th is left out.",
       [](Call& c) {
         TensorList tensors = c.tensors();
         if (tensors.size() > 64) unwrite(tensors[64] = copy_of(tensors[64]));
         c.set_tensors(tensors);
       }},
      {"neg-keeps-zero-sign",
       Kind::Number,
       {&ops::neg},
       "float32 is subtracted from 0, so 0 does not become -0.",
       [](Call& c) {
         if (c.self().dtype != DType::Float32 || c.out()) return;
         change_each(c.result(),
                     [](const Scalar& x) -> Scalar { return std::get<double>(x) + 0.0; });
       }},
      {"neg-row-major",
       Kind::Preserve,
       {&ops::neg},
       "The result for a permuted input with gaps is row-major.",
       [](Call& c) {
         if (!c.out() && !dense(c.self()) && !broadcasts(c.self())) c.give(copy_of(c.result()));
       }},
      {"add-layout-of-other",
       Kind::Preserve,
       {&ops::add},
       "Where the operands disagree, the second decides the order of dimensions.",
       [](Call& c) {
         const Tensor& other = c.tensor("other");
         if (!c.out() && copies(c) && dense(other) && other.sizes() == c.result().sizes() &&
             !has_size(other, 1))
           restride(c, other.layout.strides);
       }},
      {"add-scalar-promotes",
       Kind::Number,
       {&ops::add},
       "A float64 operand of rank 0 widens a floating result.",
       [](Call& c) {
         const Tensor& other = c.tensor("other");
         if (!c.out() && other.rank() == 0 && other.dtype == DType::Float64 &&
             is_floating(c.self().dtype))
           c.edit() = converted(c.self(), DType::Float64);
       }},
      {"add-mixed-bytes",
       Kind::Number,
       {&ops::add},
       "uint8 and int8 are added in int8, and then widened.",
       [](Call& c) {
         if (c.self().dtype != DType::UInt8 || c.tensor("other").dtype != DType::Int8 ||
             c.result().dtype != DType::Int16)
           return;
         copy(c.result(), converted(c.result(), DType::Int8));
       }},
      {"add-same-count",
       Kind::ZeroStride,
       {&ops::add},
       "Operands with equal element counts are not broadcast, so a row and a column pair up.",
       [](Call& c) {
         const Tensor& other = c.tensor("other");
         if (c.out() || c.result().numel() <= other.numel() || other.numel() != c.self().numel())
           return;
         c.edit("other") = copy_of(other).with(row_major(c.self().sizes()));
         c.run();
       }},
  };
}

}  // namespace stridewise::faults
