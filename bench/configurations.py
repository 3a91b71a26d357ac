"""Large safe configurations, in each format."""

from dataclasses import dataclass, field


@dataclass
class Primitive:
    name: str
    agent: str
    parameters: dict[str, str]


@dataclass
class Configuration:
    primitives: list[Primitive] = field(default_factory=list)
    groups: dict[str, list[Primitive]] = field(default_factory=dict)
    # Each pair is an order and a colocation: all of the second list rest on all of the first.
    stacks: list[tuple[list[str], list[str]]] = field(default_factory=list)


OPERATIONS = [("start", "0s", "60s"), ("stop", "0s", "120s"), ("monitor", "20s", "40s")]


def mount(name: str, directory: str) -> Primitive:
    return Primitive(
        name, "Filesystem", {"device": f"/dev/pool/{name}", "directory": directory, "fstype": "xfs"}
    )


def bind(name: str, source: str, directory: str) -> Primitive:
    return Primitive(
        name,
        "Filesystem",
        {
            "device": source,
            "directory": directory,
            "fstype": "none",
            "options": "bind",
            "force_unmount": "safe",
        },
    )


def services(count: int) -> Configuration:
    """NFS services of five resources. Every second one is mounted inside the one before."""
    made = Configuration()
    for n in range(count // 5):
        top = f"/data/{n - 1}/{n}" if n % 2 else f"/data/{n}"
        exports = [
            Primitive(
                f"export{n}-{k}",
                "exportfs",
                {"directory": path, "clientspec": "*", "options": "rw", "fsid": str(2 * n + k)},
            )
            for k, path in enumerate([f"/nfs/{n}", f"{top}/users"], 1)
        ]
        address = Primitive(
            f"address{n}", "IPaddr2", {"ip": f"10.0.{n // 256}.{n % 256}", "cidr_netmask": "8"}
        )
        made.groups[f"service{n}"] = [
            mount(f"mount{n}", top),
            bind(f"bind{n}", f"{top}/public", f"/nfs/{n}"),
            *exports,
            address,
        ]
        if n % 2:
            made.stacks.append(([f"service{n - 1}"], [f"service{n}"]))
    return made


def chain(count: int) -> Configuration:
    """Each resource binds the one before."""
    binds = [bind(f"r{n}", f"/m/{n - 1}", f"/m/{n}") for n in range(1, count)]
    return Configuration(
        [mount("r0", "/m/0"), *binds], {}, [([f"r{n - 1}"], [f"r{n}"]) for n in range(1, count)]
    )


def two_sets(count: int) -> Configuration:
    """One set of bind mounts on one set of mounts."""
    lower = [mount(f"mount{n}", f"/m/{n}") for n in range(count // 2)]
    upper = [bind(f"bind{n}", f"/m/{n}", f"/b/{n}") for n in range(count // 2)]
    return Configuration(lower + upper, {}, [([p.name for p in lower], [p.name for p in upper])])


def broken_pairs(count: int) -> Configuration:
    """Bind mounts on mounts, with no constraint."""
    return Configuration(two_sets(2 * count).primitives)


def reversed_group(count: int) -> str:
    """In crm's text, each member binds the one after it."""
    return as_crm(Configuration(groups={"all": chain(count).primitives[::-1]}))


def all_apart(count: int) -> str:
    """For ocf-ha, one rule that keeps as many services apart as there are nodes."""
    names = [f"s{n}" for n in range(count)]
    lines = ["version = 1", "[cluster]", f"nodes = {[f'n{n}' for n in range(count)]}"]
    lines += [f'[service.{name}.resource.{name}-r]\nagent = "ocf:pacemaker:Dummy"' for name in names]
    return "\n".join([*lines, f"[rule.spread]\nservices = {names}\naffinity = 'apart'\n"])


def as_cib(made: Configuration) -> str:
    def primitive(p: Primitive) -> str:
        values = "".join(
            f'<nvpair id="{p.name}-{k}" name="{k}" value="{v}"/>' for k, v in p.parameters.items()
        )
        ops = "".join(
            f'<op id="{p.name}-{name}" name="{name}" interval="{interval}" timeout="{limit}"/>'
            for name, interval, limit in OPERATIONS
        )
        return (
            f'<primitive id="{p.name}" class="ocf" provider="heartbeat" type="{p.agent}">\n'
            f'<instance_attributes id="{p.name}-p">{values}</instance_attributes>\n'
            f"<operations>{ops}</operations></primitive>"
        )

    def sets(owner: str, *lists: list[str]) -> str:
        return "".join(
            f'<resource_set id="{owner}-{n}" sequential="false">'
            + "".join(f'<resource_ref id="{name}"/>' for name in names)
            + "</resource_set>"
            for n, names in enumerate(lists)
        )

    lines = [
        '<cib validate-with="pacemaker-3.9" epoch="1" num_updates="0" admin_epoch="0"><configuration>',
        '<crm_config><cluster_property_set id="options">',
        '<nvpair id="fencing" name="stonith-enabled" value="false"/></cluster_property_set></crm_config>',
        "<nodes>",
        *(f'<node id="{n}" uname="n{n}"/>' for n in (1, 2, 3)),
        "</nodes><resources>",
        *map(primitive, made.primitives),
    ]
    for name, members in made.groups.items():
        lines += [f'<group id="{name}">', *map(primitive, members), "</group>"]
    lines.append("</resources><constraints>")
    for n, (lower, upper) in enumerate(made.stacks):
        if len(lower) == 1:
            lines += [
                f'<rsc_order id="o{n}" first="{lower[0]}" then="{upper[0]}"/>',
                f'<rsc_colocation id="c{n}" rsc="{upper[0]}" with-rsc="{lower[0]}" score="INFINITY"/>',
            ]
        else:
            lines += [
                f'<rsc_order id="o{n}">{sets(f"o{n}", lower, upper)}</rsc_order>',
                f'<rsc_colocation id="c{n}" score="INFINITY">{sets(f"c{n}", upper, lower)}</rsc_colocation>',
            ]
    return "\n".join([*lines, "</constraints></configuration><status/></cib>\n"])


def pairs(p: Primitive) -> str:
    return " ".join(f'{k}="{v}"' for k, v in p.parameters.items())


def operations(separator: str) -> str:
    return separator.join(
        f"op {name} interval={interval} timeout={limit}" for name, interval, limit in OPERATIONS
    )


def as_crm(made: Configuration) -> str:
    """For a configuration of groups, as `crm configure show` prints it."""
    further = " \\\n\t"
    lines = [f"node {n}: n{n}" for n in (1, 2, 3)]
    lines += [
        further.join([f"primitive {p.name} {p.agent}", f"params {pairs(p)}", operations(further)])
        for members in made.groups.values()
        for p in members
    ]
    lines += [f"group {name} " + " ".join(p.name for p in members) for name, members in made.groups.items()]
    for n, ([lower], [upper]) in enumerate(made.stacks):
        lines += [f"order o{n} Mandatory: {lower} {upper}", f"colocation c{n} inf: {upper} {lower}"]
    return "\n".join([*lines, "property stonith-enabled=false\n"])


def as_pcs(made: Configuration) -> str:
    """For a configuration of groups."""
    lines = ["cluster setup big n1 n2 n3", "property set stonith-enabled=false"]
    lines += [
        f"resource create {p.name} ocf:heartbeat:{p.agent} {pairs(p)} {operations(' ')} --group {name}"
        for name, members in made.groups.items()
        for p in members
    ]
    for [lower], [upper] in made.stacks:
        lines += [f"constraint order {lower} then {upper}", f"constraint colocation add {upper} with {lower}"]
    return "".join(f"pcs {line}\n" for line in lines)
