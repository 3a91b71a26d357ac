"""Writes CIBs around two stacked resources, named upper and lower."""

import xml.etree.ElementTree as ET

# Each is the agent and parameters of lower, and the parameters of the Filesystem above it.
BIND = {"device": "/srv/data/share", "directory": "/export/share", "fstype": "none", "options": "bind"}
STACKS = {
    "mount": ("heartbeat:Filesystem", {"device": "/dev/sdb1", "directory": "/srv/data", "fstype": "xfs"},
              BIND),
    "shared": ("heartbeat:Filesystem", {"device": "nas:/data", "directory": "/srv/data", "fstype": "nfs"},
               BIND),
    "drbd": ("linbit:drbd", {"drbd_resource": "data"},
             {"device": "/dev/drbd/by-res/data/0", "directory": "/srv/data", "fstype": "xfs"}),
}


def dashed(keywords):
    return {name.replace("_", "-"): str(value) for name, value in keywords.items() if value is not None}


class Cib:
    """Keywords become attributes, with '-' for '_'. One that is None is left out."""

    def __init__(self, stack, node_count):
        self.stack = stack
        self.nodes = [f"n{number}" for number in range(1, node_count + 1)]
        self.ids = 0
        self.root = ET.Element("cib", dashed(dict(validate_with="pacemaker-3.9", have_quorum=1)),
                               crm_feature_set="3.16.1", epoch="1", num_updates="0", admin_epoch="0")
        configuration = ET.SubElement(self.root, "configuration")
        self.options, nodes, self.resources, self.constraints, self.defaults, self.tags = (
            ET.SubElement(configuration, name)
            for name in ("crm_config", "nodes", "resources", "constraints", "rsc_defaults", "tags"))
        ET.SubElement(self.root, "status")
        self.settings(self.options, "cluster_property_set", {"stonith-enabled": "false"})
        for name, site in zip(self.nodes, ("east", "east", "west")):
            self.settings(self.add(nodes, "node", id=name, uname=name), "instance_attributes", {"site": site})

    def add(self, parent, tag, **attributes):
        self.ids += 1
        return ET.SubElement(parent, tag, dashed({"id": f"i{self.ids}", **attributes}))

    def settings(self, parent, tag, values):
        if values:
            holder = self.add(parent, tag)
            for name, value in values.items():
                self.add(holder, "nvpair", name=name, value=value)

    def collective(self, parent, tag, name, **meta):
        element = self.add(parent, tag, id=name)
        self.settings(element, "meta_attributes", dashed(meta))
        return element

    def primitive(self, parent, name, template=None):
        """With `template`, the agent comes from a new template of that name."""
        lower_agent, lower_parameters, upper_parameters = STACKS[self.stack]
        agent, parameters = {"lower": (lower_agent, lower_parameters),
                             "upper": ("heartbeat:Filesystem", upper_parameters),
                             }.get(name, ("pacemaker:Stateful", {}))
        agent = dict(zip(("class", "provider", "type"), ("ocf", *agent.split(":"))))
        if template:
            self.add(self.resources, "template", id=template, **agent)
        element = self.add(parent, "primitive", id=name, **({"template": template} if template else agent))
        self.settings(element, "instance_attributes", parameters)

    def references(self, parent, tag, names):
        for name in names:
            ET.SubElement(parent, tag, id=name)

    def tag(self, names):
        element = self.add(self.tags, "tag")
        self.references(element, "obj_ref", names)
        return element.get("id")

    def constraint(self, tag, sets=(), **attributes):
        """Each of `sets` is a list of names and a dict of attributes."""
        element = self.add(self.constraints, tag, **attributes)
        for names, options in sets:
            self.references(self.add(element, "resource_set", **options), "resource_ref", names)

    def text(self):
        return as_text(self.root)


def as_text(root):
    ET.indent(root)
    return ET.tostring(root, encoding="unicode") + "\n"
