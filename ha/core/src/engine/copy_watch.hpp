#pragma once

// A node's side of the record of copies: it tests its own, answers the master's questions, and knows which of
// them it must not promote.

#include <ocfkit/ha/engine.hpp>

namespace ocfkit::ha {

class CopyWatch {
public:
    explicit CopyWatch(const EngineSettings& settings) : settings_(settings) {}

    void configure(const std::shared_ptr<const Deployment>& deployment);
    void finish(const CopyTested& done, Instant now, std::vector<Effect>& effects);
    /// Begins the tests that are due, and fills in the report's `copies`.
    void act(const View& view, const Lrm& lrm, Instant now, Report& head, std::vector<Effect>& effects);

    /// The services whose copy here is not the one to promote.
    [[nodiscard]] std::set<std::string> withheld(const View& view) const;
    /// The services whose copy here must not start yet, since the store does not know that it has stopped.
    [[nodiscard]] std::set<std::string> unannounced(const View& view) const;
    [[nodiscard]] Instant next_wake() const { return wake_; }

private:
    /// A test speaks only of the circumstances in which it began.
    struct Circumstances {
        std::uint64_t question = 0;
        bool is_promoted = false;

        bool operator==(const Circumstances&) const = default;
    };

    struct Watched {
        std::vector<std::shared_ptr<const DeployedResource>> tested;
        Milliseconds interval{0};
        CopyReport report;
        bool has_record = true;             ///< several primaries settle among themselves who is current
        bool has_run = true;                ///< it may have been reported running under the present mark
        std::optional<Circumstances> begun; ///< of the last test since the copy came up
        std::uint64_t test = 0;             ///< the id of the one that is under way, and still counts
        Instant tested_at{0};
    };

    static void forget_tests(Watched& watched);
    void keep_mark(const std::string& name, Watched& watched, const View& view, const Lrm& lrm);
    void test_if_due(const std::string& name, Watched& watched, Circumstances present, bool is_urgent,
                     Instant now, std::vector<Effect>& effects);

    const EngineSettings& settings_;
    ByName<Watched> watched_;
    std::map<std::uint64_t, std::string> under_way_; ///< the service of each test
    std::uint64_t last_id_ = 0;
    std::uint64_t last_mark_ = 0;
    Instant wake_ = never;
};

} // namespace ocfkit::ha
