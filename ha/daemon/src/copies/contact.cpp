#include "copies/contact.hpp"

#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/state_file.hpp>

#include <filesystem>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

constexpr std::size_t fields_of_contact = 9;

StateFile contact_file(const std::string& state_folder) {
    return {state_folder + "/contact", "contact"};
}

/// A link is kept, so that a renewed certificate is found.
std::string from_any_folder(const std::string& path) {
    return path.empty() ? path : std::filesystem::absolute(path).string();
}

bool already_holds(const StateFile& file, const Fields& fields) {
    try {
        return file.read(fields_of_contact) == fields;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

void leave_contact(const std::string& state_folder, const Contact& contact, Log& log) {
    const auto& etcd = contact.etcd;
    const auto file = contact_file(state_folder);
    try {
        const Fields fields{contact.node,
                            std::to_string(contact.fence_timeout.count()),
                            join(etcd.endpoints, " "),
                            etcd.cluster,
                            from_any_folder(etcd.ca_file),
                            from_any_folder(etcd.certificate_file),
                            from_any_folder(etcd.key_file),
                            etcd.user,
                            etcd.password};
        if (!already_holds(file,
                           fields)) // a daemon that must soon feed the watchdog should not wait for a disk
            file.write(fields);
    } catch (const std::runtime_error& error) {
        log.warning(fmt::format("`ocf-ha fence-peer` may not find the store: {}", error.what()));
    }
}

Contact read_contact(const std::string& state_folder) {
    const auto file = contact_file(state_folder);
    const auto read = file.read(fields_of_contact);
    if (!read || read->empty())
        throw std::runtime_error(
            fmt::format("there is no {}, so no daemon on etcd has used this state folder", file.path));
    const auto& fields = *read;
    const auto fence_timeout = parse_integer(fields[1]);
    if (!fence_timeout)
        throw std::runtime_error(file.path + " is damaged; restart the daemon, which writes it anew");
    const auto endpoints = split(fields[2]);
    return {fields[0],
            Milliseconds(*fence_timeout),
            {.endpoints = {endpoints.begin(), endpoints.end()},
             .cluster = fields[3],
             .ca_file = fields[4],
             .certificate_file = fields[5],
             .key_file = fields[6],
             .user = fields[7],
             .password = fields[8]}};
}

} // namespace ocfkit::ha
