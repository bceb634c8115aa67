#include "conformance/run/backend_run.h"

#include <nlohmann/json.hpp>

#include "conformance/results/render.h"
#include "conformance/results/results.h"

namespace stridewise::conformance {

BackendRun::BackendRun(std::shared_ptr<Backend> backend, ExpectedFailures expected)
    : target_(make_target(std::move(backend))),
      examination_(*target_, Aspects::all(), std::move(expected)),
      tally_(examination_.expected()) {
  examination_.hold_back_isolated();  // The only process is the user's.
}

OpReport BackendRun::report(RunInfo run) const {
  run.claims = examination_.claims();
  run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  const Json results = tally_.results(run);
  const Standing standing = standing_of(results);
  return {.failed = standing == Standing::Failed || tally_.findings() > 0 || run.early_end,
          .compared = standing != Standing::Inconclusive,
          .text = to_text(results)};
}

}  // namespace stridewise::conformance
