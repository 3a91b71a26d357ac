// Each action in flight has a thread of its own, so a slow agent or a hung path delays no other.
#include <ocfkit/executor.hpp>

#include "perform.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>
#include <thread>

namespace ocfkit {

struct Action::State {
    Request request;
    Observer observer;
    std::stop_source cancel;
    std::stop_source kill;
    std::atomic<bool> taken{false};
    std::promise<Result> promise;
    std::shared_future<Result> result = promise.get_future().share();

    /// Fulfilled when this action and all earlier ones of its agent have joined the lock queue, or never
    /// will.
    std::promise<void> joined;
    std::shared_future<void> previous_joined;

    void finish(Result outcome) {
        if (observer.on_done)
            observer.on_done(outcome);
        observer = {}; // it may hold an Action, which would keep this state for ever
        promise.set_value(std::move(outcome));
    }
};

void Action::cancel() const {
    if (!state_->cancel.request_stop())
        state_->kill.request_stop();
    if (!state_->taken.exchange(true))
        state_->finish({.status = Status::cancelled,
                        .message = "cancelled before it began",
                        .name = state_->request.name});
}

bool Action::done() const {
    return state_->result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

Result Action::wait() const {
    return state_->result.get();
}

class Executor::Workers {
public:
    explicit Workers(Settings settings) : context_(std::move(settings)) {}
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers() = default;

    void add(const std::shared_ptr<Action::State>& action) {
        const std::lock_guard lock(mutex_);
        if (queue_.size() + busy_ >= threads_.size() &&
            threads_.size() < context_.host.settings().most_in_flight)
            threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
        action->previous_joined =
            std::exchange(last_joined_[action->request.agent], action->joined.get_future().share());
        queue_.push_back(action);
        changed_.notify_one();
    }

    void await_idle() {
        std::unique_lock lock(mutex_);
        idle_.wait(lock, [this] { return queue_.empty() && busy_ == 0; });
    }

private:
    void work(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (changed_.wait(lock, stop, [this] { return !queue_.empty(); })) {
            auto action = std::move(queue_.front());
            queue_.pop_front();
            ++busy_;
            lock.unlock();
            carry_out(*action);
            action.reset();
            lock.lock();
            if (--busy_ == 0 && queue_.empty()) {
                last_joined_.clear();
                idle_.notify_all();
            }
        }
    }

    void carry_out(Action::State& action) {
        const auto await_previous = [&] {
            if (action.previous_joined.valid())
                std::exchange(action.previous_joined, {}).wait();
        };
        bool announced = false;
        const auto announce = [&] {
            if (!std::exchange(announced, true))
                action.joined.set_value();
        };
        const auto step_aside = [&] {
            await_previous();
            announce();
        };
        if (action.request.action == "meta-data") // it never joins, and must not hold up those that do
            step_aside();
        if (!action.taken.exchange(true))
            action.finish(runtime::perform(
                context_, action.request, action.observer,
                {action.cancel.get_token(), action.kill.get_token(), await_previous, announce}));
        step_aside();
    }

    runtime::Context context_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::condition_variable idle_;
    std::deque<std::shared_ptr<Action::State>> queue_;
    std::map<std::string, std::shared_future<void>> last_joined_;
    std::size_t busy_ = 0;
    std::vector<std::jthread> threads_; ///< last, so that they end first
};

Executor::Executor(Settings settings) : workers_(std::make_unique<Workers>(std::move(settings))) {}

Executor::~Executor() {
    workers_->await_idle();
}

Action Executor::submit(Request request, Observer observer) {
    const auto state = std::make_shared<Action::State>();
    state->request = std::move(request);
    state->observer = std::move(observer);
    workers_->add(state);
    return Action(state);
}

Result Executor::run(Request request, Observer observer) {
    return submit(std::move(request), std::move(observer)).wait();
}

} // namespace ocfkit
