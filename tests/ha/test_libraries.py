"""Only a program that talks to etcd pays for libcurl."""

import socket

from support import BUILD, OCF_LINT, OCF_RUN, Case

OCF_HA = BUILD / "bin/ocf-ha"


class Libraries(Case):
    def loaded_by(self, *command):
        """The loader's own account, which has what is loaded on first use too."""
        account = self.call(*command, LD_DEBUG="files").stderr
        self.assertIn("file=libc.so", account)
        return account

    def test_the_runner_and_the_validator_load_no_library_of_the_stores(self):
        configuration = self.write("ha.toml", '[service.a.resource.b]\nagent = "ocf:ocfkit:marker"\n')
        for command in [OCF_RUN, "describe", "ocf:ocfkit:marker"], [OCF_LINT, configuration]:
            with self.subTest(command[0]):
                self.assertNotRegex(self.loaded_by(*command), "file=lib(curl|sqlite)")

    def test_the_engine_loads_libcurl_for_etcd_alone(self):
        self.assertNotIn("file=libcurl", self.loaded_by(OCF_HA, "status", "--state-dir", self.folder))
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            endpoint = f"http://127.0.0.1:{closed.getsockname()[1]}"
            self.assertIn("file=libcurl", self.loaded_by(OCF_HA, "status", "--etcd", endpoint))
