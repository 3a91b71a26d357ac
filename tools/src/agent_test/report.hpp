#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ocfkit::tools {

enum class Verdict : std::uint8_t { pass, warn, fail, skip };

/// What is wrong, if anything.
using Fault = std::optional<std::string>;

struct Check {
    std::string name;
    Verdict verdict = Verdict::pass;
    std::string detail;
    std::chrono::duration<double> time{};
};

/// The checks of `ocf-run test`, in the order in which they ran.
struct TestReport {
    std::string agent;
    bool strict = false; ///< a warning is a failure
    std::function<void(const Check&)> on_check;
    std::vector<Check> checks;
    std::string abandoned; ///< why the test did not reach its end
    std::chrono::steady_clock::time_point last_added = std::chrono::steady_clock::now();

    void add(std::string name, Verdict verdict, std::string detail = "");
    /// A pass if there is no `fault`. True then.
    bool judge(std::string name, const Fault& fault, Verdict verdict = Verdict::fail);
    [[nodiscard]] std::ptrdiff_t count(Verdict verdict) const;
};

std::string check_in_words(const Check& check);
std::string summary_in_words(const TestReport& report);
std::string report_as_junit(const TestReport& report);

} // namespace ocfkit::tools
