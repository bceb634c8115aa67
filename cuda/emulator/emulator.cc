#include "cuda/emulator/emulator.h"

#include <fmt/core.h>

#include <boost/core/demangle.hpp>
#include <cstring>

#include "cuda/kernels/all.h"

namespace stridewise::cuda {

void Emulator::upload(Address to, std::span<const std::byte> bytes) {
  const int64_t size = std::ssize(bytes);
  std::memcpy(memory_.holding(to, size).write(offset_of(to), size), bytes.data(), size);
}

void Emulator::download(std::span<std::byte> bytes, Address from) {
  const int64_t size = std::ssize(bytes);
  std::memcpy(bytes.data(), memory_.holding(from, size).read(offset_of(from)), size);
}

void Emulator::copy(Address to, Address from, int64_t size) {
  memory_.holding(to, size).copy_from(memory_.holding(from, size), size);
}

void Emulator::launch(std::size_t kernel, const void* parameters, Grid grid) {
  boost::mp11::mp_with_index<kKernelCount>(kernel, [&](auto index) {
    run(*static_cast<const boost::mp11::mp_at<Kernels, decltype(index)>*>(parameters), grid);
  });
}

void Emulator::run(const std::type_info& kernel, int most_threads, Grid grid,
                   std::size_t shared_bytes, const Launch::Body& body) {
  constexpr std::array kOrders{Order::Forward, Order::Reversed, Order::Shuffled};
  const uint64_t turn = launches_++;
  const Order order = options_.order.value_or(kOrders[turn % kOrders.size()]);
  try {
    if (grid.blocks < 1 || grid.threads < 1 || grid.threads > most_threads) {
      throw Fault(fmt::format("cannot launch {} blocks of {} threads", grid.blocks, grid.threads));
    }
    Launch(memory_, grid, order, turn, options_.traffic).run(shared_bytes, body);
  } catch (const Fault& fault) {
    throw Fault(fmt::format("{}: {}", boost::core::demangle(kernel.name()), fault.what()));
  }
}

}  // namespace stridewise::cuda
