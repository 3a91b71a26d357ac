// Each service becomes a group of its resources, in the order in which rgmanager starts them.
#include "reader.hpp"

#include "formats/cib/reader.hpp"
#include "particulars.hpp"
#include "syntax/vocabulary.hpp"
#include "types.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <unordered_set>

namespace ocfkit::config::rgmanager {
namespace {

using cib::elements_in;
using Element = pugi::xml_node;

/// What a resource takes from those that it is nested in.
struct Inheritance {
    ResourceId group = 0;
    std::optional<Setting> path;
    std::optional<Setting> subtree;
};

class Reader {
public:
    Reader(const Source& source, Draft& draft) : document_(source), draft_(draft), cluster_(draft.cluster) {}

    void run() {
        const auto root = document_.root();
        const auto manager = root.child("rm");
        // Under Pacemaker, this file only lists the nodes.
        cluster_.has_service_trees = cluster_.has_service_trees || cluster_.sources.size() == 1 ||
                                     !manager.child("service").empty() || !manager.child("vm").empty();
        read_nodes(root);
        if (cluster_.has_service_trees)
            note_cluster(document_, draft_);
        for (const auto list : manager.children("failoverdomains"))
            for (const auto domain : list.children("failoverdomain"))
                read_domain(domain);
        for (const auto list : manager.children("resources"))
            for (const auto element : elements_in(list))
                if (define(element))
                    shared_.emplace(key_of(element), element);
        for (const auto element : elements_in(manager))
            if (is_one_of(element.name(), "service vm"))
                read_service(element);
            else if (!is_one_of(element.name(), "failoverdomains resources events resource-defaults"))
                draft_.note({ParseIssue::Kind::unfollowed,
                             fmt::format("<{}> stands in no service", element.name()),
                             {},
                             tag_of(element),
                             "",
                             "move it into a <service>, or into <resources>",
                             false});
    }

private:
    /// The start of its tag alone, since an attribute may hold a password.
    [[nodiscard]] Span tag_of(Element element) const {
        auto span = document_.span(element);
        span.length = static_cast<std::uint32_t>(std::string_view(element.name()).size() + 1);
        return span;
    }

    static std::string name_of(Element element) {
        return element.attribute(std::string(type_named(element.name()).primary).c_str()).value();
    }
    static std::string key_of(Element element) {
        return fmt::format("{} {}", element.name(), name_of(element));
    }

    /// From the attribute's name to its closing quote.
    [[nodiscard]] Setting setting_of(Element element, pugi::xml_attribute attribute) const {
        const auto value = document_.span(element, attribute);
        const auto start = value.source->text().rfind(attribute.name(), value.offset - 1);
        return {attribute.name(), attribute.value(),
                span_between(*value.source, std::min<std::size_t>(start, value.offset), value.end() + 1),
                value};
    }

    void note_dangling(Element element, const char* attribute, std::string_view kind, std::string failure,
                       bool is_certain = true) {
        const auto name = setting_of(element, element.attribute(attribute));
        draft_.note({ParseIssue::Kind::reference,
                     fmt::format("there is no {} '{}'", kind, name.value),
                     {name.value},
                     name.span,
                     std::move(failure),
                     "",
                     is_certain});
    }

    void read_nodes(Element root) {
        std::unordered_set<std::string_view> devices;
        for (const auto device : root.child("fencedevices").children("fencedevice"))
            devices.insert(device.attribute("name").value());
        for (const auto node : root.child("clusternodes").children("clusternode")) {
            const std::string name(document_.required(node, "name"));
            draft_.add_node({.name = name, .id = node.attribute("nodeid").value()}, {}, tag_of(node));
            bool has_device = false;
            for (const auto method : node.child("fence").children("method"))
                for (const auto device : method.children("device")) {
                    has_device = true;
                    if (!devices.contains(document_.required(device, "name")))
                        note_dangling(device, "name", "fence device",
                                      fmt::format("this method cannot fence {}", name));
                }
            if (!has_device && !devices.empty())
                draft_.note({ParseIssue::Kind::missing,
                             fmt::format("the node {} has no fence method", name),
                             {name},
                             document_.span(node),
                             "if it fails, no service is recovered until someone confirms that it is down",
                             "give it a <fence> with a <method> and a <device>",
                             false});
        }
    }

