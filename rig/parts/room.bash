# shellcheck shell=bash
# The first process of the rig. When its input closes it ends, and the kernel ends all the others.
# It starts in the build folder. Arguments: the folder of this file, Python, and the nodes.
set -eu
[[ $$ == 1 ]]
parts=$1 python=$2
shift 2

mount -n -t tmpfs -o mode=755 room /run
mkdir -p /run/rig/{bin,build,ocf/resource.d,san/{empty,volume/export,work}}
mount -n --no-canonicalize --bind . /run/rig/build
cd /run/rig

install "$parts/node.bash" bin/node
{ echo "#!$python -IS" && cat "$parts/fence_rig.py"; } >bin/fence_rig
chmod +x bin/fence_rig
install -D "$parts/writer" ocf/resource.d/rig/writer
ln -s /usr/lib/ocf/lib ocf/
ln -s /usr/lib/ocf/resource.d/{heartbeat,pacemaker} /run/rig/build/ocf/resource.d/ocfkit ocf/resource.d/

# A second tree of the same agents, each behind a wrapper that notes its actions.
for agent in heartbeat/{Filesystem,IPaddr2} pacemaker/Stateful ocfkit/replica rig/writer; do
    install -D "$parts/traced" "traced/resource.d/$agent"
done
touch san/trace san/volume/export/journal

ip link set lo up
ip link add name switch address 02:00:00:00:00:fe type bridge
ip address add 192.0.2.254/24 dev switch
ip link set switch up
nft add table bridge rig
nft add chain bridge rig cuts '{ type filter hook forward priority 0; }'
nft add chain bridge rig gateway '{ type filter hook input priority 0; }'

for node in "$@"; do
    mkdir -p "$node/disk"
    setsid "$python" -IS "$parts/board.py" "$node" </dev/null 2>>"$node/board.log" &
done
read -r _ || :
