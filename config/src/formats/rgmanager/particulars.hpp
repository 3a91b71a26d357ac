#pragma once

#include "draft.hpp"

#include <ocfkit/schema/xml.hpp>

namespace ocfkit::config::rgmanager {

/// Notes the nodes' fence methods, and what else cluster.conf says of the cluster as a whole.
void note_cluster(const schema::XmlDocument& document, Draft& draft);

/// Notes how rgmanager recovers a <service> or a <vm>, and which nodes of its domain it prefers.
void note_policy(const schema::XmlDocument& document, pugi::xml_node service, pugi::xml_node domain,
                 const Reference& group, Draft& draft);

/// Notes the <action>s and the attributes, such as __max_failures, that steer rgmanager for one resource.
void note_steering(const schema::XmlDocument& document, pugi::xml_node resource, Draft& draft);

bool is_set(pugi::xml_node element, const char* attribute);

} // namespace ocfkit::config::rgmanager
