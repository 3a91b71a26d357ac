#pragma once

// What a member keeps on its own disk. All functions throw InputError.

#include "cluster/roster.hpp"
#include "host/certificates.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/ha/store.hpp>

namespace ocfkit::ha::members {

/// This host's part in the cluster.
struct Self {
    /// In all but `member` and `left`, a command is under way or was interrupted.
    enum class Stage : std::uint8_t { founding, joining, member, recovering, leaving, left };

    Member member;
    std::string watchdog; ///< empty for none
    Stage stage = Stage::founding;
    std::int64_t era = 0; ///< the latest that it has heard of

    /// Records it, before the step that must not be forgotten.
    void enter(Stage next);
};

/// Which member of etcd the data on this host belongs to.
struct OwnSeat {
    std::int64_t era = 0;
    std::string id;    ///< empty while it is the first member of a new etcd, and has not answered yet
    std::string peers; ///< as --initial-cluster takes them
};

std::string in_folder(std::string_view name);
bool exists(const std::string& path);
/// With all that lies beneath it.
void remove_path(const std::string& path);
/// With mode 0600, unless it holds this text already. Returns whether it has changed.
bool write_private(const std::string& path, std::string_view text);
void make_private_folder(const std::string& path);

/// Makes the folder. One command or keeper at a time changes it. Without waiting, the result may be empty.
Descriptor lock_folder(bool waits);

std::optional<Self> read_self();
/// Throws Refused if this host is no member.
Self require_self();

/// A secret that tells this host from any other, also from an earlier one of its name and address.
std::string own_claim();

Credentials read_authority();
void write_authority(const Credentials& authority);
Credentials own_credentials();
/// Issues this host's certificate if it is due. Returns whether it was.
bool renew_certificate(const std::string& address);

/// The members as of the last contact.
Roster known_roster();
/// Also gives the daemon their endpoints.
void remember_roster(Roster roster, const std::string& own_address);
StoreSettings private_store();

/// The folder holds etcd's data in `data`.
std::optional<OwnSeat> read_seat(const std::string& folder = in_folder("etcd"));
void write_seat(const OwnSeat& seat, const std::string& folder = in_folder("etcd"));
/// Stops this host's etcd, and keeps its data as etcd.old, in place of any earlier.
void set_data_aside();

} // namespace ocfkit::ha::members
