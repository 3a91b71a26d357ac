"""The second fence agent and fence_after in ocf-ha's configuration."""

from lint.test_services import NODES, dummy
from support.linting import LintCase

FIRST = '[node.n1]\nfence_agent = "f"\n'


class Fencing(LintCase):
    def test_bad_values_are_refused_with_their_line(self):
        first, second = NODES + FIRST, NODES + FIRST + 'second_fence_agent = "g"\n'
        for text, line, cause in (
            (NODES + '[node.n1]\nsecond_fence_agent = "g"\n', 4, "but no fence_agent"),
            (first + 'second_fence_agent = "f"\n', 5, "the same as its first"),
            (first + 'second_fence_agent = "../g"\n', 5, "a program's name"),
            (first + "second_fence_options.ip = 1\n", 5, "no second_fence_agent"),
            (first + 'second_fence_secrets.password = "/a"\n', 5, "no second_fence_agent"),
            (first + "second_fence_agent_timeout = 9\n", 5, "no second_fence_agent"),
            (second + 'second_fence_agent_timeout = "2h"\n', 6, "a duration"),
            (second + 'second_fence_options.ip = "a\\naction=on"\n', 6, "one line"),
            (second + 'second_fence_options.a = 1\nsecond_fence_secrets.a = "/a"\n', 7, "in both"),
            (NODES + 'fence_after = "1s"\n', 3, "from 2s"),
        ):
            self.check_refused(text, line, cause)

    def test_one_program_may_serve_two_devices(self):
        text = NODES + FIRST + 'second_fence_agent = "f"\nsecond_fence_options.ip = "192.0.2.9"\n'
        self.assertEqual(self.findings(text + dummy("a")), [])

    def test_an_unsafe_second_agent_is_found_at_its_line(self):
        (finding,) = self.findings(NODES + FIRST + 'second_fence_agent = "fence_scsi"\n' + dummy("a"))
        self.assertEqual((finding["rule"], finding["line"]), ("unsafe-fence-agent", 5))

    def test_a_fence_after_that_can_have_no_effect_is_a_warning(self):
        for text, cause in (('fence_after = "2s"\n', "no node has a fence agent"),
                            ('fence_after = "12s"\n' + FIRST, "fenced after 12s anyway"),
                            ('fence_after = "2s"\nfence_timeout = "3s"\n' + FIRST, "3/5 of fence_timeout")):
            (finding,) = self.findings(NODES + text + dummy("a"))
            self.assertEqual((finding["severity"], finding["line"]), ("warning", 3))
            self.assertIn(cause, finding["message"])
        self.assertEqual(self.findings(NODES + 'fence_after = "11s"\n' + FIRST + dummy("a")), [])
