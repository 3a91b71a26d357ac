// The commands of a cmdlist.

#include "world.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

namespace ocfkit::ha::replay {
namespace {

using Kind = Command::Kind;

class Execution {
public:
    Execution(World& world, const Order& order) : world_(world), order_(order), words_(split(order.text)) {}

    void run() {
        const auto verb =
            one_of("power network shutdown reboot restart-lrm crm cfs pve-manager-version delay "
                   "skip-round service");
        if (verb == "service")
            on_service(std::string(word()));
        else if (verb == "delay")
            world_.delay_ends = world_.now + count_from(word(), order_.span);
        else if (verb == "skip-round")
            skip_rounds(one_of("crm lrm"));
        else
            on_host(verb, host());
        if (has_more())
            fail(fmt::format("'{}' is one word too many", word()));
    }

private:
    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError(order_.span, printable(fmt::format("{}: {}", order_.text, cause)));
    }

    [[nodiscard]] bool has_more() const { return next_ < words_.size(); }

    std::string_view word() {
        if (!has_more())
            fail("a word is missing");
        return words_[next_++];
    }

    std::string_view word_or(std::string_view otherwise) { return has_more() ? word() : otherwise; }

    std::string_view one_of(std::string_view known) {
        const auto given = word();
        if (!is_one_of(given, known))
            fail(fmt::format("'{}' is not one of: {}", given, known));
        return given;
    }

    Host& host() {
        const auto name = word();
        const auto found = world_.hosts.find(name);
        if (found == world_.hosts.end())
            fail(fmt::format("there is no node {}", name));
        return found->second;
    }

    void queue(Kind kind, std::string service, std::string node) {
        world_.commands.push_back({kind, {}, std::move(service), std::move(node), Requested::stopped});
    }

    void skip_rounds(std::string_view daemon) {
        (daemon == "crm" ? world_.skipped_crm_rounds : world_.skipped_lrm_rounds) =
            count_from(word_or("1"), order_.span);
    }

    void on_host(std::string_view verb, Host& target) {
        if (verb == "power") {
            world_.set_power(target, one_of("on off") == "on");
        } else if (verb == "network") {
            target.hardware.has_network = one_of("on off") == "on";
        } else if (verb == "crm") {
            on_crm(target);
        } else if (verb == "cfs") {
            auto& works = one_of("rw update") == "rw" ? target.can_read : target.can_update;
            works = one_of("fail work") == "work";
        } else if (verb == "pve-manager-version") {
            // It only says when groups are rewritten as rules, which places nothing.
            one_of("set");
            word();
        } else {
            world_.ask_to_exit(target, verb == "restart-lrm" ? ExitRequested::Kind::restart
                                       : verb == "reboot"    ? ExitRequested::Kind::reboot
                                                             : ExitRequested::Kind::power_off);
        }
    }

    void on_crm(Host& target) {
        const auto action =
            one_of("start stop enable-node-maintenance disable-node-maintenance disarm-ha arm-ha");
        if (action == "start" || action == "stop") {
            world_.switch_crm(target, action == "start");
        } else if (action == "disarm-ha") {
            queue(one_of("freeze ignore") == "freeze" ? Kind::disarm_freeze : Kind::disarm_ignore, {}, {});
        } else if (action == "arm-ha") {
            queue(Kind::arm, {}, {});
        } else {
            queue(action.starts_with("enable") ? Kind::enter_maintenance : Kind::leave_maintenance, {},
                  target.name);
        }
    }

    void on_service(const std::string& id) {
        check_guest_id(id, order_.span);
        const auto action =
            one_of("started enabled stopped disabled ignored migrate relocate stop add delete "
                   "manual-migrate lock unlock set-static-stats set-dynamic-stats");
        if (action == "add")
            return add(id);
        if (action == "migrate" || action == "relocate")
            return queue(action == "migrate" ? Kind::migrate : Kind::relocate, id, host().name);
        if (action == "stop") {
            count_from(word_or("0"), order_.span);
            return queue(Kind::request, id, {});
        }
        auto* guest = world_.guest(id);
        if (guest == nullptr)
            fail(fmt::format("there is no service {}", id));
        edit(id, *guest, action);
    }

    void add(const std::string& id) {
        if (world_.guest(id) != nullptr)
            fail(fmt::format("{} is already configured", id));
        auto& owner = host();
        auto& guest = world_.scenario.guests[id] = world_.scenario.spares[id];
        guest.owner = owner.name;
        guest.requested = requested_from(word_or("started"), order_.span);
        if (has_more() && one_of("0 1") == "1")
            owner.running.insert(id);
        world_.histories[id];
    }

    void edit(const std::string& id, Guest& guest, std::string_view action) {
        if (action == "delete")
            guest.is_deleted = true;
        else if (action == "manual-migrate")
            move_by_hand(id, guest);
        else if (action == "lock")
            guest.lock = word_or("backup");
        else if (action == "unlock")
            unlock(guest);
        else if (action == "set-static-stats")
            set_figures(guest.size, "maxcpu maxmem");
        else if (action == "set-dynamic-stats")
            set_figures(guest.use, "cpu mem");
        else
            guest.requested = requested_from(action, order_.span);
    }

    void move_by_hand(const std::string& id, const Guest& guest) {
        const auto& disarm = world_.scenario.manager_status.disarm;
        if (guest.requested != Requested::ignored && (!disarm || disarm->freezes))
            fail("the service must be ignored, or HA disarmed with ignore");
        world_.move_by_hand(id, host());
    }

    void unlock(Guest& guest) {
        if (word_or(guest.lock) == guest.lock)
            guest.lock.clear();
    }

    void set_figures(Capacity& figures, std::string_view names) {
        do {
            if (one_of(names).ends_with("cpu"))
                figures.cpu = figure_from(word(), order_.span);
            else
                figures.memory = figure_from(word(), order_.span) * mebibyte;
        } while (has_more());
    }

    World& world_;
    const Order& order_;
    std::vector<std::string_view> words_;
    std::size_t next_ = 0;
};

} // namespace

void execute(World& world, const Order& order) {
    world.log("scenario", order.text);
    Execution(world, order).run();
}

} // namespace ocfkit::ha::replay
