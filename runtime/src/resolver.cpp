#include "resolver.hpp"

#include "long_wait.hpp"

#include <ocfkit/base/descriptor.hpp>

#include <array>
#include <cerrno>
#include <climits>
#include <condition_variable>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/openat2.h>
#include <mutex>
#include <set>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <thread>
#include <unistd.h>

namespace ocfkit::runtime {
namespace {

using profiles::Item;
using profiles::ValueType;
using Names = std::vector<std::string>;
using Question = PathResolver::Question;

constexpr int most_links = 40;
constexpr std::chrono::seconds patience{2};

/// Like realpath, for a path that need not exist. `progress` hears each spelling on the way, so that what
/// is known before a step hangs is not lost.
std::string follow_links(std::string rest, bool keep_last,
                         const std::function<void(const std::string&)>& progress) {
    std::string walked;
    for (int links = 0; !rest.empty();) {
        const auto step = rest.substr(0, rest.find('/'));
        rest.erase(0, step.size() + 1);
        if (step.empty() || step == ".")
            continue;
        if (step == "..") {
            walked.resize(walked.empty() ? 0 : walked.rfind('/'));
            continue;
        }
        auto next = fmt::format("{}/{}", walked, step);
        std::array<char, PATH_MAX> target{};
        const bool stays =
            (keep_last && rest.find_first_not_of('/') == std::string::npos) || links == most_links;
        if (stays || ::readlink(next.c_str(), target.data(), target.size() - 1) <= 0) {
            walked = std::move(next);
            continue;
        }
        ++links;
        rest = fmt::format("{}/{}", target.data(), rest);
        if (rest.starts_with('/'))
            walked.clear();
        progress(fmt::format("{}/{}", walked, rest));
    }
    return walked.empty() ? "/" : walked;
}

Question question_about(const Item& item) {
    // A device may be written as LABEL=x, and a relative path starts where agents work: at the root.
    const bool is_tag = item.type == ValueType::device && !item.as_written().starts_with('/');
    return {item.type, is_tag ? item.text : item.as_written()};
}

/// Whether the kernel's cache shows that a path leads through no link. Asking that waits for no file system,
/// so the usual path needs no thread.
bool is_known_to_be_plain(const Question& question) {
    const auto& [type, path] = question;
    if (type == ValueType::device || !path.starts_with('/') || path.find("..") != std::string::npos)
        return false;
    const auto followed = type == ValueType::link ? path.substr(0, path.rfind('/') + 1) : path;
    const open_how how{.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_CACHED | RESOLVE_NO_SYMLINKS};
    const Descriptor found(
        static_cast<int>(::syscall(SYS_openat2, AT_FDCWD, followed.c_str(), &how, sizeof how)));
    return found || errno == ENOENT;
}

/// Shared with the thread that asks the kernel, which may never come back.
struct Lookup {
    std::mutex mutex;
    std::condition_variable answered;
    PathResolver::Answers names;
    std::set<Question> open;

    void answer(const Question& question) {
        const auto& [type, path] = question;
        const auto note = [&](const std::string& spelling) {
            const std::lock_guard lock(mutex);
            names[question] = {profiles::normalise(question.first, spelling).text};
        };
        const auto resolved = follow_links(path, type == ValueType::link, note);
        note(resolved);
        struct stat status{};
        const bool is_disk =
            type == ValueType::device && ::stat(resolved.c_str(), &status) == 0 && S_ISBLK(status.st_mode);
        const std::lock_guard lock(mutex);
        if (is_disk)
            names[question].push_back(fmt::format("{}:{}", major(status.st_rdev), minor(status.st_rdev)));
        open.erase(question);
        answered.notify_one();
    }
};

} // namespace

profiles::Resolver PathResolver::look_up(const profiles::Instance& instance, bool with_stack) {
    const auto resolve = [this](const Item& item) {
        const auto found = answers_.find(question_about(item));
        return found != answers_.end() ? found->second : Names();
    };
    const auto lookup = std::make_shared<Lookup>();
    const auto ask = [&](const std::vector<Item>& parts) {
        for (const auto& part : parts) {
            const auto question = question_about(part);
            if (!profiles::is_path(part.type) || !answers_.try_emplace(question).second)
                continue;
            if (is_known_to_be_plain(question))
                answers_[question] = {part.text};
            else
                lookup->open.insert(question);
        }
    };
    for (const auto& key : instance.keys)
        ask(key.parts);
    for (const auto& excluded : instance.excluded)
        ask(excluded.parts);
    if (with_stack) {
        for (const auto& provision : instance.provisions)
            ask({provision.value});
        for (const auto& need : instance.needs)
            ask({need.value});
    }
    if (lookup->open.empty())
        return resolve;

    expect_long_wait();
    std::thread asker([lookup, questions = lookup->open] {
        for (const auto& question : questions)
            lookup->answer(question);
    });
    std::unique_lock lock(lookup->mutex);
    const bool complete = lookup->answered.wait_for(lock, patience, [&] { return lookup->open.empty(); });
    for (const auto& [question, names] : lookup->names)
        answers_[question] = names;
    for (const auto& question : lookup->open)
        unanswered_.push_back(question.second);
    lock.unlock();
    complete ? asker.join() : asker.detach();
    return resolve;
}

} // namespace ocfkit::runtime
