// An agent for the systemd unit that OCF_RESOURCE_TYPE names.
#include "actions.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/profiles/unit_name.hpp>

#include <unistd.h>

namespace ocfkit::systemd {
namespace {

/// A little before the time-out, so that there is time to say what the unit is doing.
Clock::time_point action_deadline() {
    const std::chrono::milliseconds timeout(
        parse_integer(environment_variable("OCF_RESKEY_CRM_meta_timeout").value_or("")).value_or(100'000));
    return Clock::now() + timeout - std::min(timeout / 5, std::chrono::milliseconds(1000));
}

OcfCode perform(std::string_view action) {
    const auto name = schema::AgentName::parse_with_units(
        "systemd:" + environment_variable("OCF_RESOURCE_TYPE").value_or(""));
    if (!name)
        throw Failure(OcfCode::err_args, "usage: ocf-run systemd:UNIT ACTION");
    if (action == "meta-data")
        return write_all(STDOUT_FILENO, profiles::unit_metadata(name->type())) ? OcfCode::success
                                                                               : OcfCode::err_generic;
    Manager manager(name->type(), action_deadline());
    if (action == "monitor" || action == "status")
        return monitor(manager);
    if (action == "start")
        start(manager);
    else if (action == "stop")
        stop(manager);
    else if (action == "validate-all")
        validate(manager);
    else
        throw Failure(OcfCode::err_unimplemented, "no such action: " + std::string(action));
    return OcfCode::success;
}

} // namespace
} // namespace ocfkit::systemd

int main(int argc, char** argv) {
    using namespace ocfkit::systemd;
    try {
        return to_int(perform(argc == 2 ? argv[1] : ""));
    } catch (const Failure& failure) {
        explain(failure.what());
        return to_int(failure.code);
    } catch (const std::exception& error) {
        explain(error.what());
        return to_int(OcfCode::err_generic);
    }
}
