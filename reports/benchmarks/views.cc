#include "reports/benchmarks/views.h"

#include "conformance/execute.h"
#include "conformance/notation.h"
#include "optimized/backend.h"
#include "reference/backend.h"

namespace stridewise::benchmarks {
namespace {

std::vector<Layout> layouts_of(const Value* value) {
  if (!value) throw std::runtime_error("the example was refused");
  std::vector<Layout> layouts;
  std::visit(
      [&]<class Kind>(const Kind& held) {
        if constexpr (std::is_same_v<Kind, Tensor>) {
          layouts.push_back(held.layout);
        } else if constexpr (std::is_same_v<Kind, TensorList>) {
          for (const Tensor& tensor : held) layouts.push_back(tensor.layout);
        } else if constexpr (!std::is_same_v<Kind, bool>) {
          for (int64_t row = 0; row < held.batch(); ++row)
            layouts.push_back(held.component(row).layout);
        }
      },
      *value);
  return layouts;
}

// Runs `example` up to its first step with `op`, and returns the layouts of that result.
std::vector<Layout> run_example(Backend& backend, const conformance::Case& example, const Op& op) {
  conformance::Execution execution(backend, example.inputs, example.preserve);
  for (const conformance::Step& step : example.steps) {
    execution.run(step);
    if (step.op == &op) break;
  }
  return layouts_of(execution.latest());
}

// Repeats the call of one op for as long as the benchmark asks.
class Repeater final : public Backend {
 public:
  Repeater(Backend& inner, const Op& op, benchmark::State& state)
      : Backend(inner.claims()), inner_(inner), op_(op), state_(state) {}

  StoragePtr allocate(int64_t size) override { return inner_.allocate(size); }

  Value call(const Op& op, std::span<const Argument> arguments) override {
    if (&op == &op_) {
      for ([[maybe_unused]] const auto iteration : state_) {
        benchmark::DoNotOptimize(inner_.call(op, arguments));
      }
    }
    return inner_.call(op, arguments);
  }

 private:
  Backend& inner_;
  const Op& op_;
  benchmark::State& state_;
};

}  // namespace

void time_view(benchmark::State& state, const Op& op) {
  const conformance::Case example = conformance::parse_notation(op.example);
  const auto backend = optimized::make_backend();
  if (run_example(*backend, example, op) != run_example(*reference::make_backend(), example, op)) {
    throw std::runtime_error("the layout differs from the reference's");
  }
  state.SetLabel(std::string(op.example));
  Repeater repeater(*backend, op, state);
  run_example(repeater, example, op);
}

}  // namespace stridewise::benchmarks
