"""An agent whose instances stack, and are only files."""

from run.harness import RunCase

PARAMETERS = """<parameter name="at" required="1"><content type="string"/></parameter>
    <parameter name="disk" required="1"><content type="string"/></parameter>
    <parameter name="on"><content type="string"/></parameter>
    <parameter name="primary"><content type="boolean" default="false"/></parameter>
    <parameter name="password"><content type="string"/></parameter>
    <parameter name="script"><content type="string"/></parameter>"""

PROFILE = """<parameter name="at" type="path"/><parameter name="on" type="path" list="space"/>
    <parameter name="primary"/>
    <identity kind="place" of="at" scope="node"/>
    <provides kind="path" of="at" unless="primary"/>
    <provides kind="path" of="at" if="primary" role="promoted"/>
    <needs kind="path" of="at" above="true" verb="stands in"/>
    <needs kind="path" of="on" verb="reads"/>"""

# An instance runs while the file NAME.state exists. NAME.ACTION, if it exists, is run first.
LAYER = """N=$OCF_RESOURCE_INSTANCE; S=$T/$N.state
[ ! -e "$T/$N.$1" ] || . "$T/$N.$1"
[ "$1" = monitor ] || echo "$1 $N" >>"$T/log"
case $1 in
start) [ -e "$S" ] || echo 0 >"$S"; [ ! -e "$T/$N.started" ] || . "$T/$N.started" ;;
promote) echo 8 >"$S" ;;
demote) echo 0 >"$S" ;;
stop) rm -f "$S" ;;
monitor) [ -e "$S" ] || exit 7; read -r code <"$S"; exit "${code:-0}" ;;
esac"""


class LayerCase(RunCase):
    def setUp(self):
        super().setUp()
        self.layer = self.agent("layer", PARAMETERS, PROFILE)
        program = self.folder / "ocf/resource.d/test/layer"
        roles = '<action name="promote" timeout="20s"/><action name="demote" timeout="20s"/></actions>'
        program.write_text(program.read_text().replace("</actions>", roles) + LAYER + "\n")
        self.write("log", "")

    def log(self):
        """What the agents have done since the last look."""
        lines = (self.folder / "log").read_text().splitlines()
        self.write("log", "")
        return lines

    def running(self):
        return sorted(path.stem for path in self.folder.glob("*.state"))
