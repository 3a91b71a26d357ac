#include "cluster/roster.hpp"

#include "host/network.hpp"

#include <ocfkit/base/source.hpp>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

namespace ocfkit::ha::members {
namespace {

constexpr int roster_format = 1;
constexpr std::size_t longest_member_name = 100;

const Member* member_with(const Roster& roster, std::string Member::* field, std::string_view value) {
    const auto found = std::ranges::find(roster.members, value, field);
    return found == roster.members.end() ? nullptr : &*found;
}

} // namespace

const Member* Roster::named(std::string_view name) const {
    return member_with(*this, &Member::name, name);
}

const Member* Roster::at(std::string_view address) const {
    return member_with(*this, &Member::address, address);
}

bool Roster::has(const Member& member) const {
    return std::ranges::count(members, member) > 0;
}

bool is_name(std::string_view text) {
    return !text.empty() && text.size() <= longest_member_name && text[0] != '-' &&
           std::ranges::all_of(text, [](unsigned char letter) {
               return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
           });
}

std::string encode(const Roster& roster) {
    using nlohmann::json;
    json whole{{"format", roster_format},
               {"era", roster.era},
               {"members", json::array()},
               {"tokens", json::array()}};
    for (const auto& member : roster.members)
        whole["members"].push_back({{"name", member.name},
                                    {"address", member.address},
                                    {"witness", member.is_witness},
                                    {"host", member.host}});
    for (const auto& token : roster.tokens)
        whole["tokens"].push_back({{"digest", token.digest}, {"end", token.end}, {"host", token.host}});
    return whole.dump();
}

Roster decode_roster(std::string_view text, const std::string& origin) {
    try {
        const auto whole = nlohmann::json::parse(text);
        if (whole.at("format").get<int>() != roster_format)
            throw InputError(origin, 0, "a later release has written it, so upgrade ocfkit");
        Roster roster{whole.at("era").get<std::int64_t>()};
        for (const auto& each : whole.at("members")) {
            const auto& member = roster.members.emplace_back(
                Member{each.at("name").get<std::string>(), each.at("address").get<std::string>(),
                       each.at("witness").get<bool>(), each.at("host").get<std::string>()});
            if (!is_name(member.name) || !is_address(member.address))
                throw InputError(origin, 0, "it is damaged");
        }
        for (const auto& each : whole.at("tokens"))
            roster.tokens.push_back({each.at("digest").get<std::string>(), each.at("end").get<std::int64_t>(),
                                     each.at("host").get<std::string>()});
        return roster;
    } catch (const nlohmann::json::exception&) {
        throw InputError(origin, 0, "it is damaged");
    }
}

} // namespace ocfkit::ha::members
