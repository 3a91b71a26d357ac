#include "stack_guard/instance_registry.hpp"

#include "run_folder.hpp"

#include <ocfkit/base/files.hpp>

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ocfkit::runtime {
namespace {

constexpr const char* subfolder = "instances";
constexpr std::size_t largest_record = 1U << 30U;
constexpr std::time_t seconds_to_write = 600;

/// The index has a folder for each identity and each thing. The dot keeps it out of the list of records.
std::string list_for(std::string_view relation, const std::string& text) {
    return fmt::format(".{}-{}", relation, digest(text));
}

std::set<std::string> identity_lists(const Footprint& footprint) {
    std::set<std::string> lists;
    for (const auto& identity : footprint.identities)
        lists.insert(list_for("is", identity.text));
    return lists;
}

std::set<std::string> all_lists(const Footprint& footprint) {
    auto lists = identity_lists(footprint);
    for (const auto& dependency : footprint.dependencies)
        lists.insert(list_for("on", dependency.thing));
    return lists;
}

std::string entry(const std::string& list, const std::string& id) {
    return list + "/" + id;
}

} // namespace

InstanceRegistry::InstanceRegistry(const std::string& run_folder)
    : path_(run_folder + "/" + subfolder), folder_(open_private_folder(run_folder, subfolder)) {}

void InstanceRegistry::fail(std::string_view doing) const {
    throw Refusal(Status::not_launched, fmt::format("cannot {} in {}: {}", doing, path_, error_text(errno)));
}

void InstanceRegistry::add(InstanceRecord& record) const {
    record.id = unique_file_name();
    const Descriptor file(::openat(folder_.get(), record.id.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                   S_IRUSR | S_IWUSR));
    try {
        if (!file || !write_all(file.get(), format_record(record)))
            fail("write a record");
        index(record);
    } catch (const Refusal&) {
        remove(record);
        record.id.clear();
        throw;
    }
}

void InstanceRegistry::index(const InstanceRecord& record) const {
    const int folder = folder_.get();
    for (const auto& list : all_lists(record.footprint))
        // Another runner may remove the list between the two steps, if it is empty.
        while (::linkat(folder, record.id.c_str(), folder, entry(list, record.id).c_str(), 0) != 0 &&
               errno != EEXIST)
            if (errno != ENOENT || ::faccessat(folder, record.id.c_str(), F_OK, 0) != 0 ||
                (::mkdirat(folder, list.c_str(), S_IRWXU) != 0 && errno != EEXIST))
                fail("index a record");
}

void InstanceRegistry::remove(const InstanceRecord& record) const {
    for (const auto& list : all_lists(record.footprint)) {
        ::unlinkat(folder_.get(), entry(list, record.id).c_str(), 0);
        ::unlinkat(folder_.get(), list.c_str(), AT_REMOVEDIR);
    }
    ::unlinkat(folder_.get(), record.id.c_str(), 0);
}

std::optional<InstanceRecord> InstanceRegistry::read(const std::string& id) const {
    const Descriptor file(
        ::openat(folder_.get(), id.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    if (!file && errno == ENOENT)
        return std::nullopt;
    const auto text = file ? read_all(file.get(), largest_record) : std::nullopt;
    if (!text)
        fail("read the record " + id);
    auto record = parse_record(*text);
    if (record)
        record->id = id;
    else if (struct stat status{};
             ::fstat(file.get(), &status) == 0 && status.st_mtime + seconds_to_write < std::time(nullptr))
        ::unlinkat(folder_.get(), id.c_str(), 0);
    return record;
}

std::vector<InstanceRecord> InstanceRegistry::all() const {
    const auto ids = names_in(folder_.get());
    if (!ids)
        fail("list the records");
    std::vector<InstanceRecord> records;
    for (const auto& id : *ids)
        if (auto record = read(id))
            records.push_back(std::move(*record));
    return records;
}

std::vector<InstanceRecord> InstanceRegistry::listed_in(const std::set<std::string>& lists) const {
    std::vector<InstanceRecord> records;
    std::set<std::string> seen;
    for (const auto& list : lists) {
        const Descriptor opened(::openat(folder_.get(), list.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
        const auto ids = opened ? names_in(opened.get()) : std::nullopt;
        if (!ids && errno != ENOENT)
            fail("read the index");
        for (const auto& id : ids.value_or(std::vector<std::string>())) {
            if (seen.contains(id))
                continue;
            if (auto record = read(id)) {
                seen.insert(id);
                records.push_back(std::move(*record));
            } else if (opened) { // it was removed by hand, or lost with the power
                ::unlinkat(opened.get(), id.c_str(), 0);
            }
        }
    }
    return records;
}

std::vector<InstanceRecord> InstanceRegistry::with_same_identity(const Footprint& footprint) const {
    return listed_in(identity_lists(footprint));
}

std::vector<InstanceRecord> InstanceRegistry::on(const std::string& thing) const {
    return listed_in({list_for("on", thing)});
}

} // namespace ocfkit::runtime
