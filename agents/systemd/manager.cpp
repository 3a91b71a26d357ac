#include "manager.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/files.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>

#include <cctype>
#include <system_error>
#include <systemd/sd-bus.h>
#include <thread>
#include <unistd.h>

namespace ocfkit::systemd {
namespace {

constexpr const char* destination = "org.freedesktop.systemd1";
constexpr const char* manager_path = "/org/freedesktop/systemd1";
constexpr const char* manager_interface = "org.freedesktop.systemd1.Manager";
constexpr const char* properties_interface = "org.freedesktop.DBus.Properties";
constexpr std::string_view no_such_unit = "org.freedesktop.systemd1.NoSuchUnit";
constexpr std::chrono::milliseconds pause_before_reconnecting{100};

int checked(int result) {
    if (result < 0)
        throw std::system_error(-result, std::generic_category());
    return result;
}

/// Never 0, which sd-bus takes for its default.
std::uint64_t microseconds_until(Clock::time_point deadline) {
    const auto left = std::chrono::duration_cast<std::chrono::microseconds>(deadline - Clock::now());
    return static_cast<std::uint64_t>(std::max<std::int64_t>(left.count(), 1));
}

struct BusError : sd_bus_error {
    BusError() : sd_bus_error{} {}
    BusError(const BusError&) = delete;
    BusError& operator=(const BusError&) = delete;
    ~BusError() { ::sd_bus_error_free(this); }

