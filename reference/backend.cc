#include "reference/backend.h"

#include "reference/copies/copies.h"
#include "reference/nested/nested.h"
#include "reference/storage.h"
#include "reference/views/views.h"

namespace stridewise::reference {
namespace {

class Reference final : public Backend {
 public:
  Reference() : Backend(built_in_claims("reference")) {}

  StoragePtr allocate(int64_t size) override { return std::make_shared<SparseStorage>(size); }
};

}  // namespace

std::unique_ptr<Backend> make_backend() {
  auto backend = std::make_unique<Reference>();
  implement_views(*backend);
  implement_copies(*backend);
  implement_nested(*backend);
  return backend;
}

Backend& shared_backend() {
  static const std::unique_ptr<Backend> backend = make_backend();
  return *backend;
}

}  // namespace stridewise::reference
