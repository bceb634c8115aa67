#include <deque>

#include "conformance/execute.h"
#include "conformance/run/target.h"

namespace stridewise::conformance {
namespace {

class BackendSession final : public Session {
 public:
  explicit BackendSession(Backend& backend) : backend_(backend) {}

  void send(const Case& test) override { waiting_.push_back(&test); }

  Reply receive(bool /*confirm*/) override {
    const Case& test = *waiting_.front();
    waiting_.pop_front();
    try {
      return {.answer = execute(backend_, test, nullptr, Overlong::Omit)};
    } catch (const std::exception& error) {
      return {.mishap = Mishap{FaultKind::AdapterError, error.what()}};
    }
  }

 private:
  Backend& backend_;
  std::deque<const Case*> waiting_;
};

class BackendTarget final : public Target {
 public:
  explicit BackendTarget(std::shared_ptr<Backend> backend) : backend_(std::move(backend)) {}

  const Claims& claims() const override { return backend_->claims(); }
  std::unique_ptr<Session> open() override { return std::make_unique<BackendSession>(*backend_); }

 private:
  std::shared_ptr<Backend> backend_;
};

}  // namespace

std::unique_ptr<Target> make_target(std::shared_ptr<Backend> backend) {
  return std::make_unique<BackendTarget>(std::move(backend));
}

}  // namespace stridewise::conformance
