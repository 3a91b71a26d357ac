#pragma once

#include "watchdog.hpp"

#include <ocfkit/base/descriptor.hpp>

#include <sys/types.h>

namespace ocfkit::ha {

/// A Linux watchdog device. Opening one arms it.
class DeviceWatchdog final : public Watchdog {
public:
    /// It opens nothing. Throws std::runtime_error for what sysfs already tells.
    DeviceWatchdog(std::string path, dev_t number, const std::string& sysfs = "/sys");

    void examine(const StateFile& notes) override;
    void feed(Milliseconds period) override;
    void disarm() override;
    [[nodiscard]] bool may_be_armed() const override { return !is_off_; }
    [[nodiscard]] bool is_fed_on_close() const override { return true; }
    [[nodiscard]] Milliseconds shortest_period() const override { return shortest_period_; }
    [[nodiscard]] std::optional<std::string> caveat() const override;

private:
    /// Empty if sysfs does not tell.
    [[nodiscard]] std::string fact(const char* name) const;
    [[nodiscard]] bool has_no_way_out() const;
    [[nodiscard]] std::optional<Milliseconds> noted_period(const StateFile& notes) const;
    [[nodiscard]] Milliseconds likely_period() const;
    [[nodiscard]] std::string holder() const;
    [[noreturn]] void refuse(std::string_view what) const;
    [[noreturn]] void refuse_as_held(const std::string& holder) const;
    [[noreturn]] void fail(std::string_view what) const;

    void try_out();
    void open();
    void back_out();
    [[nodiscard]] std::optional<int> ask_for(int seconds);
    void set_period(Milliseconds period);

    std::string path_;
    std::string facts_;
    std::string ipmi_parameters_; ///< empty unless it can be ipmi_watchdog's
    Descriptor device_;
    Milliseconds period_{0};
    Milliseconds shortest_period_{1000};
    int expiries_ = 1;    ///< of its timer, until it resets the node
    bool is_off_ = false; ///< surely, so nothing relies on it
};

} // namespace ocfkit::ha
