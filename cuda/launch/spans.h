// The table that tells a kernel where the components of a nested tensor lie.
#pragma once

#include <mutex>

#include "cuda/launch/launcher.h"

namespace stridewise::cuda {

struct SpanTable {
  std::shared_ptr<Buffer> spans;  // Null if components differ in more than their number of rows.
  bool back_to_back = true;
  int64_t longest = 0;
  uint64_t start_bits = 0;  // The bitwise or of the starts.
};

// Keeps the latest table on the device, since ops tend to come in series on the same offsets.
class SpanCache {
 public:
  // Starts count rows.
  SpanTable table_of(const Launcher& launcher, const std::shared_ptr<const Rows>& rows);
  // Starts count elements.
  SpanTable table_of(const Launcher& launcher, const std::shared_ptr<const Components>& components);

 private:
  template <class Make>
  SpanTable find_or(const std::shared_ptr<const void>& owner, Make make);

  std::mutex mutex_;
  std::weak_ptr<const void> owner_;
  SpanTable table_;
};

}  // namespace stridewise::cuda
