// A fuzzing run: the corpus first, then random programs, with each new kind of finding shrunk.
#pragma once

#include "conformance/run/runner.h"

namespace stridewise::fuzz {

struct Campaign {
  // The programs follow from the seed, the shard and the claims, however many jobs share them.
  std::uint64_t seed = 0;
  conformance::Shard shard;
  // It ends at the first of these, or when it is interrupted. Shrinking may take a tenth longer.
  std::optional<double> seconds;
  std::optional<int64_t> programs;
  int64_t jobs = 1;
  bool fail_fast = false;
  std::vector<conformance::Case> corpus;
};

struct Observers {
  // Each outcome; a finding comes in its shrunk form. Calls to both come one at a time.
  std::function<void(const conformance::Outcome&)> outcome;
  // Each finding that was shrunk, as soon as it is.
  std::function<void(const conformance::Outcome&)> new_finding = [](const auto& /*finding*/) {};
};

std::optional<conformance::EarlyEnd> run_campaign(conformance::Examination& examination,
                                                  const Campaign& campaign,
                                                  const Observers& observers);

}  // namespace stridewise::fuzz
