// A daemon that recovers services without fencing, and so DESTROYS SHARED DATA. The rig runs it to show that
// its observer catches an overlap. It is never installed.

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/daemon.hpp>
#include <ocfkit/ha/stored_format.hpp>

#include <cstdio>

namespace ocfkit::ha {
namespace {

/// The master ends a silent node's session, and then waits for proof that the node is down. This store shows
/// such a session as closed, which is a node's own word that it has stopped everything.
class LyingStore final : public Store {
public:
    explicit LyingStore(std::unique_ptr<Store> honest) : honest_(std::move(honest)) {}

    Snapshot read(const Snapshot& known, Milliseconds timeout) override {
        auto snapshot = honest_->read(known, timeout);
        const auto view = ViewDecoder().decode(snapshot);
        for (const auto& [node, stored] : view.sessions) {
            if (stored.value->state != Session::State::ended)
                continue;
            auto closed = std::make_shared<Session>(*stored.value);
            closed->state = Session::State::closed;
            const auto lie = encode({.writes = {{{Key::Kind::session, node}, std::move(closed)}}});
            for (const auto& [key, text] : lie.writes)
                snapshot.entries.at(key).value = std::make_shared<const std::string>(text.value());
        }
        return snapshot;
    }

    Receipt commit(const Change& change, Milliseconds timeout) override {
        return honest_->commit(change, timeout);
    }
    void wait(Revision seen, Milliseconds timeout) override { honest_->wait(seen, timeout); }
    void interrupt() override { honest_->interrupt(); }
    void compact(Revision revision) override { honest_->compact(revision); }

private:
    std::unique_ptr<Store> honest_;
};

} // namespace
} // namespace ocfkit::ha

int main(int argc, char** argv) {
    using namespace ocfkit::ha;
    if (argc != 5) {
        static_cast<void>(std::fputs("usage: ocf-ha-unfenced FILE NODE STATE_DIR ETCD_URL,...\n", stderr));
        return 2;
    }
    const auto urls = ocfkit::split(argv[4], ",");
    const EtcdSettings etcd{.endpoints = {urls.begin(), urls.end()}};
    return run_daemon({.file = argv[1], .store = {argv[3], etcd}, .node = argv[2]},
                      [](const StoreSettings& settings, bool may_create) {
                          return std::make_unique<LyingStore>(open_store(settings, may_create));
                      });
}
