#include <ocfkit/ha/peer_records.hpp>

#include "format/record_text.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/source.hpp>

#include <sys/stat.h>
#include <unistd.h>

namespace ocfkit::ha {

/// The head of an account. The values of the entries follow it.
struct AccountHead {
    struct Entry {
        std::string key;
        Revision revision = 0;
        std::size_t size = 0;
    };

    PeerStanding standing;
    Problem fault;
    Report report;
    Revision revision = 0;
    std::vector<Entry> entries;
};

// These names never change. They are outside `format`, so that json.hpp finds them by their argument.

void fields(format::Of<PeerMessage::Promise>, auto field) {
    field("token", &PeerMessage::Promise::token);
    field("asked_at", &PeerMessage::Promise::asked_at);
}

void fields(format::Of<PeerMessage>, auto field) {
    field("node", &PeerMessage::node);
    field("token", &PeerMessage::token);
    field("epoch", &PeerMessage::epoch);
    field("asked_at", &PeerMessage::asked_at);
    field("promise", &PeerMessage::promise);
    field("is_vouched_for", &PeerMessage::is_vouched_for);
    field("silences", &PeerMessage::silences);
}

void fields(format::Of<PeerLetter>, auto field) {
    field("reader", &PeerLetter::reader);
    field("number", &PeerLetter::number);
    field("message", &PeerLetter::message);
}

void fields(format::Of<PeerStanding>, auto field) {
    field("store_lost_for", &PeerStanding::store_lost_for);
    field("is_member", &PeerStanding::is_member);
    field("runs_on_promises", &PeerStanding::runs_on_promises);
}

void fields(format::Of<PeerQuery>, auto field) {
    field("asker", &PeerQuery::asker);
    field("tag", &PeerQuery::tag);
    field("ticket", &PeerQuery::ticket);
    field("offset", &PeerQuery::offset);
}

void fields(format::Of<PeerReply>, auto field) {
    field("tag", &PeerReply::tag);
    field("time", &PeerReply::time);
    field("standing", &PeerReply::standing);
    field("total", &PeerReply::total);
    field("offset", &PeerReply::offset);
}

void fields(format::Of<AccountHead::Entry>, auto field) {
    field("key", &AccountHead::Entry::key);
    field("revision", &AccountHead::Entry::revision);
    field("size", &AccountHead::Entry::size);
}

void fields(format::Of<AccountHead>, auto field) {
    field("standing", &AccountHead::standing);
    field("fault", &AccountHead::fault);
    field("report", &AccountHead::report);
    field("revision", &AccountHead::revision);
    field("entries", &AccountHead::entries);
}

void fields(format::Of<PeerKey>, auto field) {
    field("cluster_id", &PeerKey::cluster_id);
    field("secret", &PeerKey::secret);
}

void fields(format::Of<PeerDirectory>, auto field) {
    field("node", &PeerDirectory::node);
    field("cluster", &PeerDirectory::cluster);
    field("endpoints", &PeerDirectory::endpoints);
    field("key", &PeerDirectory::key);
    field("addresses", &PeerDirectory::addresses);
}

namespace {

constexpr std::size_t largest_directory = 1U << 20U;

/// Takes the first line off the bytes.
std::string take_line(std::string_view& bytes) {
    const auto line = bytes.substr(0, bytes.find('\n'));
    bytes.remove_prefix(std::min(bytes.size(), line.size() + 1));
    return std::string(line);
}

template <class Value>
std::optional<Value> take_record(std::string_view& bytes) {
    try {
        return format::record_from_text<Value>("", take_line(bytes));
    } catch (const StoreError&) {
        return std::nullopt;
    }
}

template <class Value>
std::string content_of(std::string_view kind, const Value& value) {
    return fmt::format("{}\n{}\n", kind, format::record_to_text(value));
}

} // namespace

std::string encode(const PeerLetter& letter) {
    return content_of("letter", letter);
}

std::string encode(const PeerQuery& query) {
    return fmt::format("{:{}}", content_of("query", query), PeerQuery::size);
}

std::string encode(const PeerReply& reply) {
    return content_of("reply", reply) + reply.piece;
}

PeerContent decode_peer_content(std::string_view bytes) {
    const auto kind = take_line(bytes);
    if (auto letter = kind == "letter" ? take_record<PeerLetter>(bytes) : std::nullopt)
        return std::move(*letter);
    if (auto query = kind == "query" ? take_record<PeerQuery>(bytes) : std::nullopt)
        return std::move(*query);
    if (auto reply = kind == "reply" ? take_record<PeerReply>(bytes) : std::nullopt) {
        reply->piece = bytes;
        return std::move(*reply);
    }
    return {};
}

std::string encode(const PeerAccount& account) {
    AccountHead head{account.standing, account.fault, account.report, account.records.revision};
    std::string values;
    for (const auto& [key, entry] : account.records.entries)
        if (!key.starts_with(history_prefix) && key != peer_key_record) {
            head.entries.push_back({key, entry.revision, entry.value->size()});
            values += *entry.value;
        }
    const auto whole = format::record_to_text(head) + "\n" + values;
    return fmt::format("{}\n{}", whole.size(), deflated(whole));
}

std::optional<PeerAccount> decode_peer_account(std::string_view bytes) {
    const auto size = parse_integer(take_line(bytes)).value_or(0);
    const auto whole = inflated(bytes, static_cast<std::size_t>(size)).value_or("");
    bytes = whole;
    auto head = take_record<AccountHead>(bytes);
    if (!head)
        return std::nullopt;
    PeerAccount account{head->standing, std::move(head->fault), std::move(head->report), {head->revision}};
    for (const auto& entry : head->entries) {
        if (entry.size > bytes.size())
            return std::nullopt;
        account.records.entries[entry.key] = {
            std::make_shared<const std::string>(bytes.substr(0, entry.size)), entry.revision};
        bytes.remove_prefix(entry.size);
    }
    return account;
}

std::string peer_directory_path(const std::string& state_folder) {
    return state_folder + "/peers";
}

void write_peer_directory(const std::string& state_folder, const PeerDirectory& directory) {
    replace_file(peer_directory_path(state_folder), format::record_to_text(directory) + "\n", {.mode = 0600});
}

std::optional<PeerDirectory> read_peer_directory(const StoreSettings& settings) {
    try {
        const auto path =
            peer_directory_path(settings.state_dir.empty() ? default_state_dir() : settings.state_dir);
        struct stat status{};
        if (!settings.etcd || ::lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
            status.st_uid != ::geteuid())
            return std::nullopt;
        auto directory = format::record_from_text<PeerDirectory>(path, read_file(path, largest_directory));
        if (directory.cluster != settings.etcd->cluster ||
            std::ranges::find_first_of(directory.endpoints, settings.etcd->endpoints) ==
                directory.endpoints.end())
            return std::nullopt;
        return directory;
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

Problem unheard_peer(std::string_view node, std::string_view own_address, std::string_view peer) {
    return {fmt::format("{0} does not hear {1} on the peers' channel, so a loss of the store would stop the "
                        "services of both",
                        node, peer),
            fmt::format("see that {} is an address of {}, and that every firewall lets UDP from {} reach it",
                        own_address, node, peer)};
}

} // namespace ocfkit::ha
