"""A correct agent that runs a daemon, and the bugs that are planted in it."""

# It is a main process with one worker. It writes its own pid file, and then says that it is ready.
DAEMON = """#!/bin/sh
trap 'kill -9 $worker; wait; rm -f "$1/ready"; exit' TERM
tail -f /dev/null & worker=$!
echo $$ >"$1/served.pid"
: >"$1/ready"
wait
"""

AGENT = """#!/bin/sh
D=$OCF_RESKEY_folder
P=$D/served.pid

alive() {
    pid=$(cat "$P" 2>/dev/null) && grep -qsaF "$D/served" "/proc/$pid/cmdline"
}
launch() {
    "$D/served" "$D" >/dev/null 2>&1 &
}
start() {
    alive && return 0
    rm -f "$P" "$D/ready"
    launch
    until [ -e "$D/ready" ]; do sleep 0.01; done
}
stop() {
    if alive; then
        kill "$pid"
        while kill -0 "$pid" 2>/dev/null; do sleep 0.01; done
    fi
    rm -f "$P"
}
monitor() {
    alive || return 7
    [ -e "$D/ready" ] || return 1
}

case $1 in
meta-data) cat <<'END'
<?xml version="1.0"?>
<resource-agent name="served">
<version>1.1</version>
<parameters>
<parameter name="folder" required="1" unique-group="folder">
<longdesc lang="en">Folder</longdesc><shortdesc lang="en">Folder</shortdesc><content type="string"/>
</parameter>
</parameters>
<actions>
<action name="start" timeout="60s"/><action name="stop" timeout="60s"/>
<action name="monitor" timeout="60s" interval="10s"/>
<action name="validate-all" timeout="60s"/><action name="meta-data" timeout="60s"/>
</actions>
</resource-agent>
END
;;
validate-all) [ -d "$D" ] || exit 6 ;;
start | stop | monitor) "$1" ;;
*) exit 3 ;;
esac
"""

LAUNCH = '"$D/served" "$D" >/dev/null 2>&1 &'
IF_STARTED = "alive && return 0"
UNTIL_READY = 'until [ -e "$D/ready" ]; do sleep 0.01; done'
KILL = 'kill "$pid"'
UNTIL_GONE = 'while kill -0 "$pid" 2>/dev/null; do sleep 0.01; done'
IF_STOPPED = "alive || return 7"
IS_OURS = 'grep -qsaF "$D/served" "/proc/$pid/cmdline"'
READY = ': >"$1/ready"'
RECURRING = '[ "$OCF_RESKEY_CRM_meta_interval" != 0 ]'
BASH = ("#!/bin/sh\nD=", "#!/bin/bash\nD=")
LISTEN = """python3 -c 'import signal, socket, sys
server = socket.create_server(("127.0.0.1", 0)); open(sys.argv[1], "w"); signal.pause()' "$1/listens" """
# A daemon that waits for the monitors is late however busy the machine is.
NOTES_ACTIONS = ('"$1" ;;', ': >"$D/last"; "$1"; code=$?; '
                 'echo "$1 $OCF_RESKEY_CRM_meta_interval" >"$D/last"; exit $code ;;')


def after(action):
    return f'until grep -q "{action}" "$1/last"; do sleep 0.05; done'


SLOW_EXIT = (*NOTES_ACTIONS, "trap 'kill -9", f"trap '{after('monitor')}; sleep 2; kill -9")

# Each is a name, and pairs of old and new text in the agent or the daemon.
CORRECT = [
    ("plain",),
    ("under bash", *BASH),
    ("double fork and setsid", LAUNCH, f"(setsid {LAUNCH})"),
    ("cleared environment", LAUNCH, f"env -i PATH=/usr/bin:/bin {LAUNCH}"),
    ("a crash is a failure", IF_STOPPED, 'alive || { [ -e "$P" ] && return 1; return 7; }'),
    ("monitor removes a stale file", IF_STOPPED, 'alive || { rm -f "$P"; return 7; }'),
    ("the shell says that a process is gone", UNTIL_GONE, UNTIL_GONE.replace(" 2>/dev/null", "")),
    ("another program names a line", "stop() {",
     'stop() { echo "/etc/served.conf: line 3: syntax error" >&2'),
    ("listens before start returns", "tail -f /dev/null", LISTEN, READY,
     f'until [ -e "$1/listens" ]; do sleep 0.01; done; rm "$1/listens"; {READY}'),
]

