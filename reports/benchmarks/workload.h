// A workload is one kind of call to a device, which can be set up at any size.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "conformance/rng.h"
#include "optimized/device.h"

namespace stridewise::benchmarks {

using conformance::Rng;
using optimized::Device;

// A workload with its inputs made.
struct Trial {
  Layout output;
  int64_t bytes_read = 0;
  std::function<void(const Tensor& to)> run;
  // What belongs at that row-major position of the output, worked out without the device.
  std::function<Element(int64_t position)> expected;
  double tolerance = 0;  // If not 0, elements are compared as numbers.
};

struct Setup {
  Device& device;
  DType dtype;    // Of the output.
  int64_t count;  // About how many elements the output should have.
  Rng& rng;
};

struct Workload {
  std::string family;
  std::string name;
  std::vector<DType> dtypes;
  std::function<Trial(const Setup&)> prepare;
};

std::vector<Workload> dense_workloads();
std::vector<Workload> random_workloads();
std::vector<Workload> nested_workloads();

// Filled with random finite values.
Tensor make_input(const Setup& setup, DType dtype, const Layout& layout);

// The element at a row-major position.
Element element_of(const Tensor& tensor, int64_t position);

// `rank` sizes near one another, and no multiple of 2, whose product is about `count`.
Dims odd_sizes(int64_t count, int64_t rank, Rng& rng);

// Throws unless a sample of `output`, with both ends, is as expected.
void verify(const Trial& trial, const Tensor& output);

}  // namespace stridewise::benchmarks
