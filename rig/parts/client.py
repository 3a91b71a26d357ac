"""Writes 1, 2, 3... to a database, and prints each number that was acknowledged, with the time.

Arguments: a shell command that reads statements, and the statement, in which {} stands for the number.
"""

import contextlib
import itertools
import select
import subprocess
import sys
import time
from collections.abc import Iterator

PAUSE = 0.02
PATIENCE = 1.0


def converse(command: str, statement: str, numbers: Iterator[int]) -> None:
    """Returns at the first write that is not acknowledged."""
    client = subprocess.Popen(["bash", "-c", command], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL, bufsize=0)
    with client, contextlib.suppress(BrokenPipeError):
        assert client.stdin and client.stdout
        for number in numbers:
            client.stdin.write(f"{statement.format(number)}\n".encode())
            if not select.select([client.stdout], [], [], PATIENCE)[0] or client.stdout.readline() != b"1\n":
                return client.kill()
            print(number, time.clock_gettime(time.CLOCK_BOOTTIME), flush=True)
            time.sleep(PAUSE)


def main() -> None:
    numbers = itertools.count(1)
    while True:
        converse(sys.argv[1], sys.argv[2], numbers)
        time.sleep(0.1)


if __name__ == "__main__":
    main()
