#include "python/binding/engine.h"

#include <Python.h>
#include <unistd.h>

#include <forward_list>

#include "optimized/backend.h"
#include "optimized/cpu/device.h"
#include "optimized/cpu/storage.h"

namespace stridewise::python {
namespace {

using optimized::cpu::host;

// Less is over in microseconds, while taking the GIL back from another thread may take 5 ms.
constexpr int64_t kLargeWorkBytes = int64_t{128} << 10;

class ReleasedGil {
 public:
  ReleasedGil() : state_(PyEval_SaveThread()) {}
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  ~ReleasedGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      // Python is exiting, and ends its daemon threads by unwinding them, which would abort here.
      for (;;) pause();
    }
  }

 private:
  PyThreadState* state_;
};

const StoragePtr& storage(const Tensor& tensor) { return tensor.storage; }
const StoragePtr& storage(const StridedNested& tensor) { return tensor.storage; }
const StoragePtr& storage(const Jagged& tensor) { return tensor.values.storage; }

bool is_small(const Tensor& to) { return to.numel() < kLargeWorkBytes / element_size(to.dtype); }

template <class Work, class... Sources>
void run(const Work& work, const Tensor& to, const Sources&... sources) {
  if (is_small(to)) return work();
  const std::array<Pin, 1 + sizeof...(Sources)> pins{Pin(to.storage), Pin(storage(sources))...};
  const ReleasedGil released;
  work();
}

// Only the device knows that data really moves: `reshape` of a large tensor is most often a view.
class ReleasingDevice final : public optimized::Device {
 public:
  StoragePtr allocate(int64_t size) override { return cpu_->allocate(size); }
  int64_t largest_buffer() const override { return cpu_->largest_buffer(); }
  void will_write(const Tensor& to) override { cpu_->will_write(to); }

  void copy(const Tensor& to, const Tensor& from) override {
    run([&] { cpu_->copy(to, from); }, to, from);
  }
  void fill(const Tensor& to, const Element& value) override {
    run([&] { cpu_->fill(to, value); }, to);
  }
  void fill_random(const Tensor& to, const RandomFill& fill) override {
    run([&] { cpu_->fill_random(to, fill); }, to);
  }
  void join(const Tensor& to, const TensorList& parts, int64_t rows) override {
    if (is_small(to)) return cpu_->join(to, parts, rows);
    std::forward_list<Pin> pins;
    const Storage* last = nullptr;
    for (const Tensor& part : parts) {
      if (std::exchange(last, part.storage.get()) != part.storage.get())
        pins.emplace_front(part.storage);
    }
    run([&] { cpu_->join(to, parts, rows); }, to);
  }
  void neg(const Tensor& to, const Tensor& from) override {
    run([&] { cpu_->neg(to, from); }, to, from);
  }
  void add(const Tensor& to, const Tensor& left, const Tensor& right) override {
    run([&] { cpu_->add(to, left, right); }, to, left, right);
  }
  void pad(const Tensor& to, const Jagged& from, const Element& padding) override {
    run([&] { cpu_->pad(to, from, padding); }, to, from);
  }
  void pad(const Tensor& to, const StridedNested& from, const Element& padding) override {
    run([&] { cpu_->pad(to, from, padding); }, to, from);
  }
  void unpad(const Jagged& to, const Tensor& from) override {
    run([&] { cpu_->unpad(to, from); }, to.values, from);
  }
  void pack(const Jagged& to, const Jagged& from) override {
    run([&] { cpu_->pack(to, from); }, to.values, from);
  }

 private:
  std::shared_ptr<Device> cpu_ = optimized::cpu::make_device();
};

struct Engine {
  std::shared_ptr<optimized::Device> device = std::make_shared<ReleasingDevice>();
  std::unique_ptr<Backend> backend = optimized::make_backend(built_in_claims("stridewise"), device);
};

// Never destroyed: daemon threads may still be at work when the process exits.
Engine& engine() {
  static auto* const instance = new Engine;
  return *instance;
}

}  // namespace

Backend& backend() { return *engine().backend; }
optimized::Device& device() { return *engine().device; }

StoragePtr borrow(std::span<std::byte> memory, std::shared_ptr<void> owner) {
  return std::make_shared<optimized::cpu::HostStorage>(memory.data(), std::ssize(memory),
                                                       std::move(owner));
}

std::byte* first_element(const Tensor& tensor) {
  // The offset of an empty tensor may lie anywhere.
  return tensor.layout.empty() ? host(tensor.storage).data() : optimized::cpu::first_byte(tensor);
}

Pin::Pin(StoragePtr storage) : storage_(std::move(storage)) { host(storage_).pin(); }
Pin::~Pin() { host(storage_).unpin(); }

}  // namespace stridewise::python
