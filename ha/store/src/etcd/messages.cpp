#include "messages.hpp"

#include "bytes.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <charconv>

namespace ocfkit::ha::etcd {
namespace {

using Json = nlohmann::json;

// Requests hold only base64 and numbers, which need no escaping, so megabytes are not scanned for it.

std::string bytes_field(const char* name, std::string_view bytes) {
    return std::string("\"") + name + "\":\"" + to_base64(bytes) + '"';
}

std::string number_field(const char* name, Revision number) {
    return std::string(",\"") + name + "\":\"" + std::to_string(number) + '"';
}

std::string fields_of(const Keys& keys) {
    return bytes_field("key", keys.key) + (keys.end.empty() ? "" : "," + bytes_field("range_end", keys.end));
}

std::string text_of(const Compare& compare) {
    const std::string key = "{" + bytes_field("key", compare.key);
    if (compare.kind == Compare::Kind::created_at)
        return key + R"(,"target":"CREATE","result":"EQUAL")" +
               number_field("create_revision", compare.revision) + "}";
    if (compare.kind == Compare::Kind::not_written_after)
        return key + R"(,"target":"MOD","result":"LESS")" +
               number_field("mod_revision", compare.revision + 1) + "}";
    if (compare.kind == Compare::Kind::not_written_before)
        return key + R"(,"target":"MOD","result":"GREATER")" +
               number_field("mod_revision", compare.revision - 1) + "}";
    return key + R"(,"target":"MOD","result":"EQUAL")" + number_field("mod_revision", compare.revision) + "}";
}

std::string text_of(const Operation& operation) {
    if (const auto* put = std::get_if<Put>(&operation))
        return R"({"request_put":{)" + bytes_field("key", put->key) + "," + bytes_field("value", put->value) +
               "}}";
    if (const auto* erase = std::get_if<Erase>(&operation))
        return R"({"request_delete_range":{)" + fields_of(erase->keys) + "}}";
    const Get& get = std::get<Get>(operation);
    return R"({"request_range":{)" + fields_of(get.keys) + (get.wants_values ? "" : R"(,"keys_only":true)") +
           (get.written_after == 0 ? "" : number_field("min_mod_revision", get.written_after + 1)) +
           (get.as_of == 0 ? "" : number_field("revision", get.as_of)) + "}}";
}

template <class Item>
std::string list_of(const std::vector<Item>& items) {
    std::vector<std::string> texts;
    texts.reserve(items.size());
    for (const Item& item : items)
        texts.push_back(text_of(item));
    return "[" + join(texts, ",") + "]";
}

Json parsed(std::string_view text) {
    return Json::parse(text, nullptr, false);
}

/// Null if it is absent, as the gateway leaves out what is zero, false or empty.
const Json& member(const Json& object, const char* name) {
    static const Json absent;
    const auto found = object.find(name);
    return found == object.end() ? absent : *found;
}

std::string_view text_in(const Json& object, const char* name) {
    const Json& text = member(object, name);
    return text.is_string() ? std::string_view(text.get_ref<const std::string&>()) : std::string_view();
}

Revision revision_in(const Json& object, const char* name) {
    return parse_integer(text_in(object, name)).value_or(0);
}

std::string id_in_header(const Json& answer) {
    const std::string_view digits = text_in(member(answer, "header"), "cluster_id");
    std::uint64_t id = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), id);
    return id == 0 ? "" : fmt::format("{:x}", id);
}

std::optional<Pair> pair_in(const Json& json) {
    auto key = from_base64(text_in(json, "key"));
    auto value = from_base64(text_in(json, "value"));
    if (!key || key->empty() || !value || revision_in(json, "mod_revision") <= 0)
        return std::nullopt;
    return Pair{std::move(*key), std::move(*value), revision_in(json, "create_revision"),
                revision_in(json, "mod_revision")};
}

std::optional<std::vector<Pair>> pairs_in(const Json& response, const Operation& operation) {
    constexpr std::array names{"response_range", "response_put", "response_delete_range"};
    const Json& body = member(response, names.at(operation.index()));
    if (!body.is_object())
        return std::nullopt;
    std::vector<Pair> pairs;
    for (const Json& json : member(body, "kvs")) {
        auto pair = pair_in(json);
        if (!pair)
            return std::nullopt;
        pairs.push_back(std::move(*pair));
    }
    return pairs;
}

