#include "agent_test/report.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <pugixml.hpp>
#include <sstream>

namespace ocfkit::tools {
namespace {

/// XML cannot hold control characters, U+FFFE or U+FFFF, even escaped.
std::string fit_for_xml(std::string_view text) {
    return replace_all(replace_all(printable(text), "\xEF\xBF\xBE", "\\ufffe"), "\xEF\xBF\xBF", "\\uffff");
}

void set(pugi::xml_node element, const char* name, std::string_view value) {
    element.append_attribute(name) = fit_for_xml(value).c_str();
}

pugi::xml_node add_case(pugi::xml_node suite, const TestReport& report, const Check& check) {
    auto element = suite.append_child("testcase");
    set(element, "classname", report.agent);
    set(element, "name", check.name);
    set(element, "time", fmt::format("{:.3f}", check.time.count()));
    return element;
}

} // namespace

void TestReport::add(std::string name, Verdict verdict, std::string detail) {
    const auto now = std::chrono::steady_clock::now();
    checks.push_back({std::move(name), strict && verdict == Verdict::warn ? Verdict::fail : verdict,
                      std::move(detail), now - last_added});
    last_added = now;
    if (on_check)
        on_check(checks.back());
}

bool TestReport::judge(std::string name, const Fault& fault, Verdict verdict) {
    add(std::move(name), fault ? verdict : Verdict::pass, fault.value_or(""));
    return !fault;
}

std::ptrdiff_t TestReport::count(Verdict verdict) const {
    return std::ranges::count(checks, verdict, &Check::verdict);
}

std::string check_in_words(const Check& check) {
    static constexpr std::array<std::string_view, 4> words{"pass", "WARN", "FAIL", "skip"};
    return fmt::format("{}  {}{}{}\n", words.at(static_cast<std::size_t>(check.verdict)), check.name,
                       check.detail.empty() ? "" : ": ", printable(check.detail));
}

std::string summary_in_words(const TestReport& report) {
    return fmt::format("{}: {} passed, {} failed, {} warned, {} skipped{}\n", printable(report.agent),
                       report.count(Verdict::pass), report.count(Verdict::fail), report.count(Verdict::warn),
                       report.count(Verdict::skip), report.abandoned.empty() ? "" : "; not finished");
}

std::string report_as_junit(const TestReport& report) {
    pugi::xml_document document;
    auto suite = document.append_child("testsuites").append_child("testsuite");
    const std::size_t errors = report.abandoned.empty() ? 0 : 1;
    set(suite, "name", report.agent);
    set(suite, "tests", std::to_string(report.checks.size() + errors));
    set(suite, "failures", std::to_string(report.count(Verdict::fail)));
    set(suite, "errors", std::to_string(errors));
    set(suite, "skipped", std::to_string(report.count(Verdict::skip)));
    for (const auto& check : report.checks) {
        auto element = add_case(suite, report, check);
        if (check.verdict == Verdict::fail || check.verdict == Verdict::skip)
            set(element.append_child(check.verdict == Verdict::fail ? "failure" : "skipped"), "message",
                check.detail);
        else if (check.verdict == Verdict::warn)
            element.append_child("system-out").text() = fit_for_xml("warning: " + check.detail).c_str();
    }
    if (errors != 0)
        set(add_case(suite, report, {.name = "finished"}).append_child("error"), "message", report.abandoned);
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

} // namespace ocfkit::tools
