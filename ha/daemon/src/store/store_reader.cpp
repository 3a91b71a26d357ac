#include "store/store_reader.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <thread>

namespace ocfkit::ha {
namespace {

constexpr Milliseconds longest_wait{10'000};
constexpr int most_time_for_reading = 4; ///< times that of a request

Revision configuration_revision(const Store::Snapshot& snapshot) {
    return revision_in(snapshot, stored_key({Key::Kind::configuration}));
}

} // namespace

StoreReader::StoreReader(Parts parts, Store::Snapshot snapshot, Configurations known,
                         std::shared_ptr<const Configuration> last_used)
    : parts_(std::move(parts)), snapshot_(std::move(snapshot)),
      latest_configuration_(configuration_revision(snapshot_)), view_(decoder_.decode(snapshot_)) {
    view_.configuration.value = std::move(last_used); // in case the stored one is of no use here
    validate(configuration_in(snapshot_).value(), std::move(known));
    start_thread("reader", [this] { follow(); });
}

void StoreReader::follow() {
    for (int failures = 0;;) {
        if (failures == 0)
            parts_.store.wait(snapshot_.revision, longest_wait);
        const auto request = request_time();
        try {
            // A large change may need more time than a heartbeat.
            read(request * std::min(failures + 1, most_time_for_reading));
            parts_.health.note_success(std::nullopt);
            failures = 0;
        } catch (const StoreError& error) {
            parts_.health.note_failure(std::nullopt, error.problem);
            failures = std::min(failures + 1, 10);
            std::this_thread::sleep_for(request * failures / 80);
        }
    }
}

void StoreReader::read(Milliseconds timeout) {
    auto snapshot = parts_.store.read(snapshot_, timeout);
    if (snapshot.revision < snapshot_.revision)
        throw StoreError("it has gone back to an earlier state; restart the daemon to use that");
    auto view = decoder_.decode(snapshot);
    snapshot_ = std::move(snapshot);
    if (parts_.on_read)
        parts_.on_read(snapshot_, view);
    notice_configuration();
    const std::lock_guard lock(mutex_);
    view.configuration = std::move(view_.configuration);
    view.configuration_fault = std::move(view_.configuration_fault);
    view_ = std::move(view);
    publish();
}

void StoreReader::notice_configuration() {
    const auto revision = configuration_revision(snapshot_);
    if (revision == latest_configuration_)
        return;
    auto stored = configuration_in(snapshot_);
    if (!stored)
        throw StoreError("its configuration has been deleted; restart the daemon to store it again");
    latest_configuration_ = revision;
    validation_thread_.post([this, latest = std::move(*stored)] {
        if (latest.revision == latest_configuration_)
            validate(latest, {});
    });
}

void StoreReader::validate(const StoredConfiguration& stored, Configurations known) {
    auto validation = revalidate(parts_.validator, stored.version, stored.text, known);
    known.clear();
    // A node of a cluster must also follow a configuration that drops it.
    if (validation.configuration && parts_.identity.is_alone)
        validation.fault = parts_.identity.mismatch(*validation.configuration->deployment.get()).value_or("");
    if (!validation.fault.empty())
        parts_.log.error(
            fmt::format("this node cannot use configuration {}: {}", stored.version, validation.fault));
    {
        const std::lock_guard lock(mutex_);
        if (validation.fault.empty())
            view_.configuration = {validation.configuration, stored.revision};
        view_.configuration_fault = validation.fault;
        publish();
    }
    ::malloc_trim(0); // validation needs far more memory than running does
}

// Under the lock, so that views arrive in order.
void StoreReader::publish() {
    parts_.inbox.post(Observed{std::make_shared<const View>(view_)});
}

Milliseconds StoreReader::request_time() {
    const std::lock_guard lock(mutex_);
    const auto& configuration = view_.configuration.value;
    return (configuration ? Timing{configuration->deployment.get()->fence_timeout} : Timing()).request();
}

} // namespace ocfkit::ha
