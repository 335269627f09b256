#include "system/child_process.h"

#include <algorithm>

#include "system/path_text.h"
#include "system/windows/calls.h"

namespace antibase::system {
namespace {

constexpr DWORD kPipeBytes = 1 << 16;

// The reading end, and the writing one.
std::pair<File, File> new_pipe() {
  HANDLE reading = nullptr;
  HANDLE writing = nullptr;
  check_call(CreatePipe(&reading, &writing, nullptr, kPipeBytes));
  return {owned(reading), owned(writing)};
}

// Quoted as the C runtime will read it: backslashes are doubled only before a quote.
std::wstring command_line(const std::vector<std::string>& command) {
  std::string line;
  for (const std::string& word : command) {
    line += '"';
    std::size_t backslashes = 0;
    for (const char letter : word) {
      if (letter == '"') line.append(backslashes + 1, '\\');
      backslashes = letter == '\\' ? backslashes + 1 : 0;
      line += letter;
    }
    line.append(backslashes, '\\').append("\" ");
  }
  return path_from_utf8(line).native();
}

bool is_running(HANDLE job) {
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts{};
  QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &counts, sizeof counts, nullptr);
  return counts.ActiveProcesses > 0;
}

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& command, const std::filesystem::path& folder,
                           const std::atomic<bool>* cancel) try
    : cancel_(cancel) {
  File its_input;
  File its_output;
  std::tie(its_input, input_) = new_pipe();
  std::tie(output_, its_output) = new_pipe();
  DWORD mode = PIPE_NOWAIT;
  check_call(SetNamedPipeHandleState(native(input_), &mode, nullptr, nullptr));
  for (const File* const end : {&its_input, &its_output}) {
    check_call(SetHandleInformation(native(*end), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT));
  }
  STARTUPINFOW start{};
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdInput = native(its_input);
  start.hStdOutput = native(its_output);
  PROCESS_INFORMATION started{};
  check_call(CreateProcessW(nullptr, command_line(command).data(), nullptr, nullptr, TRUE,
                            CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP, nullptr,
                            folder.empty() ? nullptr : folder.c_str(), &start, &started));
  id_ = reinterpret_cast<std::intptr_t>(CreateJobObjectW(nullptr, nullptr));
  AssignProcessToJobObject(native(id_), native(owned(started.hProcess)));
  ResumeThread(native(owned(started.hThread)));
} catch (const std::system_error& error) {
  throw ProcessEnded("it cannot be started: " + error.code().message());
}

ChildProcess::~ChildProcess() {
  input_ = File();
  const File job(id_);
  for (const Deadline deadline = deadline_in(kTimeToEnd); is_running(native(job)) && SteadyClock::now() < deadline;) {
    Sleep(2);
  }
  TerminateJobObject(native(job), 1);
}

// These pipes cannot be waited on, so both functions poll, and sleep if no bytes can pass.

std::size_t ChildProcess::send_some(std::string_view bytes, Milliseconds /*wait*/) const {
  // A write that does not fit whole passes nothing.
  const auto size = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), kPipeBytes / 16));
  DWORD sent = 0;
  if (WriteFile(native(input_), bytes.data(), size, &sent, nullptr) == FALSE) throw ProcessEnded("it has ended");
  if (sent == 0) Sleep(1);
  return sent;
}

std::size_t ChildProcess::receive_some(std::span<char> bytes, Milliseconds /*wait*/) const {
  DWORD ready = 0;
  if (PeekNamedPipe(native(output_), nullptr, 0, nullptr, &ready, nullptr) == FALSE) throw ProcessEnded("it has ended");
  if (ready > 0) return output_.read_some(bytes);
  Sleep(1);
  return 0;
}

}  // namespace antibase::system