# What is reported, a phrase in the report, and the edits.
BUGS = [
    # A daemon that survives stop
    ("FAIL no-survivors", "served (pid", KILL, ":", UNTIL_GONE, ""),
    ("FAIL no-survivors", "served (pid", LAUNCH, f"(setsid {LAUNCH})", KILL, 'kill -CONT "$pid"',
     UNTIL_GONE, ""),
    ("FAIL no-survivors", "tail (pid", KILL, 'kill -9 "$pid"'),
    ("FAIL no-survivors", "tail (pid", READY, f"(env -i setsid tail -f /dev/null &); {READY}"),
    ("WARN no-survivors", "sleep (pid", READY, f"sleep 600 & {READY}", "; wait; rm", "; rm"),
    ("FAIL stop, FAIL no-survivors", "had to be killed", KILL, "return 0"),
    # A stop that returns before the daemon is down
    ("FAIL stop-waits", "stop returned before served", UNTIL_GONE, "", *SLOW_EXIT),
    ("FAIL stop-waits", "stop returned before served", UNTIL_GONE, UNTIL_READY.replace("-e", "! -e"),
     *SLOW_EXIT, "trap 'until", "trap 'rm \"$1/ready\"; until"),
    # A second daemon
    ("FAIL single-daemon", "beside served", IF_STARTED, ""),
    ("FAIL single-daemon", "beside served", IF_STARTED,
     'alive && { mkdir -p "$D/spare"; (setsid "$D/served" "$D/spare" &); return; }'),
    ("WARN single-daemon", "replaced", IF_STARTED, "stop"),
    # A start that returns before the service is ready, or for one that does not stay
    ("FAIL monitor-started", "before the service is ready", UNTIL_READY, "",
     *NOTES_ACTIONS, "tail -f", after("monitor") + "; tail -f"),
    ("FAIL monitor-started", "before the service is ready", UNTIL_READY,
     'until alive; do sleep 0.01; done', *NOTES_ACTIONS, READY,
     f"{after('monitor')}; {READY}"),
    ("WARN start-waits", "before the daemon listened", *NOTES_ACTIONS, "tail -f /dev/null",
     f"({after('monitor [1-9]')}; sleep 1.5; exec {LISTEN})"),
    ("FAIL stays-started", "a while after start", *NOTES_ACTIONS, "\nwait\n",
     f"\n{after('monitor [1-9]')}; sleep 1.5; kill $$\n"),
    # A stale pid file, and a monitor that ignores the process
    ("FAIL crash-monitor", "served.pid was stale", IF_STOPPED, '[ -e "$P" ] || return 7'),
    ("FAIL crash-monitor", "a probe should give 7", IF_STOPPED,
     f'if {RECURRING}; then alive; else [ -s "$P" ]; fi || return 7'),
    ("FAIL crash-monitor", "should give 7", IF_STOPPED, '[ -e "$D/ready" ] || return 7', '    rm -f "$P"\n',
     '    rm -f "$P" "$D/ready"\n'),
    ("FAIL crash-start", "start gave 0, and then", IF_STARTED, '[ -e "$P" ] && return 0'),
    ("FAIL crash-start", "start should give 0", IF_STARTED, IF_STARTED + '; [ ! -e "$P" ] || return 1'),
    # A number that has passed to another process
    ("WARN reused-pid-monitor, WARN reused-pid-stop", "stop killed another", IS_OURS, 'kill -0 "$pid"'),
    ("WARN reused-pid-monitor", "took another process", IF_STOPPED,
     '[ -s "$P" ] && [ -d "/proc/$(cat "$P")" ] || return 7'),
    ("WARN reused-pid-stop", "stop killed another", '    rm -f "$P"\n',
     '    [ ! -s "$P" ] || kill -9 "$(cat "$P")"; rm -f "$P"\n'),
    # A monitor that repairs
    ("FAIL monitor-passive", "monitor started served", IF_STOPPED, '[ -e "$P" ] || return 7; start'),
    ("FAIL monitor-passive", "monitor started served", IF_STOPPED,
     f'alive || {{ [ -e "$P" ] || return 7; {RECURRING} && (setsid {LAUNCH}); return 1; }}'),
    ("FAIL monitor-passive", "the first probe started served", IF_STOPPED, "start"),
    # A stop that fails after a crash
    ("FAIL crash-stop", "stop should give 0", "if alive; then", 'if pid=$(cat "$P" 2>/dev/null); then', KILL,
     f"alive && {KILL} || return 1"),
    ("FAIL crash-stop", "after a crash, stop should", IF_STOPPED, 'alive || { rm -f "$P"; return 7; }',
     "stop() {", 'stop() { alive || [ ! -e "$P" ] || return 7'),
    ("FAIL crash-stop", "after stop, a probe", IF_STOPPED, 'alive || { [ -e "$P" ] && return 1; return 7; }',
     "stop() {", "stop() { alive || return 0"),
    # Shell errors
    ("FAIL shell-errors", "ocf_lgo: not found", "start() {", "start() { ocf_lgo info starting"),
    ("FAIL shell-errors", "unexpected operator", "stop() {", 'stop() { [ "$D" == x ]'),
    ("FAIL shell-errors", "Illegal number", "monitor() {", 'monitor() { [ "$limit" -gt 1 ]'),
    ("FAIL shell-errors", "command not found", *BASH, "validate-all) ", "validate-all) chek_binary; "),
    ("FAIL shell-errors", "unary operator expected", *BASH, "stop() {", "stop() { [ $force = yes ]"),
    ("FAIL shell-errors", "syntax error", *BASH, "start() {", "start() { (printf busy >&2; eval 'if then')"),
    ("WARN shell-errors", "cannot open", 'pid=$(cat "$P" 2>/dev/null)', 'read -r pid <"$P"'),
    # A need for the caller's environment
    ("FAIL environment", "caller's PATH", "start() {", "start() { served-check || return 5"),
    ("FAIL environment", "served-check: not found", "stop() {", "stop() { served-check"),
    ("FAIL environment", "caller's HOME", "start() {", 'start() { [ -f "$HOME/agent" ] || return 1'),
    ("FAIL environment", "caller's SITE", "validate-all) ", 'validate-all) : "${SITE:?}"; '),
    ("FAIL environment", "but for the caller", "P=$D/served.pid", "export P=$D/served$USER.pid",
     '"$1/served.pid"', '"$P"'),
    ("FAIL environment", "working folder", "validate-all) ", "validate-all) [ -x bin/sh ] || exit 5; "),
    ("WARN environment", "left served.log", "start() {", 'start() { [ "$(pwd)" = / ] || : >served.log'),
]