    void read_domain(Element domain) {
        std::vector<Preference> bans;
        std::unordered_set<std::string_view> members;
        for (const auto member : domain.children("failoverdomainnode")) {
            const auto name = document_.required(member, "name");
            members.insert(name);
            draft_.budget.spend(1 + (cluster_.nodes.size() / 16), tag_of(member));
            if (!cluster_.nodes.empty() &&
                std::ranges::find(cluster_.nodes, name, &Node::name) == cluster_.nodes.end())
                note_dangling(member, "name", "node", "the domain is without that member", false);
        }
        draft_.budget.spend(cluster_.nodes.size(), tag_of(domain));
        for (const auto& node : cluster_.nodes)
            if (is_set(domain, "restricted") && !members.contains(node.name))
                bans.push_back({.node = node.name, .score = -infinity});
        domains_.emplace(document_.required(domain, "name"), std::move(bans));
        domain_elements_.emplace(domain.attribute("name").value(), domain);
    }

    /// Whether rgmanager takes the definition.
    bool define(Element element) {
        const auto type = type_named(element.name());
        const auto name = name_of(element);
        auto required = split(type.required);
        required.insert(required.begin(), type.primary);
        for (const auto attribute : required)
            if (*element.attribute(std::string(attribute).c_str()).value() == '\0') {
                draft_.note({ParseIssue::Kind::missing,
                             fmt::format("<{}>{}{} lacks the required attribute '{}'", type.name,
                                         name.empty() ? "" : " ", name, attribute),
                             {name.empty() ? std::string(type.name) : name},
                             tag_of(element),
                             "rgmanager leaves it out, with all that is nested in it"});
                refused_.insert(key_of(element));
                return false;
            }
        // For an address, the rule on duplicates says more.
        if (defined_.insert(key_of(element)).second || type.name == "ip")
            return true;
        draft_.note({ParseIssue::Kind::value,
                     fmt::format("a second <{}> has the {} '{}'", type.name, type.primary, name),
                     {name},
                     tag_of(element),
                     "rgmanager leaves it out, with all that is nested in it",
                     "rename it, or define it once in <resources> and give ref= here"});
        return false;
    }

    /// The element itself, or the one that it refers to. Empty if rgmanager leaves it out.
    Element definition_of(Element element) {
        const auto reference = element.attribute("ref");
        if (reference.empty())
            return define(element) ? element : Element();
        const auto key = fmt::format("{} {}", element.name(), reference.value());
        if (const auto found = shared_.find(key); found != shared_.end())
            return found->second;
        if (!refused_.contains(key))
            note_dangling(element, "ref", fmt::format("<{}> in <resources> that is named", element.name()),
                          "rgmanager leaves it out, with all that is nested in it");
        return {};
    }

    void read_service(Element element) {
        const auto definition = definition_of(element);
        const Reference service{key_of(definition), tag_of(element)};
        if (definition.empty() || draft_.find(service.id))
            return;
        const auto group =
            draft_.add({.kind = Resource::Kind::group, .id = service.id, .span = service.span});
        read_tree(element, definition, {group});
        note_policy(document_, definition, domain_elements_[definition.attribute("domain").value()], service,
                    draft_);
        if (const auto name = definition.attribute("domain"); *name.value() != '\0') {
            const auto domain = domains_.find(name.value());
            if (domain == domains_.end())
                note_dangling(definition, "domain", "failover domain", "the service may run on any node",
                              false);
            else if (!domain->second.empty())
                confine(service, domain->second, setting_of(definition, name).span);
        }
        if (const auto other = definition.attribute("depend"); *other.value() != '\0') {
            const auto needed = setting_of(definition, other);
            const auto id = needed.value.find(':') == npos ? "service " + needed.value
                                                           : replace_all(needed.value, ":", " ");
            const bool is_soft = std::string_view(definition.attribute("depend_mode").value()) == "soft";
            cluster_.orders.push_back({{.id = "of " + service.id,
                                        .sets = {{.members = {{id, needed.span}}}, {.members = {service}}},
                                        .span = needed.span},
                                       OrderKind::mandatory,
                                       !is_soft});
        }
    }

