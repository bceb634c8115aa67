#include "optimized/backend.h"

#include "optimized/copies/copies.h"
#include "optimized/nested/nested.h"
#include "optimized/views/views.h"

namespace stridewise::optimized {
namespace {

class Optimized final : public Backend {
 public:
  Optimized(Claims claims, std::shared_ptr<Device> device)
      : Backend(std::move(claims)), device_(std::move(device)) {}

  StoragePtr allocate(int64_t size) override { return device_->allocate(size); }
  void synchronize() override { device_->synchronize(); }
  Device& device() { return *device_; }

 private:
  std::shared_ptr<Device> device_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(Claims claims, std::shared_ptr<Device> device) {
  auto backend = std::make_unique<Optimized>(std::move(claims), std::move(device));
  implement_views(*backend, backend->device());
  implement_copies(*backend, backend->device());
  implement_nested(*backend, backend->device());
  return backend;
}

}  // namespace stridewise::optimized
