#include "table.hpp"

#include "outcome.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <libmount/libmount.h>
#include <memory>
#include <unistd.h>

namespace ocfkit::mount {
namespace {

constexpr int no_parent = -1;
constexpr int most_links = 40;

std::string text_of(const char* text) {
    return text != nullptr ? text : "";
}

int group_in(const std::string& fields, std::string_view tag) {
    for (const auto field : split(fields))
        if (field.starts_with(tag))
            return static_cast<int>(parse_integer(field.substr(tag.size())).value_or(0));
    return 0;
}

Mount read_mount(libmnt_fs* entry, std::size_t order) {
    const auto fields = text_of(::mnt_fs_get_optional_fields(entry));
    return {.id = ::mnt_fs_get_id(entry),
            .parent = ::mnt_fs_get_parent_id(entry),
            .order = order,
            .root = {::mnt_fs_get_devno(entry), text_of(::mnt_fs_get_root(entry))},
            .target = text_of(::mnt_fs_get_target(entry)),
            .fstype = text_of(::mnt_fs_get_fstype(entry)),
            .source = text_of(::mnt_fs_get_source(entry)),
            .filesystem_options = text_of(::mnt_fs_get_fs_options(entry)),
            .peer_group = group_in(fields, "shared:"),
            .master_group = group_in(fields, "master:")};
}

/// Empty unless the path is a symbolic link.
std::string link_at(const std::string& path) {
    std::array<char, PATH_MAX> text{};
    const auto size = ::readlink(path.c_str(), text.data(), text.size());
    if (const int error = errno; size < 0 && error != EINVAL && error != ENOENT && error != ENOTDIR)
        fail_with(error, "cannot look up " + path);
    return {text.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

} // namespace

bool is_within(std::string_view path, std::string_view folder) {
    return path.starts_with(folder) &&
           (folder == "/" || path.size() == folder.size() || path[folder.size()] == '/');
}

Place Mount::place_of(std::string_view path) const {
    const std::string rest(path.substr(target == "/" && path != "/" ? 0 : target.size()));
    return {root.filesystem, root.path == "/" && !rest.empty() ? rest : root.path + rest};
}

Table::Table() {
    const std::unique_ptr<libmnt_table, void (*)(libmnt_table*)> table(
        ::mnt_new_table_from_file("/proc/self/mountinfo"), ::mnt_unref_table);
    const std::unique_ptr<libmnt_iter, void (*)(libmnt_iter*)> cursor(::mnt_new_iter(MNT_ITER_FORWARD),
                                                                      ::mnt_free_iter);
    if (!table || !cursor)
        throw Failure(OcfCode::err_generic, "cannot read /proc/self/mountinfo");
    for (libmnt_fs* entry = nullptr; ::mnt_table_next_fs(table.get(), cursor.get(), &entry) == 0;)
        if (by_id_.emplace(::mnt_fs_get_id(entry), mounts_.size()).second)
            mounts_.push_back(read_mount(entry, mounts_.size()));
    for (const auto& mount : mounts_)
        children_[parent_of(mount) != nullptr ? mount.parent : no_parent].push_back(mount.order);
}

const Mount* Table::parent_of(const Mount& mount) const {
    const auto found = by_id_.find(mount.parent);
    return found != by_id_.end() && mount.parent != mount.id ? &mounts_[found->second] : nullptr;
}

const std::vector<std::size_t>& Table::children_of(int id) const {
    static const std::vector<std::size_t> none;
    const auto found = children_.find(id);
    return found != children_.end() ? found->second : none;
}

const Mount* Table::holding(std::string_view path, const Mount* ignored) const {
    for (const Mount* current = nullptr;;) {
        const Mount* first_met = nullptr;
        for (const auto at : children_of(current != nullptr ? current->id : no_parent)) {
            const auto& child = mounts_[at];
            const bool over_our_root = current != nullptr && child.target == "/"; // look-ups begin under it
            if (&child != ignored && !over_our_root && is_within(path, child.target) &&
                (first_met == nullptr || child.target.size() <= first_met->target.size()))
                first_met = &child;
        }
        if (first_met == nullptr)
            return current;
        current = first_met;
    }
}

std::vector<const Mount*> Table::beneath(const Mount& mount) const {
    std::vector<const Mount*> found{&mount};
    for (std::size_t next = 0; next < found.size() && next < mounts_.size(); ++next)
        for (const auto at : children_of(found[next]->id))
            found.push_back(&mounts_[at]);
    found.erase(found.begin());
    return found;
}

bool Table::share_mount_point(const Mount& one, const Mount& other) const {
    const auto* under_one = parent_of(one);
    const auto* under_other = parent_of(other);
    return under_one != nullptr && under_other != nullptr &&
           under_one->root.filesystem == under_other->root.filesystem &&
           is_within(one.target, under_one->target) && is_within(other.target, under_other->target) &&
           under_one->place_of(one.target) == under_other->place_of(other.target);
}

bool Table::takes_along(const Mount& mount, const Mount& other) const {
    if (&mount == &other || !share_mount_point(mount, other))
        return false;
    const int sender = parent_of(mount)->peer_group;
    const auto* receiver = parent_of(other);
    for (auto steps = mounts_.size(); sender != 0 && steps > 0; --steps) {
        if (receiver->peer_group == sender || receiver->master_group == sender)
            return true;
        const auto master = std::ranges::find(mounts_, receiver->master_group, &Mount::peer_group);
        if (receiver->master_group == 0 || master == mounts_.end())
            break;
        receiver = &*master;
    }
    return false;
}

std::string Table::resolve(const std::string& path) const {
    std::vector<std::string> pending;
    const auto push = [&](std::string_view text) {
        const auto names = split(text, "/");
        pending.insert(pending.end(), names.rbegin(), names.rend());
    };
    push(path);
    std::string resolved;
    for (int links = 0; !pending.empty();) {
        const auto name = std::move(pending.back());
        pending.pop_back();
        if (name == "..")
            resolved.resize(resolved.empty() ? 0 : resolved.rfind('/'));
        if (name == "." || name == "..")
            continue;
        const auto step = std::string(resolved).append("/").append(name);
        const bool leads_to_mount =
            std::ranges::any_of(mounts_, [&](const Mount& mount) { return is_within(mount.target, step); });
        const auto link = leads_to_mount ? "" : link_at(step);
        if (link.empty())
            resolved = step;
        else if (++links > most_links)
            fail_with(ELOOP, "cannot look up " + path);
        if (link.starts_with('/'))
            resolved.clear();
        push(link);
    }
    return resolved.empty() ? "/" : resolved;
}

} // namespace ocfkit::mount
