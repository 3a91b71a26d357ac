#include "store/pin.hpp"

#include <ocfkit/base/source.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

std::string checksum_of(const Pin& pin) {
    return digest(
        fmt::format("{} {} {} {} {}", pin.id, pin.generation, pin.etcd_id, pin.node, pin.heartbeat));
}

bool has_sessions(const Store::Snapshot& snapshot) {
    const auto prefix = stored_key({Key::Kind::session});
    return std::ranges::any_of(snapshot.entries,
                               [&](const auto& entry) { return entry.first.starts_with(prefix); });
}

} // namespace

// One wrong digit would take the whole cluster out of use, so this file has a checksum.
std::optional<Pin> read_pin(const StateFile& file, Log& log) {
    try {
        const auto fields = file.read(6);
        if (!fields)
            return std::nullopt;
        if (fields->empty())
            throw InputError(file.path, 0, "it is damaged");
        Pin pin{fields->at(0), static_cast<std::uint64_t>(parse_integer(fields->at(1)).value_or(0)),
                fields->at(2), fields->at(3), parse_integer(fields->at(4)).value_or(0)};
        if (checksum_of(pin) != fields->at(5))
            throw InputError(file.path, 0, "it is damaged");
        return pin;
    } catch (const InputError& error) {
        log.warning(
            fmt::format("{}, so this node cannot tell whether etcd was restored or replaced while its "
                        "daemon was down",
                        error.what()));
        return std::nullopt;
    }
}

void write_pin(const StateFile& file, const Pin& pin) {
    file.write({pin.id, std::to_string(pin.generation), pin.etcd_id, pin.node, std::to_string(pin.heartbeat),
                checksum_of(pin)});
}

Standing standing_of(const Store::Snapshot& snapshot, const std::optional<Pin>& pin) {
    const auto identity = identity_in(snapshot).value;
    if (!identity && has_sessions(snapshot))
        return pin ? Standing::restored : Standing::unnamed;
    if (!identity)
        return pin ? Standing::emptied : Standing::is_new;
    if (identity->state != ClusterIdentity::State::founded)
        return Standing::roll_call;
    if (pin && pin->id != identity->id)
        return Standing::foreign;
    if (identity->etcd_id != snapshot.etcd_id)
        return Standing::restored;
    if (!pin || identity->generation > pin->generation)
        return Standing::ours;
    const bool is_behind =
        identity->generation < pin->generation ||
        revision_in(snapshot, stored_key({Key::Kind::heartbeat, pin->node})) < pin->heartbeat;
    return is_behind ? Standing::restored : Standing::ours;
}

Store::Change begin_roll_call(const Store::Snapshot& snapshot, Standing cause) {
    using State = ClusterIdentity::State;
    const auto [earlier, revision] = identity_in(snapshot);
    auto identity = earlier ? *earlier : ClusterIdentity{.id = random_id()};
    identity.state = cause == Standing::restored  ? State::restored
                     : cause == Standing::emptied ? State::emptied
                                                  : State::is_new;
    return {{{identity_key, revision}}, {{identity_key, encode(identity)}}};
}

} // namespace ocfkit::ha
