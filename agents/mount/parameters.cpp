#include "parameters.hpp"

#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <libmount/libmount.h>

namespace ocfkit::mount {
namespace {

// metadata.xml tells the validator the same lists.
constexpr std::string_view network_types = "nfs nfs4 aznfs efs cifs smb3 smbfs glusterfs ceph cvfs lustre";
constexpr std::string_view memory_types = "tmpfs ramfs overlay overlayfs";
constexpr std::string_view journalled_types = "ext3 ext4 ext4dev xfs jfs reiserfs reiser4";

constexpr std::string_view true_words = "yes true 1 YES TRUE True ja on ON";
constexpr std::string_view false_words = "no false 0 off";

std::int64_t number(const char* name) {
    return parse_integer(environment_variable(name).value_or("")).value_or(0);
}

void demand(bool fine, const std::string& reason) {
    if (!fine)
        throw Failure(OcfCode::err_configured, reason);
}

bool clones_safely(const Parameters& parameters) {
    if (parameters.is_bind() || is_cluster_aware(parameters.fstype) ||
        is_one_of(parameters.fstype, memory_types))
        return true;
    // Even a read-only mount replays a journal.
    if (parameters.fstype.empty() || is_one_of(parameters.fstype, journalled_types))
        return parameters.force_clones;
    return parameters.option("ro").has_value();
}

} // namespace

std::optional<std::string> Parameters::option(const char* name) const {
    char* value = nullptr;
    std::size_t size = 0;
    if (::mnt_optstr_get_option(options.c_str(), name, &value, &size) != 0)
        return std::nullopt;
    return value != nullptr ? std::string(value, size) : "";
}

bool Parameters::is_network() const {
    return is_one_of(fstype, network_types);
}

bool Parameters::has_no_disk() const {
    return is_network() || fstype == "zfs" || fstype == "rozofs" || is_one_of(fstype, memory_types) ||
           (fstype != "fuseblk" && fstype.starts_with("fuse")) ||
           ::mnt_fstype_is_pseudofs(fstype.c_str()) != 0 || ::mnt_fstype_is_netfs(fstype.c_str()) != 0;
}

bool Parameters::may_signal() const {
    return force_unmount == "safe" || is_one_of(force_unmount, true_words);
}

bool is_cluster_aware(std::string_view fstype) {
    return is_one_of(fstype, "gfs2 ocfs2") || is_one_of(fstype, network_types);
}

Parameters read_parameters() {
    using std::chrono::milliseconds;
    constexpr std::int64_t a_year = 365LL * 24 * 3600 * 1000;
    const auto given = std::min(number("OCF_RESKEY_CRM_meta_timeout"), a_year);
    const milliseconds timeout(given > 0 ? given : 20'000);
    const auto now = Clock::now();
    const auto fstype = environment_variable("OCF_RESKEY_fstype").value_or("");
    return {
        .device = environment_variable("OCF_RESKEY_device").value_or(""),
        .directory = environment_variable("OCF_RESKEY_directory").value_or(""),
        .fstype = fstype == "auto" ? "" : fstype,
        .options = environment_variable("OCF_RESKEY_options").value_or(""),
        .run_fsck = environment_variable("OCF_RESKEY_run_fsck").value_or("auto"),
        .force_unmount = environment_variable("OCF_RESKEY_force_unmount").value_or("true"),
        .state_folder = environment_variable("HA_RSCTMP").value_or("/run/resource-agents") + "/ocfkit-mount",
        .force_clones = is_one_of(environment_variable("OCF_RESKEY_force_clones").value_or(""), true_words),
        .cloned = number("OCF_RESKEY_CRM_meta_clone_max") > 0,
        .deep_check = number("OCF_CHECK_LEVEL") >= 10,
        .kill_at = now + timeout / 2,
        .give_up_at = now + timeout - std::min(timeout / 8, milliseconds(2000))};
}

void check_identity(const Parameters& parameters) {
    demand(parameters.directory.starts_with('/'), "directory must be an absolute path");
    demand(!parameters.device.empty(), "device must be set");
    demand(!parameters.is_bind() || parameters.device.starts_with('/'),
           "device must be an absolute path for a bind mount");
}

void check_for_start(const Parameters& parameters) {
    check_identity(parameters);
    demand(parameters.fstype != "none" || parameters.is_bind(), "fstype none needs the option bind or rbind");
    for (const char* name : {"remount", "move", "bg"})
        demand(!parameters.option(name), std::string("the option ") + name +
                                             " is not allowed: start must make a new mount, and at once");
    demand(is_one_of(parameters.run_fsck, "auto force no"), "run_fsck must be auto, force or no");
    demand(parameters.may_signal() || is_one_of(lower(parameters.force_unmount), false_words),
           "force_unmount must be true, safe or false");
    demand(!parameters.cloned || clones_safely(parameters),
           "the file system is not cluster-aware, and must not run in a clone");
}

} // namespace ocfkit::mount