    [[nodiscard]] bool is_any_of(std::string_view names) const {
        return name != nullptr && is_one_of(name, names);
    }
    /// Whether systemd was not there to answer.
    [[nodiscard]] bool is_absence() const {
        return is_any_of(SD_BUS_ERROR_DISCONNECTED
                         " " SD_BUS_ERROR_NO_REPLY " " SD_BUS_ERROR_TIMEOUT " " SD_BUS_ERROR_SERVICE_UNKNOWN
                         " " SD_BUS_ERROR_NAME_HAS_NO_OWNER " System.Error.ENOTCONN");
    }
    [[nodiscard]] OcfCode code() const {
        if (is_any_of(SD_BUS_ERROR_ACCESS_DENIED " " SD_BUS_ERROR_INTERACTIVE_AUTHORIZATION_REQUIRED))
            return OcfCode::err_perm;
        return is_any_of(no_such_unit) ||
                       is_any_of(
                           "org.freedesktop.systemd1.UnitMasked org.freedesktop.systemd1.BadUnitSetting")
                   ? OcfCode::err_installed
                   : OcfCode::err_generic;
    }
};

std::string read_text(sd_bus_message* message) {
    const char* text = "";
    checked(::sd_bus_message_read(message, "v", "s", &text));
    return text;
}

} // namespace

Manager::Manager(std::string unit, Clock::time_point deadline)
    : unit_(std::move(unit)), deadline_(deadline), bus_(nullptr, ::sd_bus_close_unref) {
    char* path = nullptr; // systemd loads a unit when its path is used
    checked(::sd_bus_path_encode("/org/freedesktop/systemd1/unit", unit_.c_str(), &path));
    path_ = std::unique_ptr<char, decltype(&::free)>(path, ::free).get();
}

// Root talks to systemd directly, as systemctl does, since a shutdown may have stopped the system bus.
void Manager::connect() {
    const bool is_chosen = environment_variable("DBUS_SYSTEM_BUS_ADDRESS").has_value();
    if (!is_chosen && !is_folder("/run/systemd/system"))
        throw Failure(OcfCode::err_installed, "this host was not booted with systemd");
    const bool is_direct = !is_chosen && ::geteuid() == 0;
    sd_bus* bus = nullptr;
    checked(is_direct ? ::sd_bus_new(&bus) : ::sd_bus_open_system(&bus));
    bus_.reset(bus);
    if (is_direct) {
        checked(::sd_bus_set_address(bus, "unix:path=/run/systemd/private"));
        checked(::sd_bus_start(bus));
    }
    // A call's time-out does not cover the handshake.
    while (checked(::sd_bus_is_ready(bus)) == 0)
        if (checked(::sd_bus_process(bus, nullptr)) == 0 &&
            checked(::sd_bus_wait(bus, microseconds_until(deadline_))) == 0)
            checked(-ETIMEDOUT);
}

Manager::Message Manager::call(const std::string& path, const char* interface, const char* method,
                               const char* first, const char* second, std::string_view tolerated) {
    for (;; std::this_thread::sleep_for(pause_before_reconnecting)) {
        try {
            if (!bus_)
                connect();
            checked(::sd_bus_set_method_call_timeout(bus_.get(), microseconds_until(deadline_)));
            BusError error;
            sd_bus_message* reply = nullptr;
            const int result =
                ::sd_bus_call_method(bus_.get(), destination, path.c_str(), interface, method, &error, &reply,
                                     second != nullptr ? "ss" : "s", first, second);
            if (result >= 0 || error.is_any_of(tolerated))
                return {reply, ::sd_bus_message_unref};
            if (error.message != nullptr && !error.is_absence())
                throw Failure(error.code(), error.message);
            checked(result);
        } catch (const std::system_error& error) {
            bus_.reset();
            if (Clock::now() + pause_before_reconnecting >= deadline_)
                throw Failure(OcfCode::err_generic,
                              "systemd does not answer: " + error_text(error.code().value()));
        }
    }
}

std::string Manager::text_property(const std::string& path, const std::string& interface, const char* name) {
    const auto reply =
        call(path, properties_interface, "Get", interface.c_str(), name, SD_BUS_ERROR_UNKNOWN_PROPERTY);
    return reply ? read_text(reply.get()) : "";
}

// One call, so that no job can end between the answers.
UnitState Manager::state() {
    const auto reply = call(path_, properties_interface, "GetAll", "org.freedesktop.systemd1.Unit", nullptr);
    auto* message = reply.get();
    UnitState state;
    checked(::sd_bus_message_enter_container(message, SD_BUS_TYPE_ARRAY, "{sv}"));
    while (checked(::sd_bus_message_enter_container(message, SD_BUS_TYPE_DICT_ENTRY, "sv")) > 0) {
        const char* key = "";
        checked(::sd_bus_message_read(message, "s", &key));
        if (const std::string_view name = key; name == "LoadState") {
            state.load = read_text(message);
        } else if (name == "ActiveState") {
            state.active = read_text(message);
        } else if (name == "SubState") {
            state.sub = read_text(message);
        } else if (name == "Job") {
            std::uint32_t id = 0;
            checked(::sd_bus_message_read(message, "v", "(uo)", &id, nullptr));
            state.has_job = id != 0;
        } else {
            checked(::sd_bus_message_skip(message, "v"));
        }
        checked(::sd_bus_message_exit_container(message));
    }
    return state;
}

std::string Manager::own_property(const char* name) {
    auto type = unit_.substr(unit_.rfind('.') + 1);
    type[0] = static_cast<char>(std::toupper(type[0]));
    return text_property(path_, std::string(destination) + "." + type, name);
}

bool Manager::has_processes() {
    const auto reply =
        call(manager_path, manager_interface, "GetUnitProcesses", unit_.c_str(), nullptr, no_such_unit);
    if (!reply)
        return false;
    checked(::sd_bus_message_enter_container(reply.get(), SD_BUS_TYPE_ARRAY, "(sus)"));
    return checked(::sd_bus_message_at_end(reply.get(), 0)) == 0;
}

bool Manager::is_shutting_down() {
    return text_property(manager_path, manager_interface, "SystemState") == "stopping";
}

void Manager::start() {
    call(manager_path, manager_interface, "StartUnit", unit_.c_str(), "replace");
}

void Manager::stop(const char* mode) {
    call(manager_path, manager_interface, "StopUnit", unit_.c_str(), mode, no_such_unit);
}

void Manager::reset_failed() {
    call(manager_path, manager_interface, "ResetFailedUnit", unit_.c_str(), nullptr, no_such_unit);
}

} // namespace ocfkit::systemd
