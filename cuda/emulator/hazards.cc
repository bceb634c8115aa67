#include "cuda/emulator/hazards.h"

#include <span>

namespace stridewise::cuda {

void Hazards::start_block(std::size_t shared_bytes) {
  if (bytes_.size() < shared_bytes) bytes_.resize(shared_bytes);
  first_phase_ = ++phase_;
}

const char* Hazards::read(int thread, std::size_t offset, std::size_t length) {
  for (History& byte : std::span(bytes_).subspan(offset, length)) {
    if (byte.written_in < first_phase_) return "reads what no thread wrote before a barrier";
    if (byte.written_in == phase_ && byte.writer != thread) {
      return "reads what another thread wrote, with no barrier between";
    }
    byte.reader = byte.read_in == phase_ && byte.reader != thread ? kSeveral : thread;
    byte.read_in = phase_;
  }
  return nullptr;
}

const char* Hazards::write(int thread, std::size_t offset, std::size_t length) {
  for (History& byte : std::span(bytes_).subspan(offset, length)) {
    if ((byte.written_in == phase_ && byte.writer != thread) ||
        (byte.read_in == phase_ && byte.reader != thread)) {
      return "overwrites what another thread used, with no barrier between";
    }
    byte.writer = thread;
    byte.written_in = phase_;
  }
  return nullptr;
}

}  // namespace stridewise::cuda
