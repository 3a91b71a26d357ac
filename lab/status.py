"""Questions to the JSON of `ocf-ha status`. Of an empty one, each is answered with no."""

from rig.cluster import Json

from .network import NODES


def entry(status: Json, kind: str, name: str) -> Json:
    return next((each for each in status.get(kind, []) if each["name"] == name), {})


def is_member(status: Json, name: str) -> bool:
    node = entry(status, "nodes", name)
    return bool(node) and (node["state"], node["mode"], node["heard"]) == ("online", "active", True)


def runs_on(status: Json, name: str, node: str) -> bool:
    service = entry(status, "services", name)
    return [service.get(key) for key in ("state", "running", "node")] == ["started", True, node]


def sync_of(status: Json, node: str) -> str:
    copies = [copy for service in status.get("services", []) for copy in service.get("sync", [])]
    return next((str(copy["state"]) for copy in copies if copy["node"] == node), "")


def warns_of(status: Json, words: str) -> bool:
    return any(words in warning["why"] and warning["remedy"] for warning in status.get("warnings", []))


def is_whole(status: Json) -> bool:
    """Both nodes are members, all services run, and all copies run and are in sync."""
    return all(is_member(status, node) for node in NODES) and all(
        service["state"] == "started" and service["running"]
        and len(service["copies"]) in (0, len(NODES))
        and all(copy["state"] == "in-sync" for copy in service.get("sync", []))
        for service in status["services"])
