// How a probe fails. It returns an Expected, which holds the answer or the Failure that explains why there is none.
//
// Only the readers of single files, in format/ and proofs/, throw FileError. TableStore and ProofStore catch it, so a
// missing or damaged file never makes a probe throw. TableStore::describe puts a Failure into words.
#pragma once

#include <cassert>
#include <optional>
#include <stdexcept>
#include <variant>

#include "probe/format/fault.h"
#include "probe/format/table_id.h"

namespace antibase::probe {

struct [[nodiscard]] Failure {
  Fault fault = Fault::kNone;
  FileId file{};  // set only if the fault concerns one file

  explicit operator bool() const { return fault != Fault::kNone; }
};

// A value or a Failure. Reading the value of one that has failed throws std::bad_variant_access.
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

// A Failure as an exception. No probe throws it: a caller that cannot go on without the answer asks for it with
// TableStore::require.
class MissingAnswer : public std::runtime_error {
 public:
  MissingAnswer(const Failure& failure, const std::string& description)
      : std::runtime_error(description), failure_(failure) {}

  const Failure& failure() const { return failure_; }

 private:
  Failure failure_;
};

}  // namespace antibase::probe
