# shellcheck shell=bash
# Starts Debian's corosync and Pacemaker on a node of the rig, with their default timings unless TOKEN_MS is set.
set -eu
[[ -d /run/rig/$HOSTNAME ]]

# A Pacemaker that panics writes there.
mount -n --bind -o ro /proc/sys /proc/sys
for folder in /var/lib/{pacemaker,corosync}; do mount -n -t tmpfs -o mode=755 private "$folder"; done
install -d -o hacluster -g haclient /var/lib/pacemaker/{,cib,pengine,cores,blackbox} /var/log/pacemaker /var/log/crmsh

# It looks for fence agents only in /usr/sbin.
install -D /dev/stdin /run/sbin/fence_rig <<'END'
#!/bin/sh
options=$(cat)
case $options in
*action=metadata*) echo '<resource-agent name="fence_rig"><parameters><parameter name="plug"/></parameters>
                         <actions><action name="off"/></actions></resource-agent>' ;;
*action=monitor*) ;;
*) echo "$options" | /run/rig/bin/fence_rig ;;
esac
END
mount -n -t overlay -o lowerdir=/run/sbin:/usr/sbin sbin /usr/sbin

install -D /run/rig/ocf/resource.d/rig/writer /run/agents/rig/writer
mount -n -t overlay -o lowerdir=/run/agents:/usr/lib/ocf/resource.d agents /usr/lib/ocf/resource.d

cat >/etc/corosync/corosync.conf <<END
totem {
    version: 2
    cluster_name: rig
    ${TOKEN_MS:+token: $TOKEN_MS}
    ${TOKEN_MS:+token_coefficient: 0}
}
system {
    sched_rr: no
    move_to_root_cgroup: no
}
resources {
    watchdog_device: off
}
logging {
    to_stderr: yes
    to_syslog: no
}
quorum {
    provider: corosync_votequorum
}
nodelist {
$(for number in 1 2 3; do printf 'node {\nname: n%s\nnodeid: %s\nring0_addr: 192.0.2.%s\n}\n' $number{,,}; done)
}
END
node start corosync
timeout 120 sh -c 'until corosync-cfgtool -s >/dev/null 2>&1; do sleep 0.2; done'
node start pacemaker
