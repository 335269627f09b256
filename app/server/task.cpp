#include "app/server/task.h"

#include "app/wording/advice.h"

namespace antibase::app {

bool Task::may_go_on() {
  const std::scoped_lock lock(mutex_);
  const system::SteadyClock::time_point now = system::SteadyClock::now();
  if (end_ || now > deadline_ || now - watched_at_ > limits_.longest_unwatched) stop_ = true;
  return !stop_;
}

void Task::run(const Settings& settings, const std::function<bool(Task&)>& work) try {
  {
    const std::scoped_lock lock(mutex_);
    deadline_ = system::deadline_in(limits_.longest);
  }
  end(may_go_on() && work(*this) ? "done" : "stopped", "");
} catch (const std::exception& error) {
  end("failed", with_advice(settings, error));
}

void Task::publish(Json findings) {
  const std::scoped_lock lock(mutex_);
  findings_ = std::move(findings);
}

void Task::end(const std::string& phase, const std::string& error) {
  const std::scoped_lock lock(mutex_);
  end_ = system::SteadyClock::now();
  phase_ = phase;
  error_ = error;
}

Json Task::state() {
  const std::scoped_lock lock(mutex_);
  watched_at_ = system::SteadyClock::now();
  Json json{{"id", id_},
            {"phase", phase_},
            {"seconds", std::chrono::duration<double>(end_.value_or(watched_at_) - start_).count()},
            {"error", error_}};
  json.update(findings_);
  return json;
}

std::shared_ptr<Task> TaskThread::start(TaskLimits limits, Json first_findings, std::function<bool(Task&)> work) {
  auto task = std::make_shared<Task>(limits);
  task->publish(std::move(first_findings));
  const std::scoped_lock lock(mutex_);
  if (latest_) latest_->stop();
  latest_ = task;
  worker_.post([this, task, work = std::move(work)] { task->run(settings_, work); });
  return task;
}

void TaskThread::stop(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  if (latest_ && (id.empty() || id == latest_->id())) latest_->stop();
}

Json TaskThread::state() {
  const std::scoped_lock lock(mutex_);
  return latest_ ? latest_->state() : Json{{"phase", "none"}};
}

}  // namespace antibase::app
