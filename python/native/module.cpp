#include "python/native/module.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <thread>

#include "generator/solver/slab_memory.h"
#include "probe/c_api/boundary.h"
#include "probe/dependencies.h"
#include "probe/folder.h"
#include "system/atomic_file.h"
#include "system/default_folder.h"
#include "system/machine.h"

namespace antibase::python {
namespace {

// A message may hold a path, which need not be UTF-8.
nb::object decoded(std::string_view text) {
  return nb::module_::import_("os").attr("fsdecode")(nb::bytes(text.data(), text.size()));
}

nb::object own_error(const char* name) { return nb::module_::import_("antibase._errors").attr(name); }

void set_exception(nb::handle type, std::string_view message) { PyErr_SetObject(type.ptr(), decoded(message).ptr()); }

void translate(const std::exception_ptr& thrown, void* /*unused*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    set_error(ANTIBASE_BAD_ARGUMENT, error.what());
  } catch (const probe::FileError& error) {
    set_error(probe::status_of(error.fault()), error.what());
  } catch (const probe::MissingAnswer& error) {
    set_error(probe::status_of(error.failure().fault), error.what());
  } catch (const generator::OutOfMemory& error) {
    set_error(ANTIBASE_NO_MEMORY, error.what());
  } catch (const probe::OutOfReach& error) {
    set_exception(own_error("OutOfReachError"), error.what());
  } catch (const system::WriteError& error) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.cause().value(), decoded(error.what())).ptr());
  } catch (const std::system_error& error) {
    set_exception(PyExc_OSError, error.what());
  }
}

}  // namespace

WithoutGil::~WithoutGil() {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    // During shutdown, Python before 3.14 ends a daemon thread by unwinding its stack from this call. Unwinding out of
    // a destructor would abort the process, so the thread sleeps until the process exits.
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

void set_error(antibase_status status, std::string_view message) {
  switch (status) {
    case ANTIBASE_MISSING_TABLE:
    case ANTIBASE_TOO_MANY_MEN:
    case ANTIBASE_CASTLING_RIGHTS: set_exception(own_error("missing_table_error")(), message); break;
    case ANTIBASE_ILLEGAL_POSITION:
    case ANTIBASE_BAD_ARGUMENT: set_exception(PyExc_ValueError, message); break;
    case ANTIBASE_NO_MEMORY: set_exception(PyExc_MemoryError, message); break;
    default: set_exception(own_error("TableFileError"), message);
  }
}

}  // namespace antibase::python

// NOLINTNEXTLINE: nanobind's macro
NB_MODULE(_native, module) {
  using namespace antibase;
  using namespace antibase::python;
  nb::register_exception_translator(translate);
  // A program may still hold our objects when it exits, and nanobind would report those as leaks.
  nb::set_leak_warnings(false);
  module.attr("VERSION") = antibase_version();
  module.def("default_folder", system::default_table_folder);
  module.def("folders_named",
             [](const std::filesystem::path& text) { return probe::folders_named(system::path_text(text)); });
  module.def("default_threads", system::default_threads);
  module.def("usable_memory", [] { return system::usable_memory_bytes(); });
  nb::class_<LongCall>(module, "LongCall")
      .def(nb::init<>())
      .def("stop", &LongCall::stop)
      .def("state", &LongCall::state);
  bind_positions(module);
  bind_probing(module);
  bind_building(module);
  bind_proving(module);
  bind_sampling(module);
}
