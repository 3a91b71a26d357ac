#pragma once

// Makes and changes a cluster that has a private etcd. See docs/reference/ha-members.md.
//
// Each command can be repeated after an interruption at any point. All throw Refused, StoreError if the
// cluster does not answer or comply in time, and InputError for a file that cannot be used.

#include <ocfkit/ha/store.hpp>

#include <functional>

namespace ocfkit::ha::members {

/// What the daemon's unit reads after /etc/default/ocf-ha. Only a member has it.
inline constexpr const char* daemon_settings_file = "/var/lib/ocf-ha-member/daemon.env";

/// Repeating the command will not help until something is changed.
class Refused : public std::runtime_error {
public:
    explicit Refused(std::string why, std::string remedy = {})
        : std::runtime_error(Problem{std::move(why), std::move(remedy)}.text()) {}
};

/// Is given each line that a command has to say.
using Say = std::function<void(std::string_view)>;

/// This host's daemon, as its owner has set it up.
struct OwnDaemon {
    std::string state_dir; ///< empty for the default
    std::vector<std::string> profile_folders;
    std::string file;
    std::string node;     ///< empty unless a flag gives it
    std::string watchdog; ///< the same
    bool has_etcd = false;
    bool stops_on_exit = false;
};

/// What is empty is found out.
struct Choices {
    std::string address;
    std::string node;
    std::string watchdog; ///< or "none"
    bool is_witness = false;
    bool replaces = false; ///< a dead member of the same name
};

struct MemberStatus {
    std::string name;
    std::string address;
    bool is_witness = false;
    std::string seat; ///< in etcd: "leader", "voter", "learner" or "none"
    bool answers = false;
};

struct Overview {
    std::vector<MemberStatus> members;
    std::vector<std::string> survives; ///< in sentences
    std::vector<Problem> warnings;
};

void init(const OwnDaemon& daemon, const Choices& choices, const Say& say);
void join(const OwnDaemon& daemon, const std::string& member, std::string_view token, const Choices& choices,
          const Say& say);
/// With force, this host forgets a cluster that does not answer.
void leave(const OwnDaemon& daemon, bool is_forced, const Say& say);
/// Takes out a member that is dead. With this host's name it is `leave`.
void expel(const OwnDaemon& daemon, const std::string& name, const Say& say);
void recover_alone(const OwnDaemon& daemon, const std::vector<std::string>& confirmed_down, const Say& say);

/// Commands for further hosts, each with a token of its own.
std::vector<std::string> invite(std::size_t count, Milliseconds lifetime);

bool is_member();
Overview overview(const OwnDaemon& daemon);
/// For `status`. None unless the store is this host's private etcd, and answers. It throws nothing.
std::vector<Problem> warnings_for(const StoreSettings& store);

/// Becomes this host's etcd. It returns if there is to be none.
void run_etcd(const Say& say);
/// Admits new hosts, renews the certificate, and keeps this host's seat in etcd as it should be.
[[noreturn]] void run_keeper(const Say& say);

} // namespace ocfkit::ha::members
