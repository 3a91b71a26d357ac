#include "resemblance.hpp"

#include "format.hpp"
#include "syntax/lines.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>

namespace ocfkit::config {
namespace {

struct Sign {
    std::string_view what;
    std::string_view phrases; ///< any of them, separated by '|'
};

constexpr std::array<Sign, 9> signs{{
    {"a cluster's resources",
     "cs_primitive|cs_order|cs_colocation|cs_location|cs_group|cs_clone|cs_property|pcmk_resource|"
     "pcmk_constraint|pacemaker::resource|pacemaker::constraint|pacemaker::stonith|pacemaker::property|"
     "drbd::resource|pacemaker_primitive|pacemaker_resource|pacemaker_colocation|pacemaker_order|"
     "pcs.resource_|pcs.constraint_|pcs.stonith_|pcs.prop_|crm.cluster_configured|crm.configure_load|"
     "pcs_resource:|pcs_constraint_|ha_cluster_resource_|ha_cluster_constraints_"},
    {"commands that change a CIB",
     "cibadmin --create|cibadmin --replace|cibadmin --modify|cibadmin -C|cibadmin -R|cibadmin -M"},
    {"a CIB's XML",
     "<cib |<cib>|<primitive id=|<primitive class=|<rsc_order |<rsc_colocation |<rsc_location "},
    {"rgmanager's XML", "<failoverdomain|<clusternode "},
    {"a promoter of drbd-reactor", "[[promoter]]|[promoter.resources"},
    {"resources of ocf-ha", "agent = \"ocf:|agent = \"systemd:"},
    {"the settings of DRBD or Corosync", "meta-disk internal;|totem {|nodelist {"},
    {"Proxmox's HA rules", "\nnode-affinity: |\nresource-affinity: "},
    {"a LINSTOR storage class", "provisioner: linstor.csi.linbit.com"},
}};

/// Whether the words that follow "pcs" or "crm" change a configuration.
bool is_configuring(std::string_view rest) {
    const auto words = split(rest.substr(0, 200), " \t\r\n\\\"',");
    for (std::size_t at = 0; at + 1 < words.size() && at < 8; ++at)
        if (is_one_of(words[at], "resource stonith constraint property configure conf"))
            return words[at] == "configure"
                       ? !is_one_of(words[at + 1], "show verify save")
                       : is_one_of(words[at + 1],
                                   "create update group clone master promotable meta defaults op "
                                   "level order colocation location set primitive");
    return false;
}

bool has_commands(std::string_view text) {
    for (const std::string_view tool : {"pcs", "crm", "PCS"})
        for (auto at = text.find(tool); at != npos; at = text.find(tool, at + 1))
            if (const auto rest = text.substr(at + tool.size());
                rest.substr(0, 1).find_first_of(" \t\"'}(") == 0 && is_configuring(rest))
                return true;
    return false;
}

bool is_crm_statement(std::string_view line) {
    if (!is_one_of(line.substr(0, line.find_first_of(blanks)), "primitive colocation order location"))
        return false;
    const auto words = split(line.substr(0, 200));
    if (words[0] == "primitive")
        return (words.size() > 2 && words[2].find(':') != npos) || line.find(" params ") != npos ||
               line.ends_with('\\');
    return std::ranges::any_of(words, [](std::string_view word) {
        return is_one_of(lower(word), "inf: -inf: +inf: infinity: -infinity: mandatory: optional:");
    });
}

std::string_view contents_of(const Source& source) {
    std::string_view text = source.text();
    if (has_commands(text))
        return "pcs or crm commands";
    for (const auto& sign : signs)
        for (const auto phrase : split(sign.phrases, "|"))
            if (text.find(phrase) != npos)
                return sign.what;
    while (!text.empty())
        if (is_crm_statement(trim(take_significant_line(text))))
            return "crm text";
    const auto name = file_name(source);
    for (const auto* known : {"resources.cfg", "corosync.conf", "drbd.conf", "global_common.conf", "cib.xml"})
        if (is_named_as_template(source) && name.starts_with(known))
            return "a configuration";
    const bool speaks_of_agents =
        source.text().find("ocf:heartbeat:") != npos || source.text().find("ocf::heartbeat:") != npos;
    return speaks_of_agents &&
                   (is_named_as_template(source) || has_extension(source, "pp sls yml yaml json txt"))
               ? "a cluster's resources"
               : "";
}

} // namespace

bool is_named_as_template(const Source& source) {
    return !has_no_extension(source) &&
           has_extension(source, "j2 jinja jinja2 erb epp tmpl tpl tftpl mustache");
}

bool has_placeholder(const Source& source) {
    for (std::string_view text = source.text(); !text.empty();) {
        const auto line = take_significant_line(text);
        const auto code = line.substr(0, line.find('#'));
        if (code.find("{{") != npos || code.find("{%") != npos || code.find("<%") != npos)
            return true;
    }
    return false;
}

std::string resemblance(const Source& source, std::string_view format) {
    if (is_named(source, "haresources"))
        return "Heartbeat's haresources is not read";
    const auto contents = contents_of(source);
    if (contents.empty() && format.empty())
        return "";
    if (has_extension(source, "pp epp"))
        return "Puppet is not read; check the CIB that it makes";
    if (has_extension(source, "sls"))
        return "Salt is not read; check the CIB that it makes";
    if (is_named_as_template(source) || (has_extension(source, "res conf") && has_placeholder(source)))
        return std::string(template_reason);
    if (has_extension(source, "md rst adoc html tex"))
        return fmt::format("it is prose with {} in it", contents.empty() ? format : contents);
    if (!format.empty())
        return fmt::format("it reads like {}, but is not named so; name it to have it checked", format);
    if (has_no_extension(source) || has_extension(source, "txt"))
        return fmt::format(
            "it holds {}, but does not begin as a configuration does; name it to have it checked", contents);
    return fmt::format("it holds {} in a form that is not read", contents);
}

} // namespace ocfkit::config
