// A case under construction, whose views are run on the reference so that later steps can fit them.
#pragma once

#include "conformance/case_builder.h"
#include "conformance/suite/views/arguments.h"

namespace stridewise::conformance::views {

class Program {
 public:
  using Change = void (*)(Rng&, Operands&);

  Program(Rng& rng, Input input);

  // Each adds steps that take the latest tensor. The first four return whether their result is a
  // tensor, which is then the latest, or a list.

  bool apply(const Op& op, Operands operands);
  // With random arguments, after `change` if there is one. For `item_at` it first makes a list.
  bool apply_randomly(const Op& op, Change change = nullptr);
  // One of the views that this version of the suite has.
  bool apply_any_view(int suite);
  // Goes on from one item, if the latest result is a list.
  bool pick_item();

  // Goes on from a row-major copy.
  void copy_first();
  // Ends with `fill_` or `copy_`.
  void write();
  // Ends with a copy, or with another op whose result depends on the strides.
  void read();
  void read_as_channels_last();
  void look_at_input();

  // False if the reference could not run a step, or an answer would be long.
  bool usable() const { return usable_; }
  CaseBuilder finish() && { return std::move(builder_); }

 private:
  // Nothing if the op refuses.
  std::optional<Value> evaluate(const Op& op, const Operands& operands);
  void record(const Op& op, Operands operands, std::optional<Value> result);
  std::string step(const Op& op, Operands operands);

  Rng& rng_;
  CaseBuilder builder_;
  std::string input_name_;
  std::string name_;
  Value latest_;  // On a storage with no data.
  bool usable_ = true;
};

}  // namespace stridewise::conformance::views
