// The one back end behind the module: the optimized one, releasing the GIL while it moves much
// data.
#pragma once

#include "optimized/device.h"
#include "spec/backend.h"

namespace stridewise::python {

Backend& backend();
optimized::Device& device();

// A storage on memory that stays valid as long as `owner` lives.
StoragePtr borrow(std::span<std::byte> memory, std::shared_ptr<void> owner = nullptr);

// The address of the element whose indices are all 0.
std::byte* first_element(const Tensor& tensor);

// While one exists the storage neither goes away nor grows, so its addresses stay valid.
class Pin {
 public:
  explicit Pin(StoragePtr storage);
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;
  ~Pin();

 private:
  StoragePtr storage_;
};

}  // namespace stridewise::python
