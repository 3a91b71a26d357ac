"""The process of the agent `writer`. Arguments: the journal, and the client's ADDRESS:PORT."""

import itertools
import os
import socket
import sys
import time


def append(path: str, line: bytes) -> None:
    """Opens the file anew, so that nothing but the cluster's order keeps its file system mounted."""
    journal = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o644)
    try:
        if os.write(journal, line) != len(line):
            sys.exit(f"{path} is full")
        os.fsync(journal)
    finally:
        os.close(journal)


def main() -> None:
    path, (address, port) = sys.argv[1], sys.argv[2].split(":")
    client = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    run = os.urandom(4).hex()
    append(path, b"\n")  # the last run may have left half a line
    for number in itertools.count(1):
        line = f"{os.uname().nodename} {run} {number}\n".encode()
        append(path, line)
        client.sendto(line, (address, int(port)))
        time.sleep(0.2)


if __name__ == "__main__":
    main()
