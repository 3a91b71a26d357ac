#pragma once

// The JSON of etcd's gateway. It ignores fields that it does not know, so every name is spelt in one file.

#include <ocfkit/ha/store.hpp>

namespace ocfkit::ha::etcd {

/// One key if `end` is empty, or else all from `key` up to `end`.
struct Keys {
    std::string key;
    std::string end;
};

/// The prefix ends in a slash.
Keys beneath(const std::string& prefix);

struct Compare {
    enum class Kind : std::uint8_t { written_at, not_written_after, not_written_before, created_at };

    std::string key;
    Revision revision = 0;
    Kind kind = Kind::written_at;
};

struct Get {
    Keys keys;
    bool wants_values = true;
    Revision written_after = 0;
    Revision as_of = 0; ///< 0 is the present
};

struct Put {
    std::string key;
    std::string value;
};

struct Erase {
    Keys keys;
};

using Operation = std::variant<Get, Put, Erase>;

struct Txn {
    std::vector<Compare> compares;
    std::vector<Operation> then;
    std::vector<Operation> otherwise;
};

struct Pair {
    std::string key;
    std::string value;
    Revision created = 0;
    Revision written = 0;
};

struct TxnResult {
    bool succeeded = false;
    Revision revision = 0;
    std::vector<std::vector<Pair>> found; ///< for each operation of the branch taken
    bool was_sent_twice = false;          ///< so another copy may have been applied, or may still be
    std::string etcd_id;
};

struct Refusal {
    enum class Code : std::uint8_t { passing, compacted, needs_token, has_no_users, denied, full, lasting };

    Code code = Code::passing;
    std::string message;
};

struct WatchNews {
    bool is_open = false;
    Revision revision = 0;  ///< something may have been written up to this
    bool is_denied = false; ///< as it is when the token has expired
    std::string etcd_id;
};

std::string txn_request(const Txn& txn);
std::string token_request(const std::string& user, const std::string& password);
std::string compaction_request(Revision revision);
std::string watch_request(const Keys& keys, Revision after);

// Each gives nothing for an answer that is not the one expected.
std::optional<TxnResult> txn_result(const Txn& txn, const std::string& answer);
std::optional<std::string> token_in(const std::string& answer);
std::optional<Refusal> refusal_in(const std::string& answer);

/// The cluster's id in an answer's header, in hexadecimal, as etcdctl shows it. Empty if there is none.
std::string etcd_id_in(const std::string& answer);
WatchNews watch_news(std::string_view line);

} // namespace ocfkit::ha::etcd
