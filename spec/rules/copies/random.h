// Random fills.
#pragma once

#include "spec/random.h"
#include "spec/rule.h"

namespace stridewise::spec {

inline const Rule kRandUniform{{
    .id = "rand-like.uniform",
    .statement = "Every element, or each part of a complex one, is drawn independently and "
                 "uniformly from [0, 1). The same seed gives the same values.",
    .decides = {Aspect::Values},
}};
inline const Rule kRandDType{{
    .id = "rand-like.dtype",
    .statement = "The dtype is floating or complex.",
    .scope = Scope::Convention,
    .error = {ErrorType::NotImplementedError, "\"check_uniform_bounds\" not implemented for '{}'"},
}};
inline const Rule kRandnNormal{{
    .id = "randn-like.normal",
    .statement = "Every element is drawn independently from the standard normal distribution; each "
                 "part of a complex one has variance 1/2. The same seed gives the same values.",
    .decides = {Aspect::Values},
}};
inline const Rule kRandnDType{{
    .id = "randn-like.dtype",
    .statement = "The dtype is floating or complex.",
    .scope = Scope::Convention,
    .error = {ErrorType::NotImplementedError, "\"normal_kernel_cpu\" not implemented for '{}'"},
}};
inline const Rule kRandnEmpty{{
    .id = "randn-like.empty",
    .statement = "An empty result may have any dtype.",
    .scope = Scope::Convention,
    .decides = {Aspect::Refusals},
}};
inline const Rule kRandintUniform{{
    .id = "randint-like.uniform",
    .statement = "Every element is an integer drawn independently and uniformly from [`low`, "
                 "`high`), then converted to the dtype. The same seed gives the same values.",
    .decides = {Aspect::Values},
}};
inline const Rule kRandintOrdered{{
    .id = "randint-like.ordered",
    .statement = "`low` is less than `high`, even if the result is empty.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "random_ expects 'from' to be less than 'to', but got from={} >= to={}"},
}};
inline const Rule kRandintDType{{
    .id = "randint-like.dtype",
    .statement = "The dtype is not complex.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "check_random_bounds handles only integral, floating-point and boolean types"},
}};
inline const Rule kRandintFloating{{
    .id = "randint-like.floating",
    .statement = "The dtype may be floating. If `low` + 1 then rounds to less than `low`, `low` "
                 "becomes that rounding plus one step of the dtype; if `high` - 1 rounds to `high` "
                 "or more, `high` becomes that rounding minus one step.",
    .scope = Scope::Convention,
    .decides = {Aspect::Refusals},
}};
inline const Rule kRandintRoundedOrdered{{
    .id = "randint-like.rounded-ordered",
    .statement = "`low` is still less than `high` after they have been moved for a floating dtype.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "random_ expects 'from' casted to dtype to be less than 'to' casted to dtype, but "
              "got from={} >= to={}"},
}};
inline const Rule kRandintBounds{{
    .id = "randint-like.bounds",
    .statement = "`low` and `high` - 1 lie within the finite range of the dtype.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "{} is out of bounds for {}"},
}};

inline const Rule kRandomPhilox{{
    .id = "random.philox",
    .statement = "With `philox`, number i in row-major order takes the next one or two words of "
                 "Philox4x32-10 keyed by the seed, so the values depend on neither layout, threads "
                 "nor device.",
    .decides = {Aspect::Values},
}};
inline const Rule kRandomMt19937{{
    .id = "random.mt19937",
    .statement =
        "With `mt19937`, numbers are drawn in order of address from the Mersenne Twister seeded "
        "with the low 32 bits of the seed, as on PyTorch's CPU after `torch.manual_seed`.",
    .decides = {Aspect::Values},
}};
inline const Rule kRandomMt19937Blocks{{
    .id = "random.mt19937-blocks",
    .statement = "With `mt19937`, a contiguous result of 16 or more normal numbers is made in "
                 "blocks of 16, and any other in pairs.",
    .decides = {Aspect::Values},
}};

// Each checks the arguments of one op for a result of `dtype` and `count` elements.
RandomFill check_rand(int64_t seed, Generator generator, DType dtype, int64_t count);
RandomFill check_randn(int64_t seed, Generator generator, DType dtype, int64_t count);
RandomFill check_randint(int64_t low, int64_t high, int64_t seed, Generator generator, DType dtype,
                         int64_t count);

}  // namespace stridewise::spec
