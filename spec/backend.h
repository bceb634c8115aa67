// The one interface of every implementation.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "spec/claims.h"
#include "spec/op.h"
#include "spec/rule.h"
#include "spec/unpack.h"

namespace stridewise {

// A subclass allocates storage and, in its constructor, calls `implement` for each op that it has.
// The others are `Unsupported`. An invalid call throws `Refusal`. Calls may come from several
// threads at once.
class Backend {
 public:
  explicit Backend(Claims claims);
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  const Claims& claims() const { return claims_; }

  // Unwritten storage of `size` bytes.
  virtual StoragePtr allocate(int64_t size) = 0;
  // Waits until every earlier op has finished.
  virtual void synchronize() {}

  // `arguments` has one entry for each parameter of `op`, with defaults filled in. An op with a
  // `destination` returns that tensor as it is afterwards.
  virtual Value call(const Op& op, std::span<const Argument> arguments);

  // `function` takes the op's parameters in order; see spec/unpack.h for their C++ types. The type
  // of the first (`Tensor`, `StridedNested` or `Jagged`) says which kind of `self` it serves, so an
  // op may be implemented once for each kind.
  template <class Function>
  void implement(const Op& op, Function function) {
    using Signature = decltype(detail::signature_of(std::function(function)));
    install<Signature>(op, std::move(function));
  }

  // The same for a function whose first parameter is `context`, which must outlive this back end.
  template <class Context, class Result, class... Params>
  void implement(const Op& op, std::type_identity_t<Context>& context,
                 Result (*function)(Context&, Params...)) {
    install<detail::Signature<std::remove_cvref_t<Params>...>>(
        op, [&context, function](Params... params) { return function(context, params...); });
  }

 private:
  using Handler = std::function<Value(std::span<const Argument>)>;

  template <class Signature, class Function>
  void install(const Op& op, Function function) {
    install(op, Signature::kSelfKind, Signature::kExpected,
            [function = std::move(function)](std::span<const Argument> arguments) {
              return Signature::apply(function, arguments);
            });
  }
  void install(const Op& op, std::size_t self_kind, std::span<const detail::Expected> expected,
               Handler handler);

  Claims claims_;
  // By op, then by the alternative of `Value` that its first argument holds.
  std::vector<std::array<Handler, std::variant_size_v<Value>>> handlers_;
};

}  // namespace stridewise
