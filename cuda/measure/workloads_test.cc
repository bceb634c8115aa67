// Holds the kernels to their use of sectors and banks. These are counts, the same on every run.
#include "cuda/measure/workloads.h"

#include <gtest/gtest.h>

#include "optimized/cpu/device.h"

namespace stridewise::cuda {
namespace {

TEST(Workloads, UseTheSectorsThatTheyTouch) {
  for (const Workload& workload : workloads(1 << 20)) {
    SCOPED_TRACE(testing::Message() << workload.name << " " << name_of(workload.dtype));
    const Traffic traffic = count_traffic(workload);
    const bool unaligned = workload.name.ends_with("-odd") || workload.name.ends_with("width-1");
    const double least = unaligned ? 0.8 : 0.9;
    EXPECT_GT(traffic.stores.bytes, 1 << 18);
    EXPECT_GE(traffic.stores.efficiency(), least);
    // Half of each sector of a step-2 slice belongs to the elements that it skips.
    EXPECT_GE(traffic.loads.efficiency(), workload.name == "copy/step-2" ? 0.5 : least);
    if (workload.work == Work::Copy) {
      EXPECT_EQ(traffic.bank_conflicts, 0);
    }
  }
}

TEST(Workloads, TransposeWithoutBankConflictsAtEveryWidth) {
  for (const DType dtype :
       {DType::UInt8, DType::Int16, DType::Int32, DType::Int64, DType::Complex128}) {
    for (const int64_t side : {164, 165}) {
      const Traffic traffic = count_traffic({"", Work::Copy, dtype, {{side, side}, {1, side}}});
      EXPECT_GT(traffic.shared_requests, 0);
      EXPECT_EQ(traffic.bank_conflicts, 0) << name_of(dtype) << " " << side;
    }
  }
}

TEST(Workloads, AreVerified) {
  const Workload copy{"copy", Work::Copy, DType::UInt8, row_major({100})};
  const Trial trial = prepare(copy, *optimized::cpu::make_device());
  trial.output.storage->upload(0, std::vector<std::byte>(100));
  EXPECT_THROW(verify(copy, trial.output), std::runtime_error);
}

}  // namespace
}  // namespace stridewise::cuda
