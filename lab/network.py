"""The lab's network: a switch with a port for each guest, on which the host is the only other machine."""

from .host import run

NODES = ("n1", "n2")
FILE_SERVER = "nas"
GUESTS = (*NODES, FILE_SERVER)

HOST = "192.0.2.254"
ETCD_PORT, CLIENT_PORT, POWER_PORT = 2379, 7001, 7002
ETCD = f"http://{HOST}:{ETCD_PORT}"


def address(guest: str) -> str:
    return f"192.0.2.{GUESTS.index(guest) + 1}"


def peer(node: str) -> str:
    return NODES[1 - NODES.index(node)]


def create() -> None:
    ports = "".join(f"tuntap add {guest} mode tap\nlink set {guest} master switch up\n" for guest in GUESTS)
    run("ip", "-batch", "-", stdin=f"""link set lo up
        link add name switch address 02:00:00:00:00:fe type bridge
        address add {HOST}/24 dev switch
        link set switch up
        {ports}""")
    run("nft", """add table bridge lab
        add chain bridge lab between { type filter hook forward priority 0; }
        add chain bridge lab to_host { type filter hook input priority 0; }
        add chain bridge lab from_host { type filter hook output priority 0; }""")


def cut(node: str) -> None:
    """Cuts a node from the other guests and from etcd. Its client still hears it."""
    run("nft", f"""add rule bridge lab between iifname {node} drop
        add rule bridge lab between oifname {node} drop
        add rule bridge lab to_host iifname {node} tcp dport {ETCD_PORT} drop
        add rule bridge lab from_host oifname {node} tcp sport {ETCD_PORT} drop""")


def heal() -> None:
    run("nft", "flush table bridge lab")
