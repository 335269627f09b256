// This process, and its surroundings.
#pragma once

#include <cstdint>
#include <ctime>
#include <filesystem>
#include <functional>
#include <string>

namespace antibase {

// As UTF-8. One that is not set is empty.
std::string environment_variable(const std::string& name);

// Where the user's programs keep their data, or nothing if the user has no such place.
std::filesystem::path user_data_folder();

// The file of the program that is running, or nothing if the system does not say.
std::filesystem::path own_program();

// Now, in the user's time zone.
std::tm local_time();

std::string host_name();
std::uint32_t process_id();

// On this machine.
bool process_exists(std::uint32_t id);

// A file that outgrows the process's limit is then a failed write, and does not end the process.
void survive_file_size_limit();

// Has `clean_up` called on another thread before Ctrl-C or a request to end takes its course, and lets a write to a
// closed pipe merely fail. A program calls it once, before it starts any thread.
void before_ending_on_request(std::function<void()> clean_up);

// Raises the limit on open files as far as the process may. A build has about ten open for each thread.
void allow_most_open_files();

}  // namespace antibase
