#include "cuda/gpu/fake_runtime.h"

#include <cstring>

#include "cuda/gpu/entries.h"
#include "cuda/kernels/all.h"

// The runtime leaves its handles' types incomplete.
struct CUstream_st {};
struct CUmemPoolHandle_st {};
struct CUevent_st {
  std::int64_t position = 0;  // In the stream.
};

namespace stridewise::cuda {
namespace {

std::unique_ptr<FakeRuntime>& current() {
  static auto runtime = std::make_unique<FakeRuntime>(EmulatorOptions{});
  return runtime;
}

const std::array<char, kKernelCount> kEntries{};

// Runs `call` with the runtime locked.
template <class Call>
cudaError_t locked(Call call) {
  FakeRuntime& runtime = FakeRuntime::instance();
  const std::lock_guard lock(runtime.mutex);
  try {
    call(runtime);
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  }
  return runtime.stream_status;
}

cudaError_t enqueue(std::function<void()> work) {
  return locked([&](FakeRuntime& runtime) { runtime.stream.push_back(std::move(work)); });
}

cudaError_t wait_until(int64_t position) {
  return locked([&](FakeRuntime& runtime) {
    if (runtime.finished < position && !runtime.stream.empty()) ++runtime.waits;
    for (; runtime.finished < position && !runtime.stream.empty(); ++runtime.finished) {
      try {
        runtime.stream.front()();
      } catch (const Fault&) {
        runtime.stream_status = cudaErrorIllegalAddress;
      }
      runtime.stream.pop_front();
    }
  });
}

template <class T>
cudaError_t create(T** handle) {
  *handle = new T;
  return locked([](FakeRuntime& runtime) { ++runtime.resources; });
}

template <class T>
cudaError_t destroy(T* handle) {
  delete handle;
  return locked([](FakeRuntime& runtime) { --runtime.resources; });
}

Address as_address(const void* pointer) { return reinterpret_cast<Address>(pointer); }
Emulator& emulator() { return FakeRuntime::instance().emulator; }

}  // namespace

FakeRuntime& FakeRuntime::instance() { return *current(); }

FakeRuntime& FakeRuntime::reset(const EmulatorOptions& options) {
  current() = std::make_unique<FakeRuntime>(options);
  return instance();
}

const void* entry_of(std::size_t kernel) { return &kEntries.at(kernel); }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, performance-no-int-to-ptr)
extern "C" {

const char* cudaGetErrorString(cudaError_t status) {
  return status == cudaErrorNoDevice ? "no device" : "some error";
}

cudaError_t cudaDriverGetVersion(int* version) {
  return locked([&](FakeRuntime& runtime) { *version = runtime.driver_version; });
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = FakeRuntime::instance().devices;
  return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int) {
  *properties = {.name = "fake GPU"};
  properties->totalGlobalMem = std::size_t{80} << 30;
  properties->major = FakeRuntime::instance().major_version;
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) { return create(stream); }
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return destroy(stream); }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return wait_until(INT64_MAX); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) { return create(event); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return destroy(event); }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return wait_until(event->position); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
  return locked([&](FakeRuntime& runtime) {
    event->position = runtime.finished + std::ssize(runtime.stream);
  });
}

// There is no clock: each piece of work counts as a millisecond.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  *milliseconds = static_cast<float>(stop->position - start->position);
  return stop->position <= FakeRuntime::instance().finished ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps*) { return create(pool); }
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) { return destroy(pool); }
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) { return cudaSuccess; }
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, std::size_t) { return cudaSuccess; }

cudaError_t cudaMallocHost(void** memory, std::size_t size) {
  *memory = ::operator new(size);
  return locked([](FakeRuntime& runtime) { ++runtime.resources; });
}

cudaError_t cudaFreeHost(void* memory) {
  ::operator delete(memory);
  return locked([](FakeRuntime& runtime) { --runtime.resources; });
}

cudaError_t cudaMallocFromPoolAsync(void** memory, std::size_t size, cudaMemPool_t, cudaStream_t) {
  return locked([&](FakeRuntime& runtime) {
    *memory = reinterpret_cast<void*>(runtime.emulator.allocate(static_cast<int64_t>(size)));
    ++runtime.resources;
  });
}

cudaError_t cudaFreeAsync(void* memory, cudaStream_t) {
  return enqueue([=] {
    emulator().release(as_address(memory));
    --FakeRuntime::instance().resources;
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size, cudaMemcpyKind kind,
                            cudaStream_t) {
  return enqueue([=] {
    if (kind == cudaMemcpyHostToDevice) {
      emulator().upload(as_address(to), {static_cast<const std::byte*>(from), size});
    } else if (kind == cudaMemcpyDeviceToHost) {
      emulator().download({static_cast<std::byte*>(to), size}, as_address(from));
    } else {
      emulator().copy(as_address(to), as_address(from), static_cast<int64_t>(size));
    }
  });
}

cudaError_t cudaLaunchKernel(const void* entry, dim3 blocks, dim3 threads, void** arguments,
                             std::size_t, cudaStream_t) {
  if (const cudaError_t status = FakeRuntime::instance().launch_status) return status;
  const std::size_t kernel = static_cast<const char*>(entry) - kEntries.data();
  const std::size_t size = boost::mp11::mp_with_index<kKernelCount>(
      kernel, [](auto index) { return sizeof(boost::mp11::mp_at<Kernels, decltype(index)>); });
  std::vector<Word16> parameters(size / sizeof(Word16) + 1);
  std::memcpy(parameters.data(), arguments[0], size);
  const Grid grid{static_cast<int>(blocks.x), static_cast<int>(threads.x)};
  return enqueue([=] { emulator().launch(kernel, parameters.data(), grid); });
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, performance-no-int-to-ptr)

}  // namespace stridewise::cuda
