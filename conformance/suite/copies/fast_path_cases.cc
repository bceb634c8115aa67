// Combinations of layout and argument for which libraries take a short cut.
#include <fmt/core.h>

#include <limits>

#include "conformance/suite/copies/families.h"
#include "conformance/suite/copies/roles.h"
#include "conformance/suite/kernel_layouts.h"
#include "spec/ops.h"

namespace stridewise::conformance::copies {
namespace {

using Call = void (*)(Scene&, const Subject&);

std::string pitched_like(Scene& scene, const Subject& self) {
  return scene.input(make_input(self.dtype, with_pitch(row_major(self.sizes), 2))).name;
}

const std::vector<std::pair<const Op*, Call>> kCalls{
    {&ops::contiguous,
     [](Scene& scene, const Subject& self) {
       scene.step(ops::contiguous, {self.name});
       if (self.rank() == 4) scene.step(ops::contiguous, {self.name, MemoryFormat::ChannelsLast});
     }},
    {&ops::to,
     [](Scene& scene, const Subject& self) {
       scene.step(ops::to,
                  {self.name, self.dtype == DType::UInt8 ? DType::Float32 : DType::Float64});
     }},
    {&ops::copy_,
     [](Scene& scene, const Subject& self) {
       scene.step(ops::copy_, {pitched_like(scene, self), self.name});
     }},
    {&ops::fill_,
     [](Scene& scene, const Subject& self) {
       scene.step(ops::fill_, {self.name, Scalar(int64_t{7})});
     }},
    {&ops::add,
     [](Scene& scene, const Subject& self) {
       const Subject row = scene.input(plain_input(self.dtype, {self.sizes.back()}));
       scene.step(ops::add, {self.name, row.name});
     }},
};

void add_call(Suite& suite, const std::pair<const Op*, Call>& call, KernelLayout kind, DType dtype,
              int64_t elements, int count) {
  const std::string group = fmt::format("{}/{}/{}", name_of(kind), elements, name_of(dtype));
  repeat(suite, *call.first, group, count, [&](Scene& scene) {
    call.second(scene, scene.input(make_input(dtype, kernel_layout(scene.rng, kind, elements), 1)));
  });
}

void add_kernel_layouts(Suite& suite) {
  for (const auto& call : kCalls) {
    for (const KernelLayout kind : enum_values<KernelLayout>()) {
      for (const DType dtype : {DType::UInt8, DType::Float16, DType::Float32, DType::Int64}) {
        add_call(suite, call, kind, dtype, 1500, call.first == &ops::contiguous ? 6 : 2);
      }
      add_call(suite, call, kind, DType::Float32, 9001, 1);
    }
  }
  // Past the 65,535 rows of a GPU's grid, and past 256 KiB.
  add_call(suite, kCalls[0], KernelLayout::Tall, DType::UInt8, 132'001, 1);
  add_call(suite, kCalls[3], KernelLayout::Packed, DType::Float32, 70'001, 1);
}

// A copy through registers of the element's own type can lose what a copy of bytes keeps.
void add_special_numbers(Suite& suite) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const std::vector<Scalar> numbers{
      std::numeric_limits<double>::quiet_NaN(), -0.0, kInfinity, -kInfinity, 6e-8, 1e-40, 1e-310};
  std::vector<Scalar> values;
  for (std::size_t i = 0; i < 24; ++i) values.push_back(numbers[i % numbers.size()]);
  for (const Role& role : all_roles()) {
    if (role.access == Access::Layout) continue;
    for (const DType dtype : kInexactDTypes) {
      for (const Layout& layout :
           {row_major({3, 4}), Layout{{3, 4}, {1, 3}}, Layout{{3, 4}, {8, 2}}}) {
        once(suite, *role.op, fmt::format("{}/{}", role.kind("special"), name_of(dtype)),
             [&](Scene& scene) {
               scene.plain = true;
               role.call(scene, scene.input(make_listed_input(dtype, layout, values)));
             });
      }
    }
  }
}

// Lists are often copied a batch at a time.
void add_long_lists(Suite& suite) {
  for (const int64_t count : {17, 33, 65, 129, 300}) {
    for (const int64_t dim : {0, 1}) {
      once(suite, ops::cat, "long-list", [&](Scene& scene) {
        std::vector<std::string> three(3);
        for (std::string& name : three) name = scene.input(plain_input(DType::Int32, {2, 2})).name;
        std::vector<std::string> names(count);
        for (std::string& name : names) name = scene.rng.pick(three);
        scene.step(ops::cat, {names, dim});
      });
    }
  }
}

}  // namespace

void add_fast_path_cases(Suite& suite) {
  add_kernel_layouts(suite);
  add_special_numbers(suite);
  add_long_lists(suite);
}

}  // namespace stridewise::conformance::copies