Refusal::Code meaning_of(std::int64_t grpc_code, std::string_view message) {
    const auto says = [&](std::string_view words) { return message.find(words) != std::string_view::npos; };
    if (says("has been compacted"))
        return Refusal::Code::compacted;
    if (says("invalid auth token") || says("user name is empty") || says("revision of auth store is old") ||
        says("revision in header is old"))
        return Refusal::Code::needs_token;
    if (says("authentication is not enabled"))
        return Refusal::Code::has_no_users;
    if (says("database space exceeded"))
        return Refusal::Code::full;
    if (says("permission denied"))
        return Refusal::Code::denied;
    // Cancelled, unknown, deadline exceeded, failed precondition (a learner, from etcd 3.6), internal and
    // unavailable: another member, or moment, may do.
    constexpr std::array<std::int64_t, 6> passing{1, 2, 4, 9, 13, 14};
    return std::ranges::count(passing, grpc_code) != 0 || says("too many requests") ? Refusal::Code::passing
                                                                                    : Refusal::Code::lasting;
}

} // namespace

Keys beneath(const std::string& prefix) {
    return {prefix, prefix.substr(0, prefix.size() - 1) + static_cast<char>('/' + 1)};
}

std::string txn_request(const Txn& txn) {
    return R"({"compare":)" + list_of(txn.compares) + R"(,"success":)" + list_of(txn.then) +
           R"(,"failure":)" + list_of(txn.otherwise) + "}";
}

std::string token_request(const std::string& user, const std::string& password) {
    return Json::object({{"name", user}, {"password", password}})
        .dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string compaction_request(Revision revision) {
    return R"({"physical":false)" + number_field("revision", revision) + "}";
}

std::string watch_request(const Keys& keys, Revision after) {
    return R"({"create_request":{)" + fields_of(keys) + number_field("start_revision", after + 1) + "}}";
}

std::optional<TxnResult> txn_result(const Txn& txn, const std::string& answer) {
    const Json json = parsed(answer);
    TxnResult result{member(json, "succeeded") == true, revision_in(member(json, "header"), "revision")};
    result.etcd_id = id_in_header(json);
    const std::vector<Operation>& operations = result.succeeded ? txn.then : txn.otherwise;
    const Json& responses = member(json, "responses");
    if (result.revision <= 0 || result.etcd_id.empty() || responses.size() != operations.size() ||
        (!result.succeeded && txn.compares.empty()))
        return std::nullopt;
    for (const Json& response : responses) {
        auto pairs = pairs_in(response, operations[result.found.size()]);
        if (!pairs)
            return std::nullopt;
        result.found.push_back(std::move(*pairs));
    }
    return result;
}

std::optional<std::string> token_in(const std::string& answer) {
    std::string token(text_in(parsed(answer), "token"));
    if (token.empty() || token.find_first_of(blanks) != std::string::npos)
        return std::nullopt;
    return token;
}

std::optional<Refusal> refusal_in(const std::string& answer) {
    const Json json = parsed(answer);
    const Json& code = member(json, "code");
    const std::string_view message =
        text_in(json, "message").empty() ? text_in(json, "error") : text_in(json, "message");
    if (!code.is_number_integer() || message.empty())
        return std::nullopt;
    return Refusal{meaning_of(code.get<std::int64_t>(), message), printable(message.substr(0, 200))};
}

std::string etcd_id_in(const std::string& answer) {
    return id_in_header(parsed(answer));
}

WatchNews watch_news(std::string_view line) {
    const Json json = parsed(line);
    const Json& result = member(json, "result");
    WatchNews news{result.is_object() && member(result, "canceled") != true,
                   revision_in(result, "compact_revision")};
    news.etcd_id = id_in_header(result);
    news.is_denied =
        text_in(result, "cancel_reason").find("etcdserver: ") != std::string_view::npos && news.revision == 0;
    for (const Json& event : member(result, "events"))
        news.revision = std::max(news.revision, revision_in(member(event, "kv"), "mod_revision"));
    return news;
}

} // namespace ocfkit::ha::etcd
