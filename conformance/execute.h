// Runs a case on a `Backend`, in this process.
#pragma once

#include <deque>

#include "conformance/answer.h"
#include "conformance/case.h"
#include "spec/backend.h"

namespace stridewise::conformance {

using FindValue = std::function<const Value*(const std::string& name)>;

// What a call gets for `operand`, with its default filled in.
Argument to_argument(const Operand& operand, const Param& param, Preserve edition,
                     const FindValue& find);

// What becomes of a result or a storage with too many elements to list.
enum class Overlong : std::uint8_t {
  Throw,  // `TooLarge`.
  Omit,   // Its values are left out: where the reference's are few, the judge will blame that.
};

// The named tensors of a case while its steps run.
class Execution {
 public:
  // Builds the inputs, which must outlive it. Throws `Unsupported` if the back end cannot hold
  // them.
  Execution(Backend& backend, const std::vector<Input>& inputs, Preserve preserve,
            Overlong overlong = Overlong::Throw);

  // Builds an input that was added to them later.
  void bind(const Input& input);

  // Runs one step and describes its result.
  Entry run(const Step& step, bool observed = true);

  // The value of an input or a named step as it is now; null if that step failed.
  const Value* find(std::string_view name) const;
  // The result of the latest step; null if it failed.
  const Value* latest() const { return latest_; }
  std::vector<std::pair<std::string, Elements>> storages() const;

 private:
  struct Binding {
    std::string name;
    Value* value;  // Several names share one value where an op returned the tensor it was given.
  };

  Value* lookup(std::string_view name) const;
  Value* keep(const Step& step, Value result);
  Entry describe(const Value& value) const;
  Entry describe(const Value& value, bool with_values) const;
  DenseEntry describe(const Tensor& tensor, bool with_values) const;
  std::string earliest_name_of(const Storage* storage) const;

  Backend& backend_;
  const std::vector<Input>& inputs_;
  Preserve preserve_;
  Overlong overlong_;
  std::deque<Value> values_;
  std::vector<Binding> bindings_;
  Value* latest_ = nullptr;
};

// The rules that fired, for each step.
using Firings = std::vector<std::vector<Firing>>;

Answer execute(Backend& backend, const Case& test, Firings* firings = nullptr,
               Overlong overlong = Overlong::Throw);

}  // namespace stridewise::conformance
