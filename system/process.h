// This process: its environment, its identity and its limits.
#pragma once

#include <cstdint>
#include <ctime>
#include <filesystem>
#include <functional>
#include <string>

namespace antibase::system {

// The value as UTF-8, or an empty string if the variable is not set.
std::string environment_variable(const std::string& name);

// The folder in which the user's programs keep their data, or an empty path if there is none.
std::filesystem::path user_data_folder();

// The path of the running program, or an empty path if the system does not say.
std::filesystem::path own_program();

// Now, in the user's time zone.
std::tm local_time();

std::string host_name();
std::uint32_t process_id();

// Whether a process with this id exists on this machine.
bool process_exists(std::uint32_t id);

// After this call, a write beyond the process's limit on file size fails, and does not end the process.
void survive_file_size_limit();

// When Ctrl-C or a request to end arrives, `clean_up` is called on another thread before the process ends. It also
// makes a write to a closed pipe fail without ending the process. Call it once, before any thread starts.
void on_termination_signal(std::function<void()> clean_up);

// Raises the limit on open files as far as the process may. A build has about ten open for each thread.
void allow_most_open_files();

}  // namespace antibase::system
