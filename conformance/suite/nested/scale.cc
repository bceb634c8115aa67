// Cases whose point is their size: vector tails, thread seams, and addresses past 32 bits.
#include <algorithm>

#include "conformance/suite/nested/families.h"
#include "spec/ops.h"

namespace stridewise::conformance::nested {
namespace {

constexpr int64_t kVectorBytes = 64;

// A batch of row-major components.
struct Batch {
  std::string_view topic;
  DType dtype;
  Dims lengths;
  Dims regular;
  int64_t offset = 0;  // Of the values, to leave them misaligned.
};

Subject subject_of(Rng& rng, Kind kind, const Batch& batch) {
  Subject subject;
  if (kind == Kind::Strided) {
    subject = plain_subject(kind, batch.dtype, batch.lengths, batch.regular);
  } else {
    const Ranges ranges =
        kind == Kind::Jagged ? abutting(batch.lengths) : scattered(rng, kind, batch.lengths);
    Layout layout = row_major(prepend(ranges.total, batch.regular));
    layout.offset = batch.offset;
    subject = from_values(make_input(batch.dtype, std::move(layout), batch.offset + 1), ranges);
  }
  subject.topic = batch.topic;
  return subject;
}

void add_pad(Suite& suite, Rng& rng, Kind kind, const Batch& batch) {
  const Subject subject = subject_of(rng, kind, batch);
  subject.add_call(suite, ops::to_padded_tensor, {int64_t{85}, subject.longest});
}

void add_pack(Suite& suite, Rng& rng, const Batch& batch) {
  subject_of(rng, Kind::Holes, batch).add_call(suite, ops::contiguous);
}

void add_unpad(Suite& suite, const Batch& batch) {
  Layout layout = row_major(
      prepend(std::ssize(batch.lengths), prepend(std::ranges::max(batch.lengths), batch.regular)));
  layout.offset = batch.offset;
  suite.call(ops::padded_to_jagged, "jagged/" + std::string(batch.topic),
             make_input(batch.dtype, std::move(layout), batch.offset), {batch.lengths});
}

// Rows of up to two vectors and a bit, at every alignment.
void add_tails(Suite& suite, Rng& rng) {
  for (const DType dtype :
       {DType::UInt8, DType::Float16, DType::Float32, DType::Int64, DType::Complex128}) {
    for (const int64_t width : {1, 1, 1, 1, 2, 3, 5, 17}) {
      const int64_t longest = 2 * kVectorBytes / (width * element_size(dtype)) + 3;
      const Batch batch{"tails", dtype, random_lengths(rng, 5, longest),
                        width == 1 ? Dims{} : Dims{width}, rng.below(8)};
      for (const Kind kind : kKinds) add_pad(suite, rng, kind, batch);
      add_pack(suite, rng, batch);
      add_unpad(suite, batch);
      subject_of(rng, Kind::Holes, batch).add_call(suite, ops::fill_, {int64_t{85}});
    }
  }
}

void add_seams(Suite& suite, Rng& rng) {
  const Batch narrow{"large/narrow", DType::Float32, random_lengths(rng, 2503, 43), {}, 1};
  const Batch wide{"large/wide", DType::Float64, random_lengths(rng, 37, 11), {257}};
  Batch skewed{"large/skewed", DType::Int64, random_lengths(rng, 5, 9), {}};
  skewed.lengths[3] = 21001;
  for (const Batch& batch : {narrow, wide, skewed}) {
    add_pad(suite, rng, Kind::Jagged, batch);
    add_unpad(suite, batch);
    add_pack(suite, rng, batch);
  }
  add_pad(suite, rng, Kind::Holes,
          {"large/narrow", DType::UInt8, random_lengths(rng, 1009, 35), {3}, 3});
  add_pad(suite, rng, Kind::Strided, {"large/wide", DType::Float64, {9, 31, 0, 17, 5}, {29, 23}});
}

void add_huge(Suite& suite, Subject subject) {
  subject.topic = "huge";
  subject.add_call(suite, ops::select, {int64_t{0}, int64_t{-1}});
  subject.add_call(suite, ops::select, {int64_t{1}, int64_t{0}});
  subject.add_call(suite, ops::unbind);
  subject.add_call(suite, ops::narrow, {int64_t{0}, int64_t{1}, int64_t{1}});
  subject.add_call(suite, ops::slice, {int64_t{1}, int64_t{1}});
  subject.add_call(suite, ops::unsqueeze, {int64_t{2}});
  subject.add_call(suite, ops::contiguous);
  subject.add_call(suite, ops::to_padded_tensor, {int64_t{85}, subject.longest});
  std::move(subject).add_to(suite, ops::nested_tensor_from_jagged);
}

void add_huge_addresses(Suite& suite) {
  constexpr int64_t kStep = int64_t{1} << 31;
  const Input far_apart = make_sparse_input(DType::UInt8, {{3, 2}, {kStep, 1}, 1});
  for (const Ranges& ranges : {abutting({1, 2}), Ranges{{0, 2, 3}, Dims{1, 1}}}) {
    Subject subject = from_values(far_apart, ranges);
    add_huge(suite, subject);
    subject.topic = "huge";
    subject.add_call(suite, ops::clone);
    subject.add_call(suite, ops::to, {DType::Int16});
    subject.add_call(suite, ops::fill_, {int64_t{85}});
    subject.add_call(suite, ops::transpose, {int64_t{1}, int64_t{2}});
    subject.add_call(suite, ops::view, {Dims{2, -1, 1, 2}});
  }

  // Here the offsets themselves pass 32 bits.
  Input long_values = far_apart;
  long_values.layout = row_major({far_apart.storage});
  add_huge(suite,
           from_values(long_values, {{1, kStep + 1, 2 * kStep + 1, 2 * kStep + 3}, Dims{2, 1, 2}}));

  const Input rows = make_sparse_input(DType::UInt8, {{2, 2}, {kStep + 2, kStep / 2 + 1}, kStep});
  suite.call(ops::padded_to_jagged, "jagged/huge", rows, {Dims{1, 2}});
  suite.call(ops::nested_narrow, "strided/huge", rows, {int64_t{0}, int64_t{1}, int64_t{1}});
  for (const NestedLayout layout : {NestedLayout::Strided, NestedLayout::Jagged}) {
    suite.call(ops::nested_narrow, std::string(name_of(layout)) + "/huge", rows,
               {int64_t{1}, Dims{0, 1}, int64_t{1}, layout});
    Subject listed = from_components(layout, {far_apart});
    listed.topic = "huge";
    std::move(listed).add_to(suite, ops::nested_tensor);
  }
}

}  // namespace

void add_scale_cases(Suite& suite) {
  Rng rng(0x6e07);
  add_tails(suite, rng);
  add_seams(suite, rng);
  add_huge_addresses(suite);
}

}  // namespace stridewise::conformance::nested
