#include "cuda/emulator/fibers.h"

#include <boost/context/fiber.hpp>

#ifdef STRIDEWISE_SANITIZED
#include <sanitizer/common_interface_defs.h>
#endif

namespace stridewise::cuda {
namespace {

namespace context = boost::context;

constexpr std::size_t kStackBytes = std::size_t{128} << 10;

struct Stack {
  const void* bottom = nullptr;
  std::size_t size = 0;
};

// AddressSanitizer must be told when the stack changes.
#ifdef STRIDEWISE_SANITIZED
void leave(void** state, Stack next) {
  __sanitizer_start_switch_fiber(state, next.bottom, next.size);
}
void arrive(void* state, Stack& previous) {
  __sanitizer_finish_switch_fiber(state, &previous.bottom, &previous.size);
}
#else
void leave(void**, Stack) {}
void arrive(void*, Stack&) {}
#endif

// Lends Boost a stack that its fiber does not own.
struct BorrowedStack {
  std::byte* bottom;

  context::stack_context allocate() const {
    context::stack_context stack;
    stack.size = kStackBytes;
    stack.sp = bottom + kStackBytes;
    return stack;
  }
  void deallocate(context::stack_context&) const {}
};

}  // namespace

class Fibers::Fiber {
 public:
  explicit Fiber(int index)
      : memory_(new std::byte[kStackBytes]),
        stack_{memory_.get(), kStackBytes},
        self_(std::allocator_arg, BorrowedStack{memory_.get()},
              [this, index](context::fiber&& caller) { return serve(index, std::move(caller)); }) {}

  // Lets `serve` return, which spares Boost from unwinding it with an exception.
  ~Fiber() { resume(nullptr); }

  bool resume(const std::function<void(int)>* body) {
    body_ = body;
    switch_to(self_, stack_);
    return idle_;
  }

  void pause() { switch_to(caller_, caller_stack_); }

 private:
  static void switch_to(context::fiber& other, Stack& stack) {
    void* state = nullptr;
    leave(&state, stack);
    other = std::move(other).resume();
    arrive(state, stack);
  }

  context::fiber serve(int index, context::fiber&& caller) {
    arrive(nullptr, caller_stack_);
    caller_ = std::move(caller);
    while (body_ != nullptr) {
      idle_ = false;
      (*body_)(index);
      idle_ = true;
      pause();
    }
    // With no state, ASan would free the frames that still have to return.
    void* state = nullptr;
    leave(&state, caller_stack_);
    return std::move(caller_);
  }

  std::unique_ptr<std::byte[]> memory_;
  Stack stack_;
  Stack caller_stack_;
  const std::function<void(int)>* body_ = nullptr;
  bool idle_ = true;
  context::fiber caller_;
  context::fiber self_;
};

Fibers::Fibers() = default;
Fibers::~Fibers() = default;

bool Fibers::resume(int index, const std::function<void(int)>& body) {
  while (std::ssize(fibers_) <= index) {
    fibers_.push_back(std::make_unique<Fiber>(static_cast<int>(fibers_.size())));
  }
  return fibers_[index]->resume(&body);
}

void Fibers::pause(int index) { fibers_[index]->pause(); }

}  // namespace stridewise::cuda
