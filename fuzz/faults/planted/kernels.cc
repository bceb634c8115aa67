// Faults in the loops that move elements: each needs some size, alignment or element width.
#include "fuzz/faults/planted/planted.h"

namespace stridewise::faults {
namespace {

// Whether the call copied a stack of matrices, each transposed, with at least these sides.
bool transposes(Call& c, int64_t side) {
  const Dims& sizes = c.self().sizes();
  return transposed(c.self()) && sizes.back() >= side && sizes[sizes.size() - 2] >= side &&
         copies(c) && contiguous(c.result());
}

}  // namespace

std::vector<Fault> kernel_faults() {
  return {
      {"clone-vector-tail",
       Kind::Seam,
       {&ops::clone},
       "A contiguous copy of 2-byte elements drops what follows its last 64-byte vector.",
       [](Call& c) {
         if (width(c.self()) == 2 && c.self().numel() > 32 && contiguous(c.self()))
           unwrite(remainder(memory(c.result()), 0, 32));
       }},
      {"clone-whole-unrolled",
       Kind::Seam,
       {&ops::clone},
       "A dense copy that is a whole number of 1024-byte blocks drops the last element.",
       [](Call& c) {
         if (dense(c.self()) && copies(c) && c.self().numel() * width(c.self()) % 1024 == 0)
           unwrite(from(memory(c.result()), 0, c.self().numel() - 1));
       }},
      {"contiguous-aligned-rows",
       Kind::Alignment,
       {&ops::contiguous},
       "Rows of whole 16-byte vectors are loaded from the aligned address below.",
       [](Call& c) {
         const Tensor& self = c.self();
         if (copies(c) && self.layout.strides.back() == 1 &&
             self.sizes().back() * width(self) % 16 == 0)
           misread(c, at_offset(self, byte_offset(self) / 16 * 16 / width(self)));
       }},
      {"transpose-tile-corner",
       Kind::Seam,
       {&ops::contiguous},
       "The corner that whole 32 by 32 tiles leave is not written.",
       [](Call& c) {
         if (transposes(c, 32)) unwrite(remainder(remainder(c.result(), -1, 32), -2, 32));
       }},
      {"transpose-byte-tile",
       Kind::Seam,
       {&ops::contiguous, &ops::clone},
       "The 16 by 16 shuffle of bytes repeats its seventh row as the eighth.",
       [](Call& c) {
         if (width(c.self()) == 1 && transposes(c, 16))
           copy(part(c.result(), -2, 7, 1), part(c.self(), -2, 6, 1));
       }},
      {"transpose-batch-stride",
       Kind::Source,
       {&ops::contiguous},
       "The tiled transpose takes the matrices of a batch to follow each other.",
       [](Call& c) {
         if (c.self().rank() != 3 || !transposes(c, 8)) return;
         Tensor source = c.self();
         source.layout.strides[0] = source.sizes()[2] * source.layout.strides[2];
         misread(c, source);
       }},
      {"transpose-complex-half",
       Kind::Seam,
       {&ops::contiguous},
       "The tiled transpose moves only 8 bytes of a complex128.",
       [](Call& c) {
         if (width(c.self()) == 16 && transposes(c, 4))
           misread(c, converted(c.self(), DType::Float64));
       }},
      {"three-channels-tail",
       Kind::ChannelsLast,
       {&ops::contiguous, &ops::to},
       "Interleaving three channels of bytes drops the columns after the last 16.",
       [](Call& c) {
         const Tensor& self = c.self();
         if (width(self) == 1 && channels_last(c.result()) && self.sizes()[1] == 3 &&
             contiguous(self) && self.sizes()[3] > 16)
           unwrite(remainder(c.result(), -1, 16));
       }},
      {"copy-seventh-dim",
       Kind::Source,
       {&ops::contiguous, &ops::clone},
       "With seven dimensions longer than 1, a strided copy does not step along the first.",
       [](Call& c) {
         Tensor source = c.self();
         if (dense(source) && !c.has_format(MemoryFormat::Contiguous)) return;
         if (contiguous(source) ||
             std::ranges::count_if(source.sizes(), [](int64_t n) { return n > 1; }) < 7)
           return;
         source.layout.strides[0] = 0;
         misread(c, source);
       }},
      {"copy-every-second",
       Kind::Seam,
       {&ops::contiguous, &ops::clone},
       "The gather for stride 2 of 4-byte elements drops the tail of a row after its last 16.",
       [](Call& c) {
         if (width(c.self()) == 4 && c.self().rank() > 0 && c.self().layout.strides.back() == 2 &&
             c.self().sizes().back() > 16 && !dense(c.self()) && copies(c))
           unwrite(remainder(c.result(), -1, 16));
       }},
      {"copy-thread-remainder",
       Kind::Seam,
       {&ops::contiguous, &ops::clone},
       "Four threads share more than 32,768 strided elements, and nobody takes the remainder.",
       [](Call& c) {
         if (c.self().numel() > 32768 && !contiguous(c.self()) && copies(c))
           unwrite(remainder(memory(c.result()), 0, 4));
       }},
      {"copy-grid-limit",
       Kind::Overflow,
       {&ops::contiguous, &ops::clone},
       "A strided copy stops after 65,535 rows.",
       [](Call& c) {
         if (c.self().rank() > 1 && !contiguous(c.self()) && copies(c))
           unwrite(from(c.result(), 0, 65535));
       }},
      {"copy-index-int32",
       Kind::Overflow,
       {&ops::contiguous, &ops::clone},
       "32-bit indices are chosen by the element count, so an element 2^31 past the first is "
       "misread.",
       [](Call& c) {
         const Tensor& source = c.self();
         if (last_address(at_offset(source, 0)) > INT32_MAX && copies(c))
           unwrite(from(memory(c.result()), 0, source.numel() - 1));
       }},
      {"convert-bytes-uint32",
       Kind::Overflow,
       {&ops::to},
       "The offset in bytes of the source of a conversion is kept in 32 bits.",
       [](Call& c) {
         if (byte_offset(c.self()) > UINT32_MAX)
           misread(c, at_offset(c.self(), static_cast<std::uint32_t>(byte_offset(c.self())) /
                                              width(c.self())));
       }},
      {"convert-buffer-seam",
       Kind::Seam,
       {&ops::to},
       "A strided conversion goes through a buffer of 4,096 elements, and loses the first of the "
       "second.",
       [](Call& c) {
         if (c.result().dtype != c.self().dtype && c.self().numel() > 4096 && !dense(c.self()))
           unwrite(part(memory(c.result()), 0, 4096, 1));
       }},
      {"convert-int8-vector",
       Kind::Number,
       {&ops::to},
       "Whole vectors of 16 int8 are widened to floats without their sign.",
       [](Call& c) {
         if (c.self().dtype != DType::Int8 || !is_floating(c.result().dtype) ||
             !contiguous(c.self()) || !contiguous(c.result()))
           return;
         const Tensor bytes{DType::UInt8, memory(c.self()).layout, c.self().storage};
         const int64_t whole = bytes.numel() / 16 * 16;
         copy(part(memory(c.result()), 0, 0, whole), part(bytes, 0, 0, whole));
       }},
      {"flip-vector-tail",
       Kind::Seam,
       {&ops::flip},
       "In a reversed row of more than 64 bytes, the tail is copied forwards.",
       [](Call& c) {
         const Tensor& self = c.self();
         if (!copies(c) || self.rank() == 0 || c.dims("dims").size() != 1 ||
             (c.dims("dims")[0] + 1) % self.rank() != 0)
           return;
         if (self.layout.strides.back() != 1 || self.sizes().back() * width(self) <= 64) return;
         const Tensor tail = remainder(c.result(), -1, 64 / width(self));
         copy(tail, part(self, -1, 0, tail.sizes().back()));
       }},
      {"neg-complex-vector",
       Kind::Number,
       {&ops::neg},
       "With eight or more complex64, the imaginary part of the first keeps its sign.",
       [](Call& c) {
         if (c.self().dtype != DType::Complex64 || c.out() || c.self().numel() < 8) return;
         change_each(part(memory(c.result()), 0, 0, 1), [](const Scalar& x) -> Scalar {
           return Complex<double>{std::get<Complex<double>>(x).re,
                                  -std::get<Complex<double>>(x).im};
         });
       }},
      {"add-second-unaligned",
       Kind::Alignment,
       {&ops::add},
       "For 16 or more contiguous elements, only the first operand is checked for alignment.",
       [](Call& c) {
         const Tensor& other = c.tensor("other");
         if (other.numel() < 16 || !contiguous(other) || !contiguous(c.self()) ||
             byte_offset(c.self()) % 16 != 0)
           return;
         c.edit("other").layout.offset = byte_offset(other) / 16 * 16 / width(other);
       }},
      {"add-long-bias",
       Kind::Seam,
       {&ops::add},
       "A broadcast row is cached in 256 elements, and the rest of it is not added.",
       [](Call& c) {
         const Tensor& other = c.tensor("other");
         if (other.rank() == 1 && other.numel() > 256 && c.self().rank() > 1)
           unwrite(from(c.edit("other") = copy_of(other), 0, 256));
       }},
      {"cat-unaligned-piece",
       Kind::Alignment,
       {&ops::cat},
       "A piece of 32 bytes or more that lands off a 4-byte boundary loses its first element.",
       [](Call& c) {
         if (c.result().layout.empty() || width(c.result()) > 2 ||
             (c.number("dim") + 1) % c.result().rank() != 0)
           return;
         int64_t start = 0;
         for (const Tensor& piece : c.tensors()) {
           const int64_t length = piece.sizes().back();
           if (length * width(c.result()) >= 32 && start * width(c.result()) % 4 != 0)
             unwrite(part(c.result(), -1, start, 1));
           start += length;
         }
       }},
  };
}

}  // namespace stridewise::faults
