#include "reader.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::cib {
namespace {

using Kind = Resource::Kind;

/// The kind of resource that an element of this name is, inside that parent.
std::optional<Kind> kind_of(std::string_view name, std::optional<Kind> parent) {
    if (name == "primitive" && parent != Kind::primitive && parent != Kind::resource_template)
        return Kind::primitive;
    if (name == "group" && (!parent || parent == Kind::clone))
        return Kind::group;
    if (parent)
        return std::nullopt;
    if (name == "clone" || name == "master")
        return Kind::clone;
    if (name == "bundle")
        return Kind::bundle;
    return name == "template" ? std::optional(Kind::resource_template) : std::nullopt;
}

} // namespace

void Reader::read_resource(Element element, std::optional<ResourceId> parent) {
    auto& resources = cluster_.resources;
    const std::string_view name = element.name();
    const auto kind = kind_of(name, parent ? std::optional(resources[*parent].kind) : std::nullopt);
    if (!kind)
        refuse_unknown(element);
    Resource resource{.kind = *kind,
                      .id = std::string(document_.required(element, "id")),
                      .parent = parent,
                      .parameters = sets(element, "instance_attributes"),
                      .meta = sets(element, "meta_attributes"),
                      .span = document_.span(element)};
    if (name == "master")
        imply(resource, "promotable", "true");
    if (kind == Kind::bundle) {
        const auto options = bundle_options(element);
        describe_bundle(resource, options);
        check_bundle(element, options);
    }
    if (kind == Kind::primitive || kind == Kind::resource_template)
        read_agent(element, resource);

    const auto id = static_cast<ResourceId>(resources.size());
    if (parent) {
        if (resources[*parent].kind != Kind::group && !resources[*parent].children.empty())
            throw InputError(resource.span,
                             fmt::format("{} already holds a resource", resources[*parent].id));
        resources[*parent].children.push_back(id);
    }
    draft_.add(std::move(resource));
    for (const auto child : element.children()) {
        const std::string_view part = child.name();
        const bool is_own_part =
            part.empty() || is_one_of(part, "instance_attributes operations meta_attributes utilization") ||
            (kind == Kind::bundle && is_one_of(part, "docker podman rkt network storage"));
        if (!is_own_part)
            read_resource(child, id);
    }
}

void Reader::read_agent(Element element, Resource& resource) {
    if (resource.kind == Kind::primitive && !element.attribute("template").empty()) {
        resource.from_template = reference(element, "template");
    } else {
        resource.agent = lower(document_.required(element, "class"));
        if (resource.agent == "ocf")
            resource.agent.append(":").append(document_.required(element, "provider"));
        resource.agent.append(":").append(document_.required(element, "type"));
    }
    check_utilization(element);
    for (const auto list : element.children("operations"))
        for (const auto entry : follow(list).children("op")) {
            budget_.spend(4, resource.span);
            resource.operations.push_back(operation(entry));
        }
}

Operation Reader::operation(Element element) {
    Operation read{.name = std::string(document_.required(element, "name")), .span = document_.span(element)};
    read.options.reserve(2);
    for (const auto attribute : element.attributes())
        if (const std::string_view name = attribute.name();
            name != "id" && name != "name" && name != "description")
            read.options.push_back(
                {std::string(name), attribute.value(), read.span, document_.span(element, attribute)});
    std::ranges::move(plain_settings(element, "meta_attributes"), std::back_inserter(read.options));
    read.parameters = plain_settings(element, "instance_attributes");
    return read;
}

std::vector<Setting> Reader::bundle_options(Element element) const {
    std::vector<Setting> options;
    const auto add_attributes = [&](Element part) {
        for (const auto attribute : part.attributes())
            options.push_back(attribute_setting(part, attribute, attribute.name()));
    };
    for (const auto part : element.children())
        if (is_one_of(part.name(), "docker podman rkt network"))
            add_attributes(part);
    std::ranges::for_each(element.child("storage").children("storage-mapping"), add_attributes);
    return options;
}

} // namespace ocfkit::config::cib
