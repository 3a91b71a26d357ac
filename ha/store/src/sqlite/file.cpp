#include "file.hpp"

#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace ocfkit::ha::sqlite {
namespace {

constexpr std::int64_t application_id = 0x6f636668; // "ocfh"
constexpr std::int64_t layout_version = 1;
constexpr std::string_view owner_only = "only the store's owner can give commands";

bool is_there_and_private(const std::string& path, mode_t type, const std::string& store) {
    struct stat status{};
    if ((type == S_IFDIR ? ::stat(path.c_str(), &status) : ::lstat(path.c_str(), &status)) != 0) {
        if (errno == ENOENT)
            return false;
        fail(store, errno == EACCES ? fmt::format("is closed to this user: {}", owner_only)
                                    : "cannot be reached: " + error_text(errno));
    }
    const std::string subject = type == S_IFDIR ? "its folder" : "it";
    if ((status.st_mode & S_IFMT) != type)
        fail(store, type == S_IFDIR ? "cannot be reached: " + error_text(ENOTDIR) : "is not a regular file");
    if (status.st_uid != ::geteuid())
        fail(store,
             fmt::format("is refused: {} belongs to user {}, and {}", subject, status.st_uid, owner_only));
    if ((status.st_mode & (S_IWGRP | S_IWOTH)) != 0)
        fail(store, fmt::format("is refused: other users may write to {}, and {}; run chmod go-rwx {}",
                                subject, owner_only, printable(path)));
    return true;
}

void must(bool worked, const std::string& store) {
    if (!worked)
        fail(store, "cannot be made: " + error_text(errno));
}

void make_folder(const std::string& folder, mode_t mode, const std::string& store) {
    if (::access(folder.c_str(), F_OK) == 0)
        return;
    const std::size_t slash = folder.find_last_of('/', folder.find_last_not_of('/'));
    const std::string parent = slash == std::string::npos ? "." : folder.substr(0, slash + 1);
    if (parent != folder)
        make_folder(parent, 0755, store);
    must(::mkdir(folder.c_str(), mode) == 0 || errno == EEXIST, store);
    if (const Descriptor above(::open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)); above)
        ::fsync(above.get());
}

void write_empty_store(const std::string& path, const Deadline& deadline) {
    Connection(path, deadline)
        .run(fmt::format(
            "PRAGMA journal_mode = OFF; BEGIN;"
            "PRAGMA application_id = {}; PRAGMA user_version = {};"
            "CREATE TABLE store (id TEXT NOT NULL, revision INTEGER NOT NULL, entries INTEGER NOT NULL);"
            "CREATE TABLE entries (key TEXT PRIMARY KEY NOT NULL, revision INTEGER NOT NULL,"
            " checksum INTEGER NOT NULL, value BLOB NOT NULL);"
            "INSERT INTO store VALUES ('{}', 1, 0); COMMIT",
            application_id, layout_version, random_id()));
}

std::int64_t pragma(Connection& connection, const char* text) {
    Statement statement(connection, text);
    return statement.step() ? statement.number(0) : 0;
}

} // namespace

std::string file_in(const std::string& folder) {
    return folder + (folder.ends_with('/') ? "store.db" : "/store.db");
}

bool has_private_file(const std::string& folder) {
    const std::string path = file_in(folder);
    return is_there_and_private(folder, S_IFDIR, path) && is_there_and_private(path, S_IFREG, path);
}

void create_if_absent(const std::string& folder, const Deadline& deadline) {
    if (has_private_file(folder))
        return;
    const std::string path = file_in(folder);
    make_folder(folder, 0700, path);
    const Descriptor lock(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!lock)
        fail(path, "cannot be made: " + error_text(errno));
    while (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
        if (has_private_file(folder))
            return;
        must(!deadline.has_passed(), path);
        std::this_thread::sleep_for(Milliseconds(5));
    }
    if (has_private_file(folder))
        return;
    // The journal of a deleted store would be played into the new one.
    const std::string draft = path + ".new";
    for (const std::string& leftover : {draft, path + "-journal"})
        must(::unlink(leftover.c_str()) == 0 || errno == ENOENT, path);
    must(::mknod(draft.c_str(), S_IFREG | 0600, 0) == 0, path);
    write_empty_store(draft, deadline);
    must(std::rename(draft.c_str(), path.c_str()) == 0 && ::fsync(lock.get()) == 0, path);
}

void check_layout(Connection& connection, const std::string& path) {
    if (pragma(connection, "PRAGMA application_id") != application_id)
        fail(path, "is damaged: the file is empty, or is another program's");
    if (const std::int64_t version = pragma(connection, "PRAGMA user_version"); version != layout_version)
        fail(path, fmt::format("has layout {}, and this ocf-ha reads only layout {}: upgrade it", version,
                               layout_version));
}

} // namespace ocfkit::ha::sqlite
