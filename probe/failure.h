// An answer from the tables, or the reason that there is none.
#pragma once

#include <cassert>
#include <optional>
#include <stdexcept>
#include <variant>

#include "probe/format/fault.h"
#include "probe/format/table_id.h"

namespace antibase {

struct [[nodiscard]] Failure {
  Fault fault = Fault::kNone;
  FileId file{};  // for the faults that concern one

  explicit operator bool() const { return fault != Fault::kNone; }
};

// No value can be had from one that has failed: `*` then throws.
template <class Value>
class [[nodiscard]] Expected {
 public:
  Expected(Value value) : state_(value) {}
  Expected(const Failure& failure) : state_(failure) { assert(failure); }

  explicit operator bool() const { return std::holds_alternative<Value>(state_); }
  const Value& operator*() const { return std::get<Value>(state_); }
  const Value* operator->() const { return &**this; }

  std::optional<Value> if_known() const { return *this ? std::optional(**this) : std::nullopt; }
  Failure failure() const { return *this ? Failure{} : std::get<Failure>(state_); }

 private:
  std::variant<Value, Failure> state_;
};

// For work that cannot go on without the answer.
class MissingAnswer : public std::runtime_error {
 public:
  MissingAnswer(const Failure& failure, const std::string& description)
      : std::runtime_error(description), failure_(failure) {}

  const Failure& failure() const { return failure_; }

 private:
  Failure failure_;
};

}  // namespace antibase
