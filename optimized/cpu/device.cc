#include "optimized/cpu/device.h"

#include "optimized/backend.h"
#include "optimized/by_component.h"
#include "optimized/cpu/copy.h"
#include "optimized/cpu/elementwise.h"
#include "optimized/cpu/join.h"
#include "optimized/cpu/nested.h"
#include "optimized/cpu/random.h"
#include "optimized/cpu/simd.h"
#include "optimized/cpu/storage.h"

namespace stridewise::optimized {
namespace cpu {
namespace {

Operand operand(const Tensor& tensor) {
  return {host(tensor.storage).data(), element_size(tensor.dtype)};
}

Effort prepare(const Tensor& to, const Plan& plan, int64_t source_item) {
  // Threads would race on a destination that overlaps itself.
  if (!writes_once(plan)) return {};
  return prepare_to_write(to, plan.numel(), source_item);
}

// Whether their spans of one storage meet.
bool may_overlap(const Tensor& left, const Tensor& right) {
  if (left.storage != right.storage || left.layout.empty()) return false;
  const auto ends_before = [](const Tensor& first, const Tensor& second) {
    return *storage_needed(first.layout) * element_size(first.dtype) <=
           second.layout.offset * element_size(second.dtype);
  };
  return !ends_before(left, right) && !ends_before(right, left);
}

class Cpu final : public Device {
 public:
  StoragePtr allocate(int64_t size) override { return std::make_shared<HostStorage>(size); }
  int64_t largest_buffer() const override { return thresholds().buffer; }
  void will_write(const Tensor& to) override { prepare_to_write(to, to.numel()); }

  void copy(const Tensor& to, const Tensor& from) override {
    if (to.dtype != from.dtype) return map(conversion_kernel(to.dtype, from.dtype), to, from);
    // A copy kernel may write past an element before it has read its neighbour's source.
    if (may_overlap(to, from)) return map(copy_kernel(to.dtype), to, from);
    const Plan plan = make_plan(to.layout, from.layout);
    copy_planned(plan, operand(to), operand(from).data, prepare(to, plan, 0));
  }

  void fill(const Tensor& to, const Element& value) override {
    const Plan plan = make_plan(to.layout);
    copy_planned(plan, operand(to), value.bytes.data(), prepare(to, plan, 0));
  }

  void fill_random(const Tensor& to, const RandomFill& fill) override {
    if (!to.layout.empty()) cpu::fill_random(to, fill);
  }

  void join(const Tensor& to, const TensorList& parts, int64_t rows) override {
    if (!to.layout.empty()) cpu::join(to, parts, rows);
  }

  void neg(const Tensor& to, const Tensor& from) override { map(neg_kernel(to.dtype), to, from); }

  void add(const Tensor& to, const Tensor& left, const Tensor& right) override {
    const Plan plan = make_plan(to.layout, left.layout, right.layout);
    map_planned(add_kernel(to.dtype), plan, {operand(to), operand(left), operand(right)},
                prepare(to, plan, 2 * element_size(to.dtype)));
  }

  void pad(const Tensor& to, const Jagged& from, const Element& padding) override {
    if (!try_pad(to, from, padding)) pad_by_component(*this, to, from, padding);
  }

  void pad(const Tensor& to, const StridedNested& from, const Element& padding) override {
    if (!try_pad(to, from, padding)) pad_by_component(*this, to, from, padding);
  }

  void unpad(const Jagged& to, const Tensor& from) override {
    if (!try_unpad(to, from)) unpad_by_component(*this, to, from);
  }

  void pack(const Jagged& to, const Jagged& from) override {
    if (!try_pack(to, from)) pack_by_component(*this, to, from);
  }

 private:
  static void map(RunKernel kernel, const Tensor& to, const Tensor& from) {
    const Plan plan = make_plan(to.layout, from.layout);
    map_planned(kernel, plan, {operand(to), operand(from)},
                prepare(to, plan, element_size(from.dtype)));
  }
};

}  // namespace

std::shared_ptr<Device> make_device() {
  read_simd_environment();
  return std::make_shared<Cpu>();
}

}  // namespace cpu

std::unique_ptr<Backend> make_backend() {
  return make_backend(built_in_claims("optimized"), cpu::make_device());
}

}  // namespace stridewise::optimized
