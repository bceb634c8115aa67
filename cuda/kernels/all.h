// Every kernel. The GPU and the emulator each compile this list, and know a kernel by its place.
#pragma once

#include <boost/mp11/algorithm.hpp>

#include "cuda/kernels/nested.h"
#include "cuda/kernels/random.h"
#include "cuda/kernels/strided.h"
#include "cuda/kernels/transpose.h"

namespace stridewise::cuda {

template <template <class> class Kernel>
using ForEachWord = boost::mp11::mp_list<Kernel<Word<1>>, Kernel<Word<2>>, Kernel<Word<4>>,
                                         Kernel<Word<8>>, Kernel<Word<16>>>;

template <template <class, int> class Kernel>
using ForEachPacket =
    boost::mp11::mp_list<Kernel<Word<1>, 4>, Kernel<Word<2>, 2>, Kernel<Word<1>, 1>,
                         Kernel<Word<2>, 1>, Kernel<Word<4>, 1>, Kernel<Word<8>, 1>,
                         Kernel<Word<16>, 1>>;

template <Distribution kDistribution>
using ForEachPrecision = boost::mp11::mp_list<Random<kDistribution, 1>, Random<kDistribution, 2>>;

using Kernels = boost::mp11::mp_append<
    ForEachWord<Copy>, ForEachWord<Fill>, ForEachPacket<Transpose>, ForEachPacket<Channels>,
    boost::mp11::mp_list<Convert<int64_t>, Convert<float>, Convert<Complex<double>>, Negate, Add>,
    ForEachPrecision<Distribution::Uniform>, ForEachPrecision<Distribution::Normal>,
    ForEachPrecision<Distribution::Integer>, ForEachWord<PadRows>, ForEachWord<ShortRows>,
    ForEachWord<GatherRows>, ForEachWord<PadComponents>>;

inline constexpr std::size_t kKernelCount = boost::mp11::mp_size<Kernels>::value;

template <class Kernel>
inline constexpr std::size_t kKernelIndex = boost::mp11::mp_find<Kernels, Kernel>::value;

}  // namespace stridewise::cuda
