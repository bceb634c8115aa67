#include "reference/copies/destination.h"

#include <algorithm>
#include <set>

#include "reference/copies/conversion.h"
#include "reference/copies/formats.h"
#include "reference/views/mapping.h"
#include "spec/rules/copies/allocation.h"
#include "spec/rules/copies/overlap.h"
#include "spec/rules/copies/writes.h"

namespace stridewise::reference {
namespace {

// Whether a longer storage fits in memory is not for the spec to say.
void check_length(int64_t length) { enumerable_count({length}); }

int64_t storage_length(const Tensor& tensor) {
  return tensor.storage->size() / element_size(tensor.dtype);
}

int64_t end_of(const Layout& layout) {
  return layout.empty() ? 0 : std::ranges::max(addresses(layout)) + 1;
}

std::set<int64_t> bytes_of(const Tensor& tensor) {
  const int64_t width = element_size(tensor.dtype);
  std::set<int64_t> bytes;
  for (const int64_t address : addresses(tensor.layout)) {
    for (int64_t byte = 0; byte < width; ++byte) bytes.insert(bytes.end(), address * width + byte);
  }
  return bytes;
}

bool overlaps_partly(const Tensor& destination, const Tensor& source) {
  if (destination.storage != source.storage || !is_non_overlapping_and_dense(destination.layout) ||
      !is_non_overlapping_and_dense(source.layout)) {
    return false;
  }
  const std::set<int64_t> written = bytes_of(destination);
  const std::set<int64_t> read = bytes_of(source);
  if (written == read && destination.layout.strides == source.layout.strides) return false;
  return std::ranges::any_of(read, [&](int64_t byte) { return written.contains(byte); });
}

// An address, and the row-major position of an element that writes to it.
using Writer = std::pair<int64_t, std::size_t>;

void open_shared_addresses(const std::vector<Writer>& writers, std::vector<Datum>& data) {
  for (std::size_t i = 1; i < writers.size(); ++i) {
    if (writers[i].first != writers[i - 1].first) continue;
    cite(spec::kOverlapManyWriters, "several elements write to address {}", writers[i].first);
    data[writers[i - 1].second].certainty = data[writers[i].second].certainty = Certainty::Open;
  }
}

void open_overwritten(const std::vector<Writer>& writers, int64_t written_width,
                      const Source& source, std::vector<Datum>& data) {
  cite(spec::kOverlapDisjoint);
  const int64_t width = element_size(source.tensor->dtype);
  for (std::size_t i = 0; i < data.size(); ++i) {
    const int64_t first = source.addresses[i] * width / written_width;
    const int64_t last = (source.addresses[i] * width + width - 1) / written_width;
    for (auto writer = std::ranges::lower_bound(writers, Writer{first, 0});
         writer != writers.end() && writer->first <= last; ++writer) {
      if (writer->second != i) {
        cite(spec::kOverlapOverwrittenSource, "element {} overwrites the source of element {}",
             writer->second, i);
        data[i].certainty = Certainty::Open;
        break;
      }
      cite(spec::kOverlapInPlace);
    }
  }
}

}  // namespace

Tensor new_tensor(DType dtype, Layout layout) {
  check_length(end_of(layout));
  cite_vast_sizes(layout.sizes);
  cite(spec::kNewStorage);
  return allocate(dtype, std::move(layout));
}

void check_growth(const Tensor& tensor, const Layout& layout) {
  if (const int64_t end = end_of(layout); end > storage_length(tensor)) check_length(end);
}

Tensor relaid(const Tensor& tensor, const Layout& layout) {
  if (const int64_t end = end_of(layout); end > storage_length(tensor)) {
    check_length(end);
    cite(layout.sizes == tensor.sizes() ? spec::kResizeRestrideGrows : spec::kResizeGrows,
         "the storage grows from {} to {} elements", storage_length(tensor), end);
    spec::grow_storage(tensor, end);
  }
  return tensor.with(layout);
}

Source broadcast(const Tensor& tensor, const Dims& sizes) {
  Source source{&tensor};
  for_each_index(sizes, [&](const Dims& index) {
    Dims own(index.end() - tensor.rank(), index.end());
    for (int64_t dim = 0; dim < tensor.rank(); ++dim) {
      if (tensor.sizes()[dim] == 1) own[dim] = 0;
    }
    source.addresses.push_back(address(tensor.layout, own));
  });
  return source;
}

void check_overlap(const Tensor& destination, std::initializer_list<const Tensor*> sources) {
  spec::check_not_expanded(destination.layout);
  for (const Tensor* source : sources)
    require(!overlaps_partly(destination, *source), spec::kOverlapPartial);
}

void write_from(const Tensor& destination, std::vector<Datum> data,
                const std::vector<Source>& sources) {
  std::vector<Writer> writers;
  for (const int64_t address : addresses(destination.layout))
    writers.emplace_back(address, writers.size());
  std::ranges::sort(writers);
  open_shared_addresses(writers, data);
  for (const Source& source : sources) {
    if (source.tensor->storage != destination.storage) continue;
    open_overwritten(writers, element_size(destination.dtype), source, data);
  }
  write_all(destination, data);
}

Output::Output(const Tensor* out, DType dtype, const Dims& sizes,
               const std::function<Layout()>& layout)
    : dtype_(dtype), given_(out != nullptr) {
  if (out == nullptr) {
    tensor_ = new_tensor(dtype, layout());
  } else if (out->sizes() == sizes) {
    cite(spec::kWriteInPlace);
    tensor_ = *out;
  } else {
    Layout resized = spec::check_resize(*out, sizes);
    cite(spec::kOutResized, "out has sizes {}, and the result {}", out->sizes(), sizes);
    resized.strides = layout().strides;
    tensor_ = relaid(*out, resized);
    resized_ = true;
  }
}

Tensor Output::write(std::vector<Datum> data, const std::vector<Source>& sources) && {
  cite_conversion(dtype_, tensor_.dtype);
  for (Datum& datum : data) datum = converted(datum, dtype_, tensor_.dtype);
  const auto shares_storage = [&](const Source& source) {
    return source.tensor->storage == tensor_.storage;
  };
  if (resized_ && std::ranges::any_of(sources, shares_storage)) {
    cite(spec::kOutResizedOverOperand);
    for (Datum& datum : data) datum.certainty = Certainty::Open;
  }
  if (given_ && !resized_) {
    write_from(tensor_, std::move(data), sources);
  } else {
    write_all(tensor_, data);
  }
  return std::move(tensor_);
}

}  // namespace stridewise::reference
