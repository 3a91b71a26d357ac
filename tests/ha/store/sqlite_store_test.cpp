// A real file that is damaged, replaced, shared between processes, or on a full disk.

#include "support.hpp"

#include <ocfkit/base/files.hpp>

#include <sys/stat.h>

namespace ocfkit::ha::test {
namespace {

struct Scene {
    Scene() { put(*store, "a", "the first value"); }

    [[nodiscard]] std::string content() const { return first_bytes(file, 1 << 20); }

    void overwrite(const std::string& bytes) const {
        REQUIRE(write_all(Descriptor(::open(file.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC)).get(), bytes));
    }

    void check_unusable(const std::string& words) const {
        CHECK_FAILS(store->read({}, ample), words);
        const Store::Receipt receipt = store->commit({.writes = {{"b", "1"}}}, ample);
        CHECK(receipt.outcome == CommitOutcome::unknown);
        CHECK_SAYS(receipt.error, words);
        CHECK_SAYS(receipt.error, file);
    }

    void check_is_anothers() const {
        check_unusable("belongs to user");
        CHECK_FAILS(open_sqlite(folder, true), "only the store's owner can give commands");
    }

    Folder top;
    std::string folder = top.path + "/lib/state";
    std::string file = folder + "/store.db";
    std::unique_ptr<Store> store = open_sqlite(folder, true);
};

mode_t mode_of(const std::string& path) {
    struct stat status{};
    REQUIRE(::stat(path.c_str(), &status) == 0);
    return status.st_mode & 0777;
}

TEST_CASE_FIXTURE(Scene, "a store is private, is made only on request, and outlives its handle") {
    CHECK(mode_of(folder) == 0700);
    CHECK(mode_of(file) == 0600);
    CHECK_FAILS(open_sqlite(top.path + "/other", false), "does not exist");
    CHECK_FALSE(is_folder(top.path + "/other"));
    CHECK_FAILS(open_sqlite(file, true), "Not a directory");
    store.reset();
    CHECK(holds(*open_sqlite(folder + "/", true), {{"a", "the first value"}}));
}

TEST_CASE_FIXTURE(Scene, "a folder or file that others may write is refused") {
    for (const std::string& path : {folder, file})
        for (const mode_t extra : {020U, 002U}) {
            const mode_t mode = mode_of(path);
            ::chmod(path.c_str(), mode | extra);
            check_unusable("other users may write");
            CHECK_FAILS(open_sqlite(folder, true), "only the store's owner can give commands");
            ::chmod(path.c_str(), mode);
        }
    run({"mv", file, top.path + "/elsewhere"});
    run({"ln", "-s", top.path + "/elsewhere", file});
    check_unusable("is not a regular file");
}

/// Runs one of the cases that are skipped otherwise, as root of fresh user and mount namespaces.
void run_in_namespace(const std::string& test_case) {
    const Words unshare{"unshare", "--map-root-user", "--mount"};
    if (can_run(unshare + Words{"true"})) {
        const std::string output =
            run(unshare + Words{real_path("/proc/self/exe"), "--no-skip", "--test-case=" + test_case});
        CHECK_SAYS(output, " 1 passed");
    }
}

TEST_CASE_FIXTURE(Scene, "root's files in a mount namespace" * doctest::skip()) {
    for (const auto& [path, roots] : {std::pair(folder, "/usr/bin"), std::pair(file, "/etc/passwd")}) {
        run({"mount", "--bind", "-o", "ro", roots, path});
        check_is_anothers();
        run({"umount", path});
    }
}

TEST_CASE_FIXTURE(Scene, "a folder or file of another user is refused") {
    // Only root can give a file away. Others mount one of root's in its place.
    if (::geteuid() != 0)
        return run_in_namespace("root's files in a mount namespace");
    for (const std::string& path : {folder, file}) {
        REQUIRE(::chown(path.c_str(), 1, ::getegid()) == 0);
        check_is_anothers();
        REQUIRE(::chown(path.c_str(), 0, ::getegid()) == 0);
    }
}

TEST_CASE_FIXTURE(Scene,
                  "a damaged file is reported and left as it is, and works again once it is restored") {
    const std::string sound = content();
    for (const std::string& damaged : {std::string(), noise(sound.size()), sound.substr(0, sound.size() / 2),
                                       sound.substr(0, 8192) + std::string(sound.size() - 8192, '\0')}) {
        overwrite(damaged);
        check_unusable("is damaged");
        CHECK_FAILS(open_sqlite(folder, true), "is damaged");
        CHECK((content() == damaged));
    }
    overwrite(replace_all(sound, "first", "worst"));
    CHECK_FAILS(store->read({}, ample), "the record 'a' is not as it was written");
    overwrite(sound);
    CHECK(holds(*store, {{"a", "the first value"}}));
}

TEST_CASE_FIXTURE(Scene, "a deleted or replaced file is never taken for the store") {
    const std::string older = content();
    const Revision seen = put(*store, "a", "2");
    overwrite(older);
    check_unusable("replaced by an older copy");
    ::unlink(file.c_str());
    check_unusable("has been deleted");
    CHECK(is_woken(*store, seen, [] {}));
    CHECK(sleeps(*store, seen));
    open_sqlite(folder, true);
    check_unusable("replaced by another");
}

TEST_CASE_FIXTURE(Scene, "a lost record and a later layout are reported") {
    if (!can_run({"sqlite3", "-version"}))
        return;
    run({"sqlite3", file, "DELETE FROM entries"});
    CHECK_FAILS(store->read({}, ample), "should hold 1 records, but holds 0");
    run({"sqlite3", file, "PRAGMA user_version = 2"});
    check_unusable("has layout 2");
}

TEST_CASE_FIXTURE(Scene, "a backup by sqlite3 is a store") {
    if (!can_run({"sqlite3", "-version"}))
        return;
    run({"sqlite3", file, ".backup " + top.path + "/store.db"});
    run({"chmod", "600", top.path + "/store.db"});
    CHECK(holds(*open_sqlite(top.path, false), {{"a", "the first value"}}));
}

TEST_CASE_FIXTURE(Scene, "another process wakes a waiter, and its death in a commit leaves all or nothing") {
    for (int round = 0; round < 5; ++round) {
        const Revision seen = store->read({}, ample).revision;
        const pid_t writer = ::fork();
        if (writer == 0) {
            ::prctl(PR_SET_PDEATHSIG, SIGKILL);
            for (unsigned seed = 0;; ++seed) {
                const std::string value = noise(100'000, seed);
                store->commit({.writes = {{"a", value}, {"b", value}}}, ample);
                std::this_thread::sleep_for(2ms);
            }
        }
        REQUIRE(writer > 0);
        CHECK(is_woken(*store, seen, [] {}));
        eventually([&] { return store->read({}, ample).revision > seen; });
        eventually([&] { return ::access((file + "-journal").c_str(), F_OK) == 0; });
        ::kill(writer, SIGKILL);
        ::waitpid(writer, nullptr, 0);
        const ByName<std::string> values = values_in(open_sqlite(folder, false)->read({}, ample));
        CHECK((values.at("a") == values.at("b")));
    }
}

TEST_CASE("a small disk in a mount namespace" * doctest::skip()) {
    const Folder disk;
    run({"mount", "-t", "tmpfs", "-o", "size=256k,mode=700", "tmpfs", disk.path});
    const auto store = open_sqlite(disk.path, true);
    put(*store, "a", "1");
    const std::string filler = disk.path + "/filler";
    CHECK_FALSE(attempt({"dd", "if=/dev/zero", "of=" + filler, "bs=4k", "count=100"}).succeeded);

    const Store::Receipt receipt = store->commit({.writes = {{"a", "2"}}}, ample);
    CHECK(receipt.outcome == CommitOutcome::unknown);
    CHECK_SAYS(receipt.error, "its disk is full");
    CHECK(holds(*open_sqlite(disk.path, true), {{"a", "1"}}));
    CHECK_FAILS(open_sqlite(disk.path + "/new", true), "its disk is full");

    ::unlink(filler.c_str());
    CHECK_SAYS(store->commit({.writes = {{"a", noise(300'000)}}}, ample).error, "its disk is full");
    put(*store, "b", "3");
    CHECK(holds(*store, {{"a", "1"}, {"b", "3"}}));
    CHECK(holds(*open_sqlite(disk.path + "/new", true), {}));
    run({"umount", disk.path});
}

TEST_CASE("a full disk can be read, refuses writes, and takes them again when there is room") {
    run_in_namespace("a small disk in a mount namespace");
}

} // namespace
} // namespace ocfkit::ha::test
