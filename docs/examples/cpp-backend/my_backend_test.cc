#include "my_backend.h"

#include "conformance/gtest.h"

STRIDEWISE_SUITE(MyTensors, std::make_unique<my::Backend>);
