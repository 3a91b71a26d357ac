#include "agent_test/checks.hpp"

namespace ocfkit::tools {

std::optional<Abandoned> run_checks(Subject& subject, const TestScope& scope, TestReport& report) {
    try {
        const auto metadata = check_metadata(subject, report);
        if (scope.metadata_only)
            return std::nullopt;
        if (metadata)
            check_behaviour(subject, *metadata, scope.rounds, report);
        else
            report.add("later-checks", Verdict::skip, "they build on a check that failed");
        return std::nullopt;
    } catch (const Abandoned& abandoned) {
        return abandoned;
    } catch (const runtime::Refusal& refusal) {
        return Abandoned(refusal.status == Status::invalid ? Abandoned::Cause::invalid
                                                           : Abandoned::Cause::not_launched,
                         refusal.what(), to_int(refusal.code));
    } catch (const std::exception& error) { // the resource must be stopped all the same
        return Abandoned(Abandoned::Cause::internal, error.what());
    }
}

} // namespace ocfkit::tools
