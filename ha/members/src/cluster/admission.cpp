#include "cluster/admission.hpp"

#include "cluster/etcd.hpp"
#include "host/network.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/client_events.hpp>
#include <ocfkit/ha/state_file.hpp>

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <microhttpd.h>

namespace ocfkit::ha::members {
namespace {

constexpr std::string_view authority_path = "/authority";
constexpr std::string_view era_path = "/1/era";
constexpr std::string_view admission_path = "/1/admission";
constexpr std::array tcp_ports{Port::etcd_clients, Port::etcd_peers, Port::keeper};
constexpr Milliseconds time_for_admission{60'000};
constexpr Milliseconds time_for_greeting{2000};
constexpr std::int64_t time_to_recall_token = 7 * 86'400'000LL;

IssuedToken& usable_token(Roster& roster, const std::string& secret, const std::string& host) {
    const auto token = std::ranges::find(roster.tokens, fingerprint(secret), &IssuedToken::digest);
    const std::string remedy = "run 'ocf-ha token' on a member, which prints a new one";
    if (token == roster.tokens.end())
        throw Refused("the cluster does not know this token", remedy);
    if (!token->host.empty() && token->host != host)
        throw Refused("this token has been used", remedy);
    if (token->end < wall_time())
        throw Refused("this token has expired", remedy);
    return *token;
}

std::string admit(const std::string& secret, const std::string& claim, const std::string& address) {
    if (!is_hex_secret(secret) || !is_hex_secret(claim) || !is_address(address))
        throw Refused("the request is malformed");
    const auto host = fingerprint(claim);
    Etcd etcd(require_self());
    auto roster = etcd.survey().roster;
    usable_token(roster, secret, host);
    for (const auto port : tcp_ports)
        if (!is_open(address, port))
            throw Refused(fmt::format("the cluster cannot reach {}", host_and_port(address, port)),
                          "open the ports 2579 to 2582 between all members, or give another --address");
    roster = etcd.edit_roster([&](Roster& present) { usable_token(present, secret, host).host = host; });
    roster.tokens.clear();
    const auto authority = read_authority();
    return encode_fields("admission", {authority.key, encode(roster)});
}

Https::Answer answer_to(MHD_Connection* connection, std::string_view path, const Say& say) {
    const auto header = [&](const char* name) {
        const char* value = ::MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
        return std::string(value != nullptr ? value : "");
    };
    try {
        if (path == authority_path)
            return {MHD_HTTP_OK, read_authority().certificate};
        if (path == era_path)
            return {MHD_HTTP_OK, std::to_string(read_seat().value_or(OwnSeat()).era)};
        if (path != admission_path)
            return {MHD_HTTP_NOT_FOUND,
                    "that member runs another release of ocfkit, so install the same on all"};
        auto admission = admit(header("Authorization"), header("Ocf-Ha-Claim"), header("Ocf-Ha-Address"));
        say(header("Ocf-Ha-Address") + " has shown a valid token, and is given the authority");
        return {MHD_HTTP_OK, std::move(admission)};
    } catch (const Refused& refusal) {
        return {MHD_HTTP_FORBIDDEN, refusal.what()};
    } catch (const std::exception& error) {
        return {MHD_HTTP_SERVICE_UNAVAILABLE, error.what()};
    }
}

MHD_Result on_request(void* say, MHD_Connection* connection, const char* path, const char*, const char*,
                      const char*, std::size_t*, void**) {
    auto [status, body] = answer_to(connection, path, *static_cast<const Say*>(say));
    auto* response = ::MHD_create_response_from_buffer(body.size(), body.data(), MHD_RESPMEM_MUST_COPY);
    const auto result = ::MHD_queue_response(connection, static_cast<unsigned>(status), response);
    ::MHD_destroy_response(response);
    return result;
}

} // namespace

std::vector<std::string> invite(std::size_t count, Milliseconds lifetime) {
    const auto self = require_self();
    const auto authority = fingerprint(read_authority().certificate);
    std::vector<std::string> commands;
    std::vector<IssuedToken> issued;
    while (commands.size() < count) {
        const Token token{authority, new_secret()};
        commands.push_back(fmt::format("ocf-ha join {} {}", self.member.address, token.text()));
        issued.push_back({fingerprint(token.secret), wall_time() + lifetime.count()});
    }
    Etcd(self).edit_roster([&](Roster& roster) {
        if (!roster.has(self.member))
            throw Refused("this host is not in its cluster's roster");
        std::erase_if(roster.tokens, [&](const IssuedToken& token) {
            return token.end + time_to_recall_token < wall_time() || std::ranges::count(issued, token) > 0;
        });
        roster.tokens.insert(roster.tokens.end(), issued.begin(), issued.end());
    });
    return commands;
}

Admission seek_admission(const std::string& member, const Token& token, const std::string& own_address) {
    const auto server = url_of(member, Port::keeper);
    std::string authority;
    try {
        authority = Https(server, {}).post(authority_path, "", 5 * time_for_greeting).body;
    } catch (const StoreError& error) {
        throw StoreError(fmt::format("no member answers at {}", error.what()),
                         "see that ocf-ha-keeper.service runs there, and that no firewall is in the way");
    }
    if (fingerprint(authority) != token.authority)
        throw Refused(fmt::format("{} does not have the authority that the token names, so it is a member of "
                                  "another cluster, or poses as one. It was not shown the token",
                                  member));
    std::vector<Descriptor> listeners; // for the member to try
    listeners.reserve(tcp_ports.size());
    for (const auto port : tcp_ports)
        listeners.push_back(listen_at(own_address, port));
    const auto answer = Https(server, {authority})
                            .post(admission_path, "", time_for_admission,
                                  {"Authorization: " + token.secret, "Ocf-Ha-Claim: " + own_claim(),
                                   "Ocf-Ha-Address: " + own_address});
    if (answer.status == MHD_HTTP_SERVICE_UNAVAILABLE)
        throw StoreError(fmt::format("{} cannot admit anybody now: {}", member, answer.body));
    if (answer.status != MHD_HTTP_OK)
        throw Refused(answer.body);
    auto fields = decode_fields("admission", answer.body, server);
    fields.resize(2);
    return {{authority, fields[0]}, decode_roster(fields[1], server)};
}

std::optional<std::int64_t> era_at(const std::string& address) {
    try {
        Https keeper(url_of(address, Port::keeper), {read_authority().certificate});
        return parse_integer(keeper.post(era_path, "", time_for_greeting).body);
    } catch (const StoreError&) {
        return std::nullopt;
    }
}

bool keeper_answers(const std::string& address) {
    return era_at(address).has_value();
}

Doorway::Doorway(const std::string& address, Say say)
    : own_(own_credentials()), say_(std::move(say)),
      server_(::MHD_start_daemon(MHD_USE_TLS | MHD_USE_INTERNAL_POLLING_THREAD |
                                     MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL | MHD_USE_ITC,
                                 0, nullptr, nullptr, &on_request, &say_, MHD_OPTION_LISTEN_SOCKET,
                                 listen_at(address, Port::keeper).release(), MHD_OPTION_HTTPS_MEM_KEY,
                                 own_.key.c_str(), MHD_OPTION_HTTPS_MEM_CERT, own_.certificate.c_str(),
                                 MHD_OPTION_CONNECTION_LIMIT, 64U, MHD_OPTION_PER_IP_CONNECTION_LIMIT, 8U,
                                 MHD_OPTION_CONNECTION_TIMEOUT, 60U, MHD_OPTION_END),
              ::MHD_stop_daemon) {
    if (!server_)
        throw std::runtime_error("libmicrohttpd does not start with TLS");
}

} // namespace ocfkit::ha::members
