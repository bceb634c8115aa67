#include "my_backend.h"

#include "conformance/gtest.h"
#include "fuzz/gtest.h"

STRIDEWISE_SUITE(MyTensors, std::make_unique<my::Backend>);
STRIDEWISE_FUZZ(MyTensors, std::make_unique<my::Backend>);
