// Faults in the ops that make a new tensor, constant or random.
#include <numbers>

#include "fuzz/faults/planted/planted.h"

namespace stridewise::faults {

std::vector<Fault> fill_faults() {
  return {
      {"empty-strided-packs",
       Kind::ZeroStride,
       {&ops::empty_strided},
       "A stride of 0 becomes 1.",
       [](Call& c) {
         Dims strides = c.dims("stride");
         std::ranges::replace(strides, 0, 1);
         c.set("stride", strides);
       }},
      {"empty-strided-short",
       Kind::Destination,
       {&ops::empty_strided},
       "The storage is as long as the element count, whatever the gaps.",
       [](Call& c) {
         if (Tensor& made = c.result(); made.numel() > 0 && made.numel() <= last_address(made))
           made.storage = copy_of(memory(made)).storage;
       }},
      {"empty-like-sorts-zero",
       Kind::ZeroStride,
       {&ops::empty_like},
       "A first dimension of stride 0 is sorted innermost.",
       [](Call& c) {
         if (c.has_format(MemoryFormat::Preserve) && c.self().rank() == 2 &&
             c.self().layout.strides[0] == 0 && !has_size(c.self(), 1) &&
             c.self().layout.strides[1] > 0 && copies(c))
           restride(c, {1, c.self().sizes()[0]});
       }},
      {"empty-like-tied-strides",
       Kind::Preserve,
       {&ops::empty_like},
       "Equal strides keep their order, whatever their sizes.",
       [](Call& c) {
         if (c.has_format(MemoryFormat::Preserve) && c.self().rank() == 2 &&
             c.self().layout.strides[0] == c.self().layout.strides[1] && !dense(c.self()))
           c.give(as_row_major(c.result()));
       }},
      {"zeros-like-float-bytes",
       Kind::Seam,
       {&ops::zeros_like},
       "With a wider dtype, only as many bytes as the input has are cleared.",
       [](Call& c) {
         if (width(c.result()) > width(c.self()))
           fill(from(memory(c.result()), 0, c.self().numel() * width(c.self()) / width(c.result())),
                true);
       }},
      {"zeros-like-3d-as-2d",
       Kind::ChannelsLast,
       {&ops::zeros_like},
       "channels_last_3d swaps depth and height.",
       [](Call& c) {
         if (!c.has_format(MemoryFormat::ChannelsLast3d) || !copies(c)) return;
         Layout& layout = c.result().layout;
         layout.strides[2] = layout.strides[3];
         layout.strides[3] *= layout.sizes[2];
       }},
      {"ones-like-unit-strides",
       Kind::UnitStrides,
       {&ops::ones_like},
       "A contiguous input gives row-major strides, on dimensions of size 1 too.",
       [](Call& c) {
         if (c.has_format(MemoryFormat::Preserve) && contiguous(c.self()) && copies(c))
           c.give(as_row_major(c.result()));
       }},
      {"ones-like-complex",
       Kind::Number,
       {&ops::ones_like},
       "A complex64 one is 1 + i.",
       [](Call& c) {
         if (c.result().dtype == DType::Complex64) fill(c.result(), Complex<double>{1, 1});
       }},
      {"full-like-through-double",
       Kind::Number,
       {&ops::full_like},
       "An int64 value passes through a double.",
       [](Call& c) {
         if (c.result().dtype == DType::Int64)
           fill(c.result(), through(*c.get<Scalar>("fill_value"), DType::Float64));
       }},
      {"full-like-wraps",
       Kind::Validation,
       {&ops::full_like},
       "An integer too large for int16 wraps.",
       [](Call& c) {
         const DType dtype = c.get<DType>("dtype") ? *c.get<DType>("dtype") : c.self().dtype;
         const Scalar& value = *c.get<Scalar>("fill_value");
         if (dtype == DType::Int16 && std::holds_alternative<int64_t>(value))
           c.set("fill_value", through(value, dtype));
       }},
      {"rand-like-row-major",
       Kind::Preserve,
       {&ops::rand_like},
       "A permuted input of rank 3 gives a row-major result.",
       [](Call& c) {
         if (c.has_format(MemoryFormat::Preserve) && c.self().rank() == 3 && !contiguous(c.self()))
           c.set("memory_format", MemoryFormat::Contiguous);
       }},
      {"rand-like-memory-order",
       Kind::Random,
       {&ops::rand_like},
       "Philox numbers of a channels-last result are counted in memory order.",
       [](Call& c) {
         if (*c.get<Generator>("generator") == Generator::Philox && channels_last(c.result()))
           c.result().storage = copy_of(c.result()).storage;
       }},
      {"rand-like-seed-32",
       Kind::Random,
       {&ops::rand_like},
       "Philox takes only the low half of the seed.",
       [](Call& c) { c.set("seed", c.number("seed") & 0xffffffff); }},
      {"rand-like-double-digits",
       Kind::Random,
       {&ops::rand_like},
       "float64 numbers have the digits of a float32.",
       [](Call& c) {
         if (c.result().dtype == DType::Float64)
           copy(c.result(), converted(c.result(), DType::Float32));
       }},
      {"rand-like-threads-repeat",
       Kind::Random,
       {&ops::rand_like, &ops::randn_like},
       "The second block of 32,768 numbers starts the stream again.",
       [](Call& c) {
         if (const Tensor all = memory(c.result()); all.numel() > 32768) {
           const int64_t count = std::min<int64_t>(all.numel() - 32768, 32768);
           copy(part(all, 0, 32768, count), part(all, 0, 0, count));
         }
       }},
      {"randn-like-odd-last",
       Kind::Seam,
       {&ops::randn_like},
       "Of an odd count over 16, the number with no partner is not written.",
       [](Call& c) {
         if (c.result().numel() > 16 && !is_complex(c.result().dtype))
           unwrite(remainder(memory(c.result()), 0, 2));
       }},
      {"randn-like-complex-variance",
       Kind::Random,
       {&ops::randn_like},
       "Each part of a complex128 has variance 1.",
       [](Call& c) {
         if (c.result().dtype != DType::Complex128) return;
         change_each(c.result(), [](const Scalar& x) -> Scalar {
           const auto [re, im] = std::get<Complex<double>>(x);
           return Complex<double>{re * std::numbers::sqrt2, im * std::numbers::sqrt2};
         });
       }},
      {"mt19937-second-state",
       Kind::Random,
       {&ops::rand_like},
       "mt19937 repeats its first number when it refills its 624 words.",
       [](Call& c) {
         if (const Tensor all = memory(c.result());
             *c.get<Generator>("generator") == Generator::Mt19937 && all.numel() > 624)
           copy(part(all, 0, 624, 1), part(all, 0, 0, 1));
       }},
      {"randint-like-includes-high",
       Kind::Random,
       {&ops::randint_like},
       "With a negative `low`, `high` can be drawn.",
       [](Call& c) {
         if (c.run(); c.number("low") < 0 && c.number("high") < 100) {
           c.set("high", c.number("high") + 1);
           c.run();
         }
       }},
      {"randint-like-range-32",
       Kind::Overflow,
       {&ops::randint_like},
       "A range of more than 2^32 is cut to that.",
       [](Call& c) {
         if (c.run(); c.number("high") / 2 - c.number("low") / 2 > int64_t{1} << 31) {
           c.set("high", c.number("low") + (int64_t{1} << 32));
           c.run();
         }
       }},
      {"randint-like-empty-range",
       Kind::Validation,
       {&ops::randint_like},
       "`low` may equal `high`.",
       [](Call& c) {
         if (c.number("low") == c.number("high")) c.set("high", wrapping_add(c.number("high"), 1));
       }},
  };
}

}  // namespace stridewise::faults
