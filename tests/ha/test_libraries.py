"""What runs for each action of an agent does not pay for the daemon's libraries."""

from support import BUILD, OCF_LINT, OCF_RUN, Case

DAEMONS_LIBRARIES = "file=lib(curl|sqlite|crypto|systemd|microhttpd)"


class Libraries(Case):
    def loaded_by(self, *command):
        """The loader's own account, which has what is loaded on first use too."""
        account = self.call(*command, LD_DEBUG="files").stderr
        self.assertIn("file=libc.so", account)
        return account

    def test_the_runner_and_the_validator_load_no_library_of_the_daemon(self):
        configuration = self.write("ha.toml", '[service.a.resource.b]\nagent = "ocf:ocfkit:marker"\n')
        for command in [OCF_RUN, "describe", "ocf:ocfkit:marker"], [OCF_LINT, configuration]:
            with self.subTest(command[0]):
                self.assertNotRegex(self.loaded_by(*command), DAEMONS_LIBRARIES)

    def test_nor_do_the_compatibility_tools(self):
        self.assertNotRegex(self.loaded_by(BUILD / "bin/ocf-ha-compat"), DAEMONS_LIBRARIES)
