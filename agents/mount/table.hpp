#pragma once

#include <string>
#include <string_view>
#include <sys/types.h>
#include <unordered_map>
#include <vector>

namespace ocfkit::mount {

/// Whether `path` is `folder` or lies beneath it. Both are in normal form.
bool is_within(std::string_view path, std::string_view folder);

/// A file or directory, however it is reached.
struct Place {
    dev_t filesystem = 0;
    std::string path; ///< from the file system's own root

    bool operator==(const Place&) const = default;
};

struct Mount {
    int id = 0;
    int parent = 0;
    std::size_t order = 0; ///< a later mount has a higher one
    Place root;
    std::string target;
    std::string fstype;
    std::string source;
    std::string filesystem_options;
    int peer_group = 0;   ///< 0 unless it is shared
    int master_group = 0; ///< 0 unless it is a slave

    /// What a path within `target` means in this mount.
    [[nodiscard]] Place place_of(std::string_view path) const;
};

/// This namespace's mounts at one moment. It answers without touching a file system, which may hang.
class Table {
public:
    /// Throws a Failure.
    Table();

    [[nodiscard]] const std::vector<Mount>& mounts() const { return mounts_; }
    [[nodiscard]] const Mount* parent_of(const Mount& mount) const;
    /// The mount that a path leads into, if `ignored` were not there.
    [[nodiscard]] const Mount* holding(std::string_view path, const Mount* ignored = nullptr) const;
    [[nodiscard]] bool is_visible(const Mount& mount) const { return holding(mount.target) == &mount; }
    /// All that is mounted on it, each mount after its parent.
    [[nodiscard]] std::vector<const Mount*> beneath(const Mount& mount) const;
    /// Whether both are mounted on the same directory, though perhaps through different mounts of it.
    [[nodiscard]] bool share_mount_point(const Mount& one, const Mount& other) const;
    /// Whether the kernel would propagate the unmounting of `mount` to `other`.
    [[nodiscard]] bool takes_along(const Mount& mount, const Mount& other) const;
    /// An absolute path in normal form, with links resolved as far as it exists. Throws a Failure.
    [[nodiscard]] std::string resolve(const std::string& path) const;

private:
    [[nodiscard]] const std::vector<std::size_t>& children_of(int id) const;

    std::vector<Mount> mounts_;
    std::unordered_map<int, std::size_t> by_id_;
    std::unordered_map<int, std::vector<std::size_t>> children_;
};

} // namespace ocfkit::mount
