// What the parts of the extension module share. python/antibase/_native.pyi lists all that it gives to Python.
#pragma once

#include <antibase.h>
#include <nanobind/nanobind.h>

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace antibase::python {

namespace nb = nanobind;

// Lets one thread watch and stop the work that another does without the GIL.
class LongCall {
 public:
  // The fraction done, if that is known, and a description of the current step.
  using State = std::pair<std::optional<double>, std::string>;

  void stop() { stop_ = true; }
  const std::atomic<bool>& stop_flag() const { return stop_; }

  void set_state(State state) {
    const std::scoped_lock lock(mutex_);
    state_ = std::move(state);
  }
  State state() const {
    const std::scoped_lock lock(mutex_);
    return state_;
  }

 private:
  std::atomic<bool> stop_ = false;
  mutable std::mutex mutex_;
  State state_;
};

// Releases the GIL for the lifetime of this object.
class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) {}
  ~WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

 private:
  PyThreadState* state_;
};

// Sets the Python exception that stands for a status of the C API.
void set_error(antibase_status status, std::string_view message);

[[noreturn]] inline void raise_error(antibase_status status, std::string_view message) {
  set_error(status, message);
  throw nb::python_error();
}

void bind_positions(nb::module_& module);
void bind_probing(nb::module_& module);
void bind_building(nb::module_& module);
void bind_proving(nb::module_& module);
void bind_sampling(nb::module_& module);

}  // namespace antibase::python
