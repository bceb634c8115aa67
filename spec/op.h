// How an op is described: its parameters, its effect and its result.
#pragma once

#include <initializer_list>
#include <string_view>
#include <variant>
#include <vector>

#include "spec/options.h"
#include "spec/scalar.h"
#include "spec/tensor.h"

namespace stridewise {

// An argument whose tensors are given as `Ref`: by name in a case, by address in a call.
// `std::monostate` is an omitted one.
template <class Ref>
using ArgumentOf = std::variant<std::monostate, bool, int64_t, Dims, Scalar, DType, MemoryFormat,
                                Preserve, NestedLayout, Generator, Ref, std::vector<Ref>>;

using Argument = ArgumentOf<const Value*>;
using IntOrInts = std::variant<int64_t, Dims>;

enum class ParamType : std::uint8_t {
  Tensor,   // Dense or nested; for `item_at`, a list that an earlier call made.
  Tensors,  // Several dense tensors.
  Bool,
  Int,
  Ints,
  IntOrInts,
  Scalar,
  DType,
  MemoryFormat,
  NestedLayout,
  Generator,
  Preserve,  // Not written in a step: it is the edition of the whole case.
};
template <>
inline constexpr std::array kEnumNames<ParamType>{
    "tensor", "list of tensors", "bool",          "int",    "list of ints", "int or list of ints",
    "scalar", "dtype",           "memory format", "layout", "generator",    "preserve edition"};

struct Param {
  struct Required {};
  // `std::monostate`: it may be omitted, and then has no value.
  using Default = std::variant<Required, std::monostate, bool, int64_t, DType, MemoryFormat,
                               Preserve, NestedLayout, Generator>;

  std::string_view name;
  ParamType type;
  Default fallback = Required{};

  bool required() const { return std::holds_alternative<Required>(fallback); }
  bool optional() const { return std::holds_alternative<std::monostate>(fallback); }
};

enum class Effect : std::uint8_t {
  Query,       // Reads only the layout.
  View,        // Shares the storage of its first argument.
  ViewOrCopy,  // Copies only if it must.
  Allocates,   // Returns a new storage, unless it is given `out`.
  Writes,      // Changes `self`, and returns it.
};

struct OpText {
  std::string_view name;
  std::string_view meaning;
  Effect effect;
  std::string_view example;  // In the notation of `stridewise explain`; the spec's pages run it.
  // A result with the storage and layout of `self` is `self`: resizing one resizes the other.
  bool may_return_self = false;
  bool makes_nested = false;  // From dense tensors.

  // What the judge must leave open once an implementation's strides differ from the spec's.
  bool layout_can_refuse = false;   // The strides or offset of a dense `self` can make it refuse.
  bool reads_idle_strides = false;  // One that addresses nothing can make a view refuse or copy.
  bool reads_storage = false;       // It can reach elements that `self` does not address.

  // The version of the suite that first has its cases. Earlier cases never call it.
  int since = 1;
};

// Declared once, in spec/ops.h, which also lists it in `all_ops`.
class Op : public OpText {
 public:
  Op(const OpText& text, std::initializer_list<Param> parameters) noexcept;
  Op(const Op&) = delete;
  Op& operator=(const Op&) = delete;

  // The position of a parameter in `params`.
  std::optional<std::size_t> find(std::string_view parameter) const;
  // The position of `self` or `out`, if the op may change that tensor and return it.
  std::optional<std::size_t> destination() const { return destination_; }
  // Whether it can give that tensor other sizes, and grow its storage.
  bool may_resize() const { return destination_ && (effect != Effect::Writes || reads_storage); }

  std::vector<Param> params;
  std::size_t index;  // In `all_ops`.

 private:
  std::optional<std::size_t> destination_;
};

// In the order of the table.
const std::vector<const Op*>& all_ops();
const Op* find_op(std::string_view name);

// What an omitted argument stands for.
Argument default_argument(const Param& param);

}  // namespace stridewise
