#include "python/binding/functions.h"

#include <nanobind/stl/string.h>

#include <deque>

#include "python/binding/call.h"

namespace stridewise::python {
namespace {

// CPython calls its own built-in functions fastest, but passes them no context. So each op has an
// entry point of its own, which knows only the op's position in the table.
constexpr std::size_t kMostOps = 96;
std::array<const Spelling*, kMostOps> spellings;

[[gnu::noinline]] PyObject* enter(PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                                  PyObject* keywords, const Spelling& spelling) noexcept {
  return guarded(
      [&] { return call(spelling, self, {arguments, static_cast<std::size_t>(count)}, keywords); });
}

template <std::size_t Index>
PyObject* entry_point(PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                      PyObject* keywords) {
  return enter(self, arguments, count, keywords, *spellings[Index]);
}

constexpr auto kEntryPoints = []<std::size_t... Index>(std::index_sequence<Index...>) {
  return std::array{&entry_point<Index>...};
}(std::make_index_sequence<kMostOps>());

struct Definition {
  std::string doc;
  PyMethodDef method;
};

// CPython keeps pointers into these for as long as it runs.
PyMethodDef* define(const Spelling& spelling, bool as_method) {
  static auto* const definitions = new std::deque<Definition>;
  const Op& op = spelling.op;
  Definition& definition = definitions->emplace_back();
  definition.doc = fmt::format("{}{}\n\n{}", op.name, spelling.signature(as_method), op.meaning);
  definition.method = {
      op.name.data(),  // NOLINT(bugprone-suspicious-stringview-data-usage): a whole literal.
      reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(kEntryPoints.at(op.index))),
      METH_FASTCALL | METH_KEYWORDS, definition.doc.c_str()};
  return &definition.method;
}

}  // namespace

void add_ops(nb::module_& module, TensorClass& type) {
  nb::list names;
  for (const Op* op : all_ops()) {
    const Spelling& spelling = spelling_of(*op);
    spellings.at(op->index) = &spelling;
    const char* name = op->name.data();
    names.append(name);
    module.attr(name) =
        checked(PyCFunction_NewEx(define(spelling, false), nullptr, module.attr("__name__").ptr()));
    if (spelling.is_method) {
      type.attr(name) = checked(PyDescr_NewMethod(tensor_type, define(spelling, true)));
    }
  }
  module.attr("OPS") = nb::tuple(names);
}

}  // namespace stridewise::python
