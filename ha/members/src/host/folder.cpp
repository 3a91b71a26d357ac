#include "host/folder.hpp"

#include "host/network.hpp"
#include "host/units.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/members.hpp>
#include <ocfkit/ha/state_file.hpp>

#include <algorithm>
#include <array>
#include <fcntl.h>
#include <filesystem>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ocfkit::ha::members {
namespace {

constexpr std::size_t largest_own_file = 1U << 20U;
constexpr std::array<std::string_view, 6> stage_names{"founding",   "joining", "member",
                                                      "recovering", "leaving", "left"};

std::string own_file(std::string_view name) {
    return read_file(in_folder(name), largest_own_file);
}

StateFile self_file() {
    return {in_folder("self"), "member"};
}

/// Of a file with one row.
std::optional<Fields> row_in(const StateFile& file, std::size_t fields) {
    auto row = file.read(fields);
    if (row && (row->empty() || !parse_integer(row->front())))
        throw InputError(file.path, 0, "it is damaged");
    return row;
}

} // namespace

void Self::enter(Stage next) {
    stage = next;
    self_file().write({std::to_string(era), std::string(stage_names.at(static_cast<std::size_t>(stage))),
                       member.name, member.address, member.is_witness ? "witness" : "node", member.host,
                       watchdog});
}

std::optional<Self> read_self() {
    const auto row = row_in(self_file(), 7);
    if (!row)
        return std::nullopt;
    const auto& fields = *row;
    const auto* stage = std::ranges::find(stage_names, fields[1]);
    if (stage == stage_names.end() || !is_address(fields[3]))
        throw InputError(self_file().path, 0, "it is damaged");
    return Self{{fields[2], fields[3], fields[4] == "witness", fields[5]},
                fields[6],
                static_cast<Self::Stage>(stage - stage_names.begin()),
                parse_integer(fields[0]).value_or(0)};
}

Self require_self() {
    if (::geteuid() != 0)
        throw Refused("only root can do that");
    if (auto self = read_self())
        return std::move(*self);
    throw Refused("this host is no member of a cluster that 'ocf-ha init' has made");
}

bool is_member() {
    return exists(self_file().path);
}

std::string in_folder(std::string_view name) {
    return std::filesystem::path(daemon_settings_file).replace_filename(name).string();
}

bool exists(const std::string& path) {
    return ::access(path.c_str(), F_OK) == 0;
}

void remove_path(const std::string& path) {
    std::error_code error;
    if (std::filesystem::remove_all(path, error); error)
        throw InputError(path, 0, "cannot remove it: " + error.message());
}

bool write_private(const std::string& path, std::string_view text) {
    if (exists(path) && first_bytes(path, text.size() + 1) == text)
        return false;
    replace_file(path, text, {.mode = 0600});
    return true;
}

void make_private_folder(const std::string& path) {
    if (::mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST)
        throw InputError(path, 0, "cannot make it: " + error_text(errno));
}

// The folder itself is never removed, so all lock the same one.
Descriptor lock_folder(bool waits) {
    if (::geteuid() != 0)
        throw Refused("only root can do that");
    const auto path = in_folder("");
    make_private_folder(path);
    Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (folder && ::flock(folder.get(), LOCK_EX | (waits ? 0 : LOCK_NB)) == 0)
        return folder;
    if (errno != EWOULDBLOCK)
        throw InputError(path, 0, "cannot lock it: " + error_text(errno));
    return {};
}

std::string own_claim() {
    if (!exists(in_folder("claim")))
        write_private(in_folder("claim"), new_secret());
    return own_file("claim");
}

Credentials read_authority() {
    return {own_file("authority.crt"), own_file("authority.key")};
}

void write_authority(const Credentials& authority) {
    remove_path(in_folder("member.crt"));
    write_private(in_folder("authority.crt"), authority.certificate);
    write_private(in_folder("authority.key"), authority.key);
    write_private(in_folder("member.key"), new_key());
}

Credentials own_credentials() {
    return {first_bytes(in_folder("member.crt"), largest_own_file), own_file("member.key")};
}

// The key stays, so one rename renews all, and no reader finds a pair that does not match.
bool renew_certificate(const std::string& address) {
    const auto own = own_credentials();
    return needs_renewal(own) &&
           write_private(in_folder("member.crt"), issue_certificate(read_authority(), own.key, address));
}

Roster known_roster() {
    return decode_roster(own_file("roster"), in_folder("roster"));
}

void remember_roster(Roster roster, const std::string& own_address) {
    roster.tokens.clear();
    write_private(in_folder("roster"), encode(roster));
    auto endpoints = url_of(own_address, Port::etcd_clients) + "\n";
    for (const auto& member : roster.members)
        if (member.address != own_address)
            endpoints += url_of(member.address, Port::etcd_clients) + "\n";
    write_private(in_folder("endpoints"), endpoints);
}

StoreSettings private_store() {
    return {.etcd = EtcdSettings{.endpoints = {"file:" + in_folder("endpoints")},
                                 .ca_file = in_folder("authority.crt"),
                                 .certificate_file = in_folder("member.crt"),
                                 .key_file = in_folder("member.key")}};
}

std::optional<OwnSeat> read_seat(const std::string& folder) {
    const auto row = row_in({folder + "/seat", "seat"}, 3);
    if (!row)
        return std::nullopt;
    return OwnSeat{parse_integer(row->at(0)).value_or(0), row->at(1), row->at(2)};
}

void write_seat(const OwnSeat& seat, const std::string& folder) {
    make_private_folder(folder);
    StateFile{folder + "/seat", "seat"}.write({std::to_string(seat.era), seat.id, seat.peers});
}

void set_data_aside() {
    systemctl("stop", etcd_unit);
    if (!exists(in_folder("etcd")))
        return;
    remove_path(in_folder("etcd.old"));
    std::filesystem::rename(in_folder("etcd"), in_folder("etcd.old"));
}

} // namespace ocfkit::ha::members
