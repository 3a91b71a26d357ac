#include <ocfkit/schema/ocf.hpp>

#include <ocfkit/base/text.hpp>

#include <algorithm>

namespace ocfkit::schema {
namespace {

bool is_plain_name(std::string_view name) {
    const auto is_plain = [](char letter) {
        return static_cast<unsigned char>(letter) > ' ' && letter != '/' && letter != ':' && letter != 0x7F;
    };
    return !name.empty() && name.size() <= 255 && name[0] != '.' && std::ranges::all_of(name, is_plain);
}

bool is_unit_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || std::string_view(":-_.\\@").find(letter) != npos;
}

} // namespace

std::optional<ExitCode> describe_exit_code(int code) {
    switch (OcfCode{code}) {
    case OcfCode::success: return ExitCode{"OCF_SUCCESS", "success"};
    case OcfCode::err_generic: return ExitCode{"OCF_ERR_GENERIC", "failed"};
    case OcfCode::err_args: return ExitCode{"OCF_ERR_ARGS", "parameters invalid on this host"};
    case OcfCode::err_unimplemented: return ExitCode{"OCF_ERR_UNIMPLEMENTED", "action not implemented"};
    case OcfCode::err_perm: return ExitCode{"OCF_ERR_PERM", "insufficient privilege"};
    case OcfCode::err_installed: return ExitCode{"OCF_ERR_INSTALLED", "not installed"};
    case OcfCode::err_configured: return ExitCode{"OCF_ERR_CONFIGURED", "parameters invalid"};
    case OcfCode::not_running: return ExitCode{"OCF_NOT_RUNNING", "not running"};
    case OcfCode::running_promoted: return ExitCode{"OCF_RUNNING_PROMOTED", "running, promoted"};
    case OcfCode::failed_promoted: return ExitCode{"OCF_FAILED_PROMOTED", "failed while promoted"};
    case OcfCode::degraded: return ExitCode{"OCF_DEGRADED", "running, degraded"};
    case OcfCode::degraded_promoted: return ExitCode{"OCF_DEGRADED_PROMOTED", "running, promoted, degraded"};
    default: return std::nullopt;
    }
}

Health health_of(int monitor_code) {
    switch (OcfCode{monitor_code}) {
    case OcfCode::success:
    case OcfCode::degraded: return Health::running;
    case OcfCode::running_promoted:
    case OcfCode::degraded_promoted: return Health::promoted;
    case OcfCode::not_running: return Health::stopped;
    case OcfCode::err_generic: return Health::failed;
    case OcfCode::failed_promoted: return Health::failed_promoted;
    default: return Health::unknown;
    }
}

std::optional<AgentName> AgentName::parse(std::string_view text) {
    const auto colon = text.find(':', 4);
    if (!same_ignoring_case(text.substr(0, 4), "ocf:") || colon == std::string_view::npos)
        return std::nullopt;
    AgentName name;
    name.provider_ = text.substr(4, colon - 4);
    name.type_ = text.substr(colon + 1);
    return is_plain_name(name.provider_) && is_plain_name(name.type_) ? std::optional(name) : std::nullopt;
}

std::optional<AgentName> AgentName::parse_with_units(std::string_view text) {
    constexpr std::string_view prefix = "systemd:";
    if (!text.starts_with(prefix))
        return parse(text);
    AgentName name;
    auto& unit = name.type_ = text.substr(prefix.size());
    const auto suffix = unit.find('.') != npos ? unit.substr(unit.rfind('.') + 1) : "";
    if (!is_one_of(suffix, "service socket mount automount swap timer path"))
        unit += ".service";
    const auto stem = unit.substr(0, unit.rfind('.'));
    const bool is_usable = !is_one_of(suffix, "target device slice scope") && unit.size() <= 255 &&
                           !stem.empty() && !stem.starts_with('.') && !stem.starts_with('@') &&
                           stem.find('@') != stem.size() - 1 && std::ranges::all_of(stem, is_unit_letter);
    return is_usable ? std::optional(name) : std::nullopt;
}

bool is_true_for_agents(std::string_view text) {
    return is_one_of(text, "yes true 1 YES TRUE True ja on ON");
}

bool is_reserved_parameter(std::string_view name) {
    return name.starts_with("CRM_meta_") ||
           is_one_of(name, "OCF_CHECK_LEVEL crm_feature_set trace_ra trace_dir trace_file");
}

} // namespace ocfkit::schema
