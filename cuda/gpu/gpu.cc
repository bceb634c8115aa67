#include "cuda/gpu/gpu.h"

#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <stdexcept>

#include "cuda/gpu/entries.h"

namespace stridewise::cuda {
namespace {

// The runtime's default on every thread. CUDA_VISIBLE_DEVICES says which GPU that is.
constexpr int kDevice = 0;
constexpr int kOldestMajorVersion = 8;

void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
  throw std::runtime_error(fmt::format("{} failed: {}", call, cudaGetErrorString(status)));
}

// For destructors. The runtime may have shut down before them, and then all is freed already.
void report(cudaError_t status, const char* call) noexcept {
  if (status == cudaSuccess || status == cudaErrorCudartUnloading) return;
  std::fprintf(stderr, "stridewise: %s failed: %s\n", call, cudaGetErrorString(status));
}

template <class Handle, cudaError_t (*kDestroy)(Handle)>
struct Destroy {
  void operator()(Handle handle) const { report(kDestroy(handle), "releasing a CUDA resource"); }
};
template <class Handle, cudaError_t (*kDestroy)(Handle)>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy<Handle, kDestroy>>;

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;
using Pool = Owned<cudaMemPool_t, cudaMemPoolDestroy>;
using Pinned = Owned<void*, cudaFreeHost>;

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
  return Stream(stream);
}

Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "cudaEventCreateWithFlags");
  return Event(event);
}

// It keeps what is released, where the default pool returns it to the driver at every wait.
Pool make_pool() {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = kDevice;
  cudaMemPool_t handle = nullptr;
  check(cudaMemPoolCreate(&handle, &properties), "cudaMemPoolCreate");
  Pool pool(handle);
  uint64_t threshold = UINT64_MAX;
  check(cudaMemPoolSetAttribute(handle, cudaMemPoolAttrReleaseThreshold, &threshold),
        "cudaMemPoolSetAttribute");
  return pool;
}

void* pointer_to(Address address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

// Uploads pass through a ring of pinned memory. A copy straight from the caller's memory could wait
// for the stream if that is pageable, or read it after it is freed if it is pinned.
class UploadRing {
 public:
  UploadRing() {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, kSegments * kSegmentBytes), "cudaMallocHost");
    memory_.reset(memory);
    for (Event& event : drained_) event = make_event(cudaEventDisableTiming);
  }

  void upload(Address to, std::span<const std::byte> bytes, cudaStream_t stream) {
    const std::lock_guard lock(mutex_);
    while (!bytes.empty()) {
      if (used_ == kSegmentBytes) advance(stream);
      const std::size_t length = std::min(bytes.size(), kSegmentBytes - used_);
      void* staged = static_cast<std::byte*>(memory_.get()) + segment_ * kSegmentBytes + used_;
      std::memcpy(staged, bytes.data(), length);
      check(cudaMemcpyAsync(pointer_to(to), staged, length, cudaMemcpyHostToDevice, stream),
            "cudaMemcpyAsync");
      used_ = std::min(kSegmentBytes, (used_ + length + kAlignment - 1) / kAlignment * kAlignment);
      to += length;
      bytes = bytes.subspan(length);
    }
  }

 private:
  static constexpr std::size_t kSegments = 8;
  static constexpr std::size_t kSegmentBytes = std::size_t{4} << 20;
  static constexpr std::size_t kAlignment = 256;

  // Waits only if the device is a whole ring behind. An event never recorded counts as passed.
  void advance(cudaStream_t stream) {
    const std::size_t next = (segment_ + 1) % kSegments;
    check(cudaEventRecord(drained_[segment_].get(), stream), "cudaEventRecord");
    check(cudaEventSynchronize(drained_[next].get()), "cudaEventSynchronize");
    segment_ = next;
    used_ = 0;
  }

  std::mutex mutex_;
  Pinned memory_;
  std::array<Event, kSegments> drained_;
  std::size_t segment_ = 0;
  std::size_t used_ = 0;
};

