#include <ocfkit/ha/backup.hpp>

#include "record_text.hpp"

#include <ocfkit/base/source.hpp>

namespace ocfkit::ha {
namespace {

constexpr std::string_view backup_version = "1";

bool has_rising_versions(const Backup& backup) {
    std::uint64_t last = 0;
    for (const auto& kept : backup.configurations)
        if (std::exchange(last, kept.about.version) >= kept.about.version)
            return false;
    return last > 0;
}

} // namespace

std::string encode(const Backup& backup) {
    const auto body = format::record_to_text(backup) + "\n";
    return fmt::format("{}{} {}\n{}", backup_mark, backup_version, digest(body), body);
}

Backup decode_backup(const std::string& file, std::string_view bytes) {
    if (!bytes.starts_with(backup_mark))
        throw InputError(file, 1, "it is not a file that 'ocf-ha backup' has written");
    const auto end = std::min(bytes.find('\n'), bytes.size() - 1);
    const auto words = split(bytes.substr(0, end));
    if (words.size() > 1 && words[1] != backup_version)
        throw InputError(file, 1, "a later release has written it, in a format that this one does not read");
    const std::string body(bytes.substr(end + 1));
    if (words.size() != 3 || words[2] != digest(body))
        throw InputError(file, 0, "it is damaged or cut short: its checksum does not match");
    try {
        auto backup = format::record_from_text<Backup>("backup", body);
        if (!has_rising_versions(backup))
            throw InputError(file, 2, "it holds no configuration, or its versions are out of order");
        return backup;
    } catch (const StoreError& error) {
        throw InputError(file, 2, error.what());
    }
}

} // namespace ocfkit::ha
