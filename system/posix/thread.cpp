#include "system/thread.h"

#include <pthread.h>
#include <sys/resource.h>

#include <system_error>

namespace antibase::system {

struct Thread::Running {
  std::function<void()> work;
  pthread_t id{};
};

Thread::Thread(std::function<void()> work) {
  auto running = std::make_unique<Running>(Running{std::move(work)});
  const auto run = [](void* started) -> void* {
    static_cast<Running*>(started)->work();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const int error = pthread_create(&running->id, &attributes, run, running.get());
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category());
  running_.reset(running.release());
}

void Thread::Join::operator()(Running* running) const {
  pthread_join(running->id, nullptr);
  delete running;
}

void lower_thread_priority() {
#ifdef __linux__
  // Only on Linux does this apply to the calling thread. Elsewhere it would slow the whole process.
  setpriority(PRIO_PROCESS, 0, 19);
#elif defined(__APPLE__)
  pthread_set_qos_class_self_np(QOS_CLASS_BACKGROUND, 0);
#endif
}

}  // namespace antibase::system
