#include "cuda/backend.h"

#include "cuda/emulator/emulator.h"
#include "cuda/gpu/gpu.h"
#include "cuda/launch/dense.h"
#include "cuda/launch/nested.h"
#include "cuda/launch/random.h"
#include "optimized/backend.h"
#include "optimized/by_component.h"

namespace stridewise::cuda {
namespace {

class CudaDevice final : public optimized::Device {
 public:
  explicit CudaDevice(std::shared_ptr<Machine> machine) : launcher_(std::move(machine)) {}

  StoragePtr allocate(int64_t size) override { return launcher_.allocate(size); }
  void synchronize() override { launcher_.synchronize(); }

  void copy(const Tensor& to, const Tensor& from) override { cuda::copy(launcher_, to, from); }
  void fill(const Tensor& to, const Element& value) override { cuda::fill(launcher_, to, value); }
  void fill_random(const Tensor& to, const RandomFill& fill) override {
    cuda::fill_random(launcher_, to, fill);
  }
  void join(const Tensor& to, const TensorList& parts, int64_t rows) override {
    optimized::join_by_component(*this, to, parts, rows);
  }
  void neg(const Tensor& to, const Tensor& from) override { cuda::neg(launcher_, to, from); }
  void add(const Tensor& to, const Tensor& left, const Tensor& right) override {
    cuda::add(launcher_, to, left, right);
  }
  void pad(const Tensor& to, const Jagged& from, const Element& padding) override {
    cuda::pad(launcher_, spans_, to, from, padding);
  }
  void pad(const Tensor& to, const StridedNested& from, const Element& padding) override {
    cuda::pad(launcher_, spans_, to, from, padding);
  }
  void unpad(const Jagged& to, const Tensor& from) override {
    cuda::unpad(launcher_, spans_, to, from);
  }
  void pack(const Jagged& to, const Jagged& from) override { cuda::pack(launcher_, to, from); }

 private:
  Launcher launcher_;
  SpanCache spans_;
};

std::unique_ptr<Backend> backend_on(std::string name, std::shared_ptr<Machine> machine) {
  Claims claims = built_in_claims(std::move(name));
  claims.generators = {Generator::Philox};
  return optimized::make_backend(std::move(claims), make_device(std::move(machine)));
}

}  // namespace

std::unique_ptr<Backend> make_backend() { return backend_on("cuda", open_gpu()); }

std::unique_ptr<Backend> make_emulated_backend() {
  return backend_on("cuda-emulated", std::make_shared<Emulator>());
}

std::shared_ptr<optimized::Device> make_device(std::shared_ptr<Machine> machine) {
  return std::make_shared<CudaDevice>(std::move(machine));
}

}  // namespace stridewise::cuda
