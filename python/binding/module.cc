// `stridewise._core`: the compiled part of the Python package.
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "optimized/cpu/memory.h"
#include "optimized/cpu/simd.h"
#include "optimized/cpu/threads.h"
#include "python/binding/constants.h"
#include "python/binding/defaults.h"
#include "python/binding/dlpack.h"
#include "python/binding/engine.h"
#include "python/binding/functions.h"
#include "python/binding/indexing.h"
#include "python/binding/yardstick.h"

namespace stridewise::python {
namespace {

void add_settings(nb::module_& module) {
  using namespace nb::literals;
  namespace cpu = optimized::cpu;
  module
      .def("set_num_threads", cpu::set_num_threads, "count"_a,
           "Sets the most threads that one call uses. Other libraries keep their own numbers.")
      .def("get_num_threads", cpu::num_threads)
      .def("kept_bytes", cpu::kept_bytes, "How much freed memory is kept for reuse.")
      .def("empty_cache", cpu::release_kept_memory, "Returns the kept memory to the system.")
      .def("simd_targets", cpu::simd_targets, "The instruction sets at hand, best first.")
      .def("get_simd_target", cpu::simd_target)
      .def("set_simd_target", cpu::set_simd_target, "name"_a);
  module.attr("MAX_KEPT_BYTES") = cpu::kMaxKeptBytes;
}

void add_everything(nb::module_& module) {
  // The constants and definitions are meant to last as long as the process.
  nb::set_leak_warnings(false);
  backend();  // Now, so that a bad STRIDEWISE_SIMD fails the import and not some later call.
  add_errors(module);
  add_constants(module);
  TensorClass type = add_tensor_class(module);
  add_ops(module, type);
  add_indexing(type);
  add_dlpack(module, type);
  add_defaults(module);
  add_settings(module);
  add_yardstick(module);
}

}  // namespace
}  // namespace stridewise::python

NB_MODULE(_core, module) { stridewise::python::add_everything(module); }
