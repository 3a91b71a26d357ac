"""A daemon that orders more than the one before it did."""

import signal

from ha.one_node import OneNodeCase, layer, resource


class DefaultOrder(OneNodeCase):
    def test_a_server_that_gains_a_lower_runs_on(self):
        text = (self.folder / "ocf/resource.d/test/layer").read_text()
        server = self.program("server", text.replace("</stackable>", '<stage is="server"/></stackable>'))
        self.write("old/server.xml",
                   f'<stackable version="1" agents="{server}"><stage is="none"/></stackable>')
        self.write("s.data.start", "pause s.web.state")  # so the server is the older of the two
        self.bring_up(resource("s.web", server, at="/web", disk="first") + layer("s.data", "/srv/data"),
                      "--profiles", "old")
        self.assertEqual(self.log(), ["start s.web", "start s.data"])
        self.end_daemon(signal.SIGKILL)
        self.write("s.web.monitor", '[ "$OCF_RESKEY_CRM_meta_interval" = 0 ] || echo >"$T/monitored"')
        self.launch()
        self.line_in("monitored")
        self.said("apply", "ha.toml", "--wait")
        self.assertEqual(self.log(), [])
        self.write("s.web.stop", "sleep 0.2")
        self.said("stop", "s", "--wait")
        self.assertEqual(self.log(), ["stop s.web", "stop s.data"])
