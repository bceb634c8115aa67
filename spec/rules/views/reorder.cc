#include "spec/rules/views/reorder.h"

#include <bitset>

namespace stridewise::spec {
namespace {

Dims as_list(const IntOrInts& dims) {
  if (const auto* one = std::get_if<int64_t>(&dims)) return Dims(1, *one);
  return std::get<Dims>(dims);
}

Dims wrap_dims(Dims dims, int64_t rank) {
  for (int64_t& dim : dims) dim = wrap_dim(dim, rank);
  return dims;
}

bool distinct(const Dims& dims) {
  std::bitset<kMaxRank> seen;
  for (const int64_t dim : dims) seen.set(dim);
  return seen.count() == dims.size();
}

}  // namespace

Dims check_permute(int64_t rank, const Dims& dims) {
  require(std::ssize(dims) == rank, kPermuteLength, rank, dims.size());
  Dims order = dims;
  std::bitset<kMaxRank> seen;
  for (int64_t& dim : order) {
    dim = wrap_dim(dim, rank);
    require(!seen.test(dim), kPermuteDistinct);
    seen.set(dim);
  }
  return order;
}

Moves check_movedim(int64_t rank, const IntOrInts& source, const IntOrInts& destination) {
  require(source.index() == destination.index(), kMovedimSameKind);
  const Dims from = as_list(source);
  const Dims to = as_list(destination);
  require(from.size() == to.size(), kMovedimSameLength, from, to);
  Moves moves{wrap_dims(from, rank), wrap_dims(to, rank)};
  require(distinct(moves.source), kMovedimDistinct, "source", from);
  require(distinct(moves.destination), kMovedimDistinct, "destination", to);
  if (rank == 0) return {};
  return moves;
}

}  // namespace stridewise::spec