    void confine(const Reference& service, const std::vector<Preference>& bans, Span where) {
        draft_.budget.spend(bans.size(), where);
        cluster_.locations.push_back(
            {{.id = "of " + service.id, .sets = {{.members = {service}}}, .span = where},
             "",
             bans,
             Location::Discovery::never});
    }

    void read_tree(Element element, Element definition, Inheritance inherited) {
        const auto type = type_named(element.name());
        if (is_set(element, "__independent_subtree")) {
            auto mark = setting_of(element, element.attribute("__independent_subtree"));
            mark.value =
                fmt::format("{}{}/", inherited.subtree ? inherited.subtree->value : "", mark.span.offset);
            inherited.subtree = std::move(mark);
        }
        note_steering(document_, element, draft_);
        if (definition != element)
            note_steering(document_, definition, draft_);
        if (type.name != "service")
            add_resource(element, definition, inherited);
        auto children = elements_in(element);
        std::ranges::stable_sort(children, {}, [&](Element child) {
            return place_among(child.name(), type.first_children).value_or(npos);
        });
        for (const auto child : children)
            if (std::string_view(child.name()) != "action")
                if (const auto found = definition_of(child))
                    read_tree(child, found, inherited);
    }

    void add_resource(Element element, Element definition, Inheritance& inherited) {
        const auto type = type_named(element.name());
        // rgmanager's agents for SAP are Heartbeat's.
        const bool is_stock = type.name.starts_with("SAP");
        Resource resource{.id = name_of(definition),
                          .agent = fmt::format("ocf:{}:{}", is_stock ? "heartbeat" : "rgmanager", type.name),
                          .id_is_local = true,
                          .advised_operations = true,
                          .span = document_.span(element)};
        for (const auto attribute : definition.attributes())
            if (auto setting = setting_of(definition, attribute); !setting.name.starts_with("__")) {
                draft_.budget.spend(1 + (setting.value.size() / 64), resource.span);
                if (setting.name == "mountpoint" || (setting.name == "path" && type.name.starts_with("nfs")))
                    inherited.path = setting.value.empty() ? inherited.path : setting;
                assign(resource.parameters, std::move(setting));
            }
        if (auto path = inherited.path; path && type.name.starts_with("nfs")) {
            path->name = "path";
            assign(resource.parameters, std::move(*path));
        }
        if (!used_.insert(key_of(definition)).second && type.is_shareable)
            assign(resource.parameters, {"repeated", "true", resource.span});
        if (inherited.subtree)
            assign(resource.meta, *inherited.subtree);
        const auto span = resource.span;
        draft_.adopt(inherited.group, draft_.add(std::move(resource)), span);
    }

    schema::XmlDocument document_;
    Draft& draft_;
    Cluster& cluster_;
    TextMap<std::vector<Preference>> domains_; ///< each with the bans that it amounts to
    TextMap<Element> domain_elements_;
    // By type and name:
    TextMap<Element> shared_;
    std::unordered_set<std::string> defined_;
    std::unordered_set<std::string> refused_;
    std::unordered_set<std::string> used_;
};

/// Whether the root element is <cluster>.
bool is_cluster_conf(const Source& source) {
    auto text = trim(source.text());
    while (text.starts_with("<?") || text.starts_with("<!")) {
        const auto end = text.find(text.starts_with("<!--") ? "-->" : ">");
        text = trim(text.substr(std::min(text.find('>', end), text.size() - 1) + 1));
    }
    return text.starts_with("<cluster") && text.find_first_of(" \t\r\n>") == 8 &&
           (text.find("<clusternode") != npos || text.find("<rm") != npos);
}

} // namespace

const Format format{"rgmanager's cluster.conf", Grouping::alone, is_cluster_conf,
                    [](const Source& source) { return !has_extension(source, "j2 erb in md html"); },
                    [](const Source& source, Draft& draft) { Reader(source, draft).run(); }};

} // namespace ocfkit::config::rgmanager
