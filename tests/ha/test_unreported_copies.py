"""A copy of a clone starts without a word from the master, so its node keeps a note for the next daemon."""

import shutil

from ha.daemons import DaemonCase
from ha.one_node import layer

POOL = '[service.pool]\nclone = true\nstate = "stopped"\n' + layer("pool.base", "/srv")


class AgentGoesMissing(DaemonCase):
    def test_a_copy_that_the_store_does_not_know_counts_as_active(self):
        store, earlier = self.folder / "store", self.folder / "earlier"
        self.serve(POOL)
        self.await_master()
        self.terminate()
        shutil.copytree(store, earlier, symlinks=True)
        self.serve(POOL)
        self.await_master()
        self.said("start", "pool")
        self.await_running("pool.base")
        self.kill(self.daemon)
        shutil.rmtree(store)
        earlier.rename(store)
        for action in "monitor", "stop":
            self.write(f"pool.base.{action}", "exit 5")
        self.serve(POOL)
        self.await_log("stop of pool.base gave 5")
