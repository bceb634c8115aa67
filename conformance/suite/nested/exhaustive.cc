// Every small batch against every small argument, but for the hazards that indexing.cc names.
#include "conformance/suite/layouts.h"
#include "conformance/suite/nested/families.h"
#include "spec/ops.h"

namespace stridewise::conformance::nested {
namespace {

constexpr DType kDType = DType::Int16;
constexpr std::string_view kTopic = "exhaustive";

void add_indexing(Suite& suite, const Subject& subject) {
  const bool strided = subject.kind == Kind::Strided;
  for (int64_t dim = -subject.rank() - 1; dim <= subject.rank(); ++dim) {
    subject.add_call(suite, ops::unbind, {dim});
    if (strided && dim < 0 && dim > -subject.rank()) continue;
    for (int64_t index = -3; index <= 2; ++index)
      subject.add_call(suite, ops::select, {dim, index});
  }
  for (int64_t dim = 0; dim < subject.rank(); ++dim) {
    for (const Dims& range : all_tuples(2, -1, 2)) {
      if (!strided || dim != 0 || range[0] != subject.batch()) {
        subject.add_call(suite, ops::narrow, {dim, range[0], range[1]});
      }
      if (range[0] != 0) subject.add_call(suite, ops::slice, {dim, range[0], range[1] + 1});
    }
    subject.add_call(suite, ops::slice, {dim, ops::kNone, ops::kNone, int64_t{2}});
  }
}

void add_shapes(Suite& suite, const Subject& subject) {
  for (int64_t dim0 = -1; dim0 <= subject.rank() + 1; ++dim0) {
    subject.add_call(suite, ops::unsqueeze, {dim0});
    for (int64_t dim1 = 0; dim1 < subject.rank(); ++dim1) {
      subject.add_call(suite, ops::transpose, {dim0, dim1});
    }
  }
  for (int64_t rank = 0; rank <= 2; ++rank) {
    for (const Dims& rest : all_tuples(rank, -1, 2)) {
      subject.add_call(suite, ops::view, {prepend(subject.batch(), rest)});
      subject.add_call(suite, ops::reshape, {prepend(subject.batch(), rest)});
    }
  }
}

void add_copies(Suite& suite, const Subject& subject) {
  for (const MemoryFormat format :
       {MemoryFormat::Contiguous, MemoryFormat::ChannelsLast, MemoryFormat::Preserve}) {
    for (const Op* op : {&ops::is_contiguous, &ops::contiguous, &ops::clone}) {
      subject.add_call(suite, *op, {format});
    }
    subject.add_call(suite, ops::to, {ops::kNone, format});
    subject.add_call(suite, ops::to, {DType::Int32, format});
    subject.add_call(suite, ops::ones_like, {ops::kNone, format});
  }
  subject.add_call(suite, ops::fill_, {int64_t{7}});
  subject.add_call(suite, ops::to_padded_tensor, {int64_t{7}});
  for (Dims sizes : all_tuples(subject.rank(), -1, 1)) {
    for (int64_t dim = 0; dim < subject.rank(); ++dim) sizes[dim] += subject.longest[dim];
    subject.add_call(suite, ops::to_padded_tensor, {int64_t{7}, sizes});
  }
}

void add_ops(Suite& suite, Subject subject) {
  subject.topic = kTopic;
  add_indexing(suite, subject);
  add_shapes(suite, subject);
  add_copies(suite, subject);
}

void add_construction(Suite& suite) {
  for (const Dims& sizes : all_tuples(4, 0, 2)) {
    for (const NestedLayout layout : {NestedLayout::Strided, NestedLayout::Jagged}) {
      Subject subject =
          from_components(layout, {make_input(kDType, row_major({sizes[0], sizes[1]})),
                                   make_input(kDType, row_major({sizes[2], sizes[3]}))});
      subject.topic = kTopic;
      std::move(subject).add_to(suite, ops::nested_tensor);
    }
  }
  const Input values = make_input(kDType, row_major({2}));
  for (int64_t batch = 0; batch <= 2; ++batch) {
    for (const Dims& offsets : all_tuples(batch + 1, -1, 3)) {
      suite.call(ops::nested_tensor_from_jagged, "jagged/exhaustive", values, {offsets});
      for (const Dims& lengths : all_tuples(batch, -1, 1)) {
        suite.call(ops::nested_tensor_from_jagged, "jagged/holes/exhaustive", values,
                   {offsets, lengths});
      }
    }
  }
}

// The ops that take ranges of the rows of a dense tensor.
void add_row_ranges(Suite& suite, int64_t batch, int64_t width) {
  const Input self = make_input(kDType, row_major({batch, width}));
  const int64_t margin = batch <= 2 ? 1 : 0;
  const std::vector<Dims> lists = all_tuples(batch, -margin, width + margin);
  for (const Dims& lengths : lists) {
    suite.call(ops::padded_to_jagged, "jagged/exhaustive", self, {lengths});
    for (const Dims& starts : lists) {
      suite.call(ops::nested_narrow, "jagged/exhaustive", self,
                 {int64_t{1}, starts, lengths, NestedLayout::Jagged});
      if (batch > 2) continue;
      suite.call(ops::nested_narrow, "strided/exhaustive", self, {int64_t{1}, starts, lengths});
    }
  }
  for (const Dims& range : all_tuples(2, -batch - 1, batch + 1)) {
    if (range[0] == batch) continue;
    suite.call(ops::nested_narrow, "strided/exhaustive", self, {int64_t{0}, range[0], range[1]});
  }
}

}  // namespace

void add_exhaustive_cases(Suite& suite) {
  add_construction(suite);
  for (const Dims& sizes : all_tuples(2, 0, 3)) {
    if (sizes[1] <= 2) add_row_ranges(suite, sizes[0], sizes[1]);
  }
  for (const Kind kind : kKinds) {
    for (int64_t batch = 0; batch <= 2; ++batch) {
      for (const Dims& lengths : all_tuples(batch, 0, 2)) {
        add_ops(suite, plain_subject(kind, kDType, lengths, {}));
        Subject subject = plain_subject(kind, kDType, lengths, {2});
        add_ops(suite, subject);
        if (batch < 2 || lengths[0] > lengths[1]) continue;
        subject.transpose(1, 2);
        add_ops(suite, subject);
      }
    }
  }
}

}  // namespace stridewise::conformance::nested