class CudaGpu final : public Gpu {
 public:
  explicit CudaGpu(const cudaDeviceProp& properties)
      : name_(properties.name), capacity_(properties.totalGlobalMem) {}

  // Uploads may still be reading the ring.
  ~CudaGpu() override { report(cudaStreamSynchronize(stream_.get()), "cudaStreamSynchronize"); }

  Address allocate(int64_t size) override {
    if (static_cast<std::size_t>(size) > capacity_) throw std::bad_alloc();
    void* memory = nullptr;
    cudaError_t status = cudaMallocFromPoolAsync(&memory, size, pool_.get(), stream_.get());
    if (status == cudaErrorMemoryAllocation) {
      // What the pool holds may be enough, once the driver has it back in one piece.
      synchronize();
      check(cudaMemPoolTrimTo(pool_.get(), 0), "cudaMemPoolTrimTo");
      status = cudaMallocFromPoolAsync(&memory, size, pool_.get(), stream_.get());
    }
    check(status, "cudaMallocFromPoolAsync");
    return reinterpret_cast<Address>(memory);
  }

  void release(Address allocation) noexcept override {
    report(cudaFreeAsync(pointer_to(allocation), stream_.get()), "cudaFreeAsync");
  }

  void upload(Address to, std::span<const std::byte> bytes) override {
    ring_.upload(to, bytes, stream_.get());
  }

  void download(std::span<std::byte> bytes, Address from) override {
    check(cudaMemcpyAsync(bytes.data(), pointer_to(from), bytes.size(), cudaMemcpyDeviceToHost,
                          stream_.get()),
          "cudaMemcpyAsync");
    synchronize();
  }

  void copy(Address to, Address from, int64_t size) override {
    check(cudaMemcpyAsync(pointer_to(to), pointer_to(from), size, cudaMemcpyDeviceToDevice,
                          stream_.get()),
          "cudaMemcpyAsync");
  }

  // The runtime copies the parameters before it returns.
  void launch(std::size_t kernel, const void* parameters, Grid grid) override {
    void* argument = const_cast<void*>(parameters);
    check(cudaLaunchKernel(entry_of(kernel), dim3(grid.blocks), dim3(grid.threads), &argument, 0,
                           stream_.get()),
          "cudaLaunchKernel");
  }

  void synchronize() override {
    check(cudaStreamSynchronize(stream_.get()), "cudaStreamSynchronize");
  }

  std::string name() const override { return name_; }

  double time(const std::function<void()>& work) override {
    const Event start = make_event(cudaEventDefault);
    const Event stop = make_event(cudaEventDefault);
    check(cudaEventRecord(start.get(), stream_.get()), "cudaEventRecord");
    work();
    check(cudaEventRecord(stop.get(), stream_.get()), "cudaEventRecord");
    check(cudaEventSynchronize(stop.get()), "cudaEventSynchronize");
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "cudaEventElapsedTime");
    return milliseconds / 1e3;
  }

 private:
  std::string name_;
  std::size_t capacity_;
  Stream stream_ = make_stream();
  Pool pool_ = make_pool();
  UploadRing ring_;
};

[[noreturn]] void refuse_gpu(std::string_view reason) {
  throw std::runtime_error(fmt::format("no GPU: {}. cuda-emulated needs none", reason));
}

}  // namespace

std::shared_ptr<Gpu> open_gpu() {
  int driver_version = 0;
  check(cudaDriverGetVersion(&driver_version), "cudaDriverGetVersion");
  if (driver_version == 0) refuse_gpu("no NVIDIA driver is installed");
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) refuse_gpu(cudaGetErrorString(status));
  if (count == 0) refuse_gpu("the driver sees no device");

  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, kDevice), "cudaGetDeviceProperties");
  if (properties.major < kOldestMajorVersion) {
    refuse_gpu(fmt::format("the kernels need compute capability {}.0, and the {} has {}.{}",
                           kOldestMajorVersion, &properties.name[0], properties.major,
                           properties.minor));
  }
  return std::make_shared<CudaGpu>(properties);
}

}  // namespace stridewise::cuda
