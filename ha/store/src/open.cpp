#include <ocfkit/ha/store.hpp>

#include <ocfkit/base/system.hpp>

#include <unistd.h>

namespace ocfkit::ha {
namespace {

std::string absolute_path_in(const char* variable) {
    const auto value = environment_variable(variable).value_or("");
    return value.starts_with('/') ? value : "";
}

} // namespace

std::string default_state_dir() {
    if (::geteuid() == 0)
        return "/var/lib/ocf-ha";
    if (const auto state = absolute_path_in("XDG_STATE_HOME"); !state.empty())
        return state + "/ocf-ha";
    if (const auto home = absolute_path_in("HOME"); !home.empty())
        return home + "/.local/state/ocf-ha";
    throw StoreError("neither HOME nor XDG_STATE_HOME is set, so name a folder with --state-dir");
}

std::unique_ptr<Store> open_store(const StoreSettings& settings, bool may_create) {
    if (settings.etcd)
        return open_etcd(*settings.etcd);
    return open_sqlite(settings.state_dir.empty() ? default_state_dir() : settings.state_dir, may_create);
}

} // namespace ocfkit::ha
