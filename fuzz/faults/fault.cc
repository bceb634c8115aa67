#include "fuzz/faults/fault.h"

#include "conformance/suite/views/arguments.h"
#include "fuzz/faults/planted/planted.h"
#include "optimized/backend.h"

namespace stridewise::faults {
namespace {

class Faulty final : public Backend {
 public:
  Faulty(std::unique_ptr<Backend> right, const Fault& fault)
      : Backend(right->claims()), right_(std::move(right)), fault_(fault) {}

  // Only inputs are allocated from outside, so this begins a case. Forgetting the last one makes
  // each finding repeat when its case runs alone.
  StoragePtr allocate(int64_t size) override {
    history_.clear();
    return right_->allocate(size);
  }

  Value call(const Op& op, std::span<const Argument> arguments) override {
    const auto* first = std::get_if<const Value*>(arguments.data());
    const bool nested = first != nullptr && storage_of(**first) != nullptr;
    const On on = nested ? static_cast<On>((*first)->index()) : On::Dense;
    Call call(*right_, op, arguments, history_);
    if (on == fault_.on && std::ranges::count(fault_.ops, &op) > 0) fault_.strike(call);
    Value result = std::move(call.answer());
    if (!fault_.one_call) {
      history_.push_back({&op, first ? std::optional(**first) : std::nullopt, result});
    }
    return result;
  }

 private:
  std::unique_ptr<Backend> right_;
  const Fault& fault_;
  std::vector<Past> history_;
};

// So that a new view has a fault before one is written for it.
void add_default_fault(std::vector<Fault>& faults) {
  const auto views = conformance::views::tensor_ops();
  std::vector<const Op*> spared(views.begin(), views.end());
  for (const Fault& fault : faults) {
    for (const Op* op : fault.ops) std::erase(spared, op);
  }
  if (spared.empty()) return;
  faults.push_back({"view-drops-offset", Kind::Offset, spared, "The offset of `self` is dropped.",
                    [](Call& c) { c.edit().layout.offset = 0; }});
}

}  // namespace

const std::vector<Fault>& all_faults() {
  static const std::vector<Fault> faults = [] {
    std::vector<Fault> all;
    for (const auto group : {shape_faults, range_faults, copy_faults, kernel_faults, write_faults,
                             fill_faults, nested_faults, chain_faults}) {
      for (Fault& fault : group()) {
        fault.one_call = group != chain_faults;
        all.push_back(std::move(fault));
      }
    }
    add_default_fault(all);
    return all;
  }();
  return faults;
}

std::unique_ptr<Backend> make_backend(const Fault& fault) {
  return std::make_unique<Faulty>(optimized::make_backend(), fault);
}

}  // namespace stridewise::faults
