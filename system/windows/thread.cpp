#include "system/thread.h"

#include "system/windows/calls.h"

namespace antibase::system {

struct Thread::Running {
  std::function<void()> work;
  HANDLE handle = nullptr;
};

Thread::Thread(std::function<void()> work) {
  auto running = std::make_unique<Running>(Running{std::move(work)});
  const auto run = [](void* started) -> DWORD {
    static_cast<Running*>(started)->work();
    return 0;
  };
  running->handle = CreateThread(nullptr, kStackBytes, run, running.get(), STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  if (running->handle == nullptr) check_call(FALSE);
  running_.reset(running.release());
}

void Thread::Join::operator()(Running* running) const {
  WaitForSingleObject(running->handle, INFINITE);
  CloseHandle(running->handle);
  delete running;
}

void lower_thread_priority() { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_IDLE); }

}  // namespace antibase::system
