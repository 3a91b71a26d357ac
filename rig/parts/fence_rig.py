"""A fence agent for the rig's nodes. Like those of fence-agents, it reads NAME=VALUE lines."""

import socket
import sys


def main() -> None:
    options = {name: value for name, _, value in (line.strip().partition("=") for line in sys.stdin)}
    if options.get("action") != "off" or "plug" not in options:
        sys.exit("fence_rig needs action=off and plug=NODE")
    with socket.socket(socket.AF_UNIX) as board:
        board.connect(f"/run/rig/{options['plug']}/power")
        board.sendall(b"off\n")
        if not board.recv(64).startswith(b"0 "):
            sys.exit("the node is still on")


if __name__ == "__main__":
    main()
