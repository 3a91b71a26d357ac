"""ocf:ocfkit:mount on real mounts, inside fresh namespaces."""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import textwrap
import unittest

from run.test_stock_races import Namespaces
from support import BUILD, OCF_LINT, OCF_RUN, SOURCE, STOCK_AGENTS, Case, needs

AGENT = BUILD / "ocf/resource.d/ocfkit/mount"

HELPERS = r"""
die() { echo "FAILED: $*" >&2; exit 1; }
# The agent alone, in Pacemaker's environment.
agent() {
    action=$1; shift
    for word; do set -- "$@" "OCF_RESKEY_$word"; shift; done
    (umask 026; exec env -i HA_RSCTMP="$HA_RSCTMP" OCF_ROOT=/usr/lib/ocf OCF_RESOURCE_INSTANCE=r \
        OCF_RA_VERSION_MAJOR=1 OCF_RA_VERSION_MINOR=1 OCF_EXIT_REASON_PREFIX=ocf-exit-reason: \
        OCF_CHECK_LEVEL="${LEVEL-0}" OCF_RESKEY_CRM_meta_timeout="${TIMEOUT-60000}" "$@" "$AGENT" "$action")
}
gives() {
    wanted=$1; shift
    got=0; agent "$@" 2>"$LOG" || got=$?
    [ $got = "$wanted" ] || die "$* gave $got, not $wanted: $(cat "$LOG")"
}
said() { grep -qF -- "$1" "$LOG" || die "'$1' is not in: $(cat "$LOG")"; }
layers() {
    n=$(findmnt -rn -o TARGET | grep -cxF "$2" || :)
    [ "$n" = "$1" ] || die "$n mounts at $2, not $1"
}
# occupy COMMAND: runs it in a shell that then sleeps. The pid is left in $!.
occupy() {
    sh -c "$1; exec ${2-sleep} 600" >/dev/null 2>&1 &
    until [ "$(cat /proc/$!/comm)" = sleep ]; do sleep 0.005; done
}
runs() { grep -qs '^State:.[^ZX]' /proc/$1/status; }
alive() { for pid; do runs $pid || die "bystander $pid was killed"; done; }
died() { got=0; wait $2 || got=$?; [ $got = $((128 + $1)) ] || die "$2 ended with $got, not by signal $1"; }
loop() {
    truncate -s 8M "$1" && mkfs.${2-ext4} -q "$1"
    LOOP=$(losetup -f --show "$1")
}
LOG=$PWD/log
VOL="device=vol fstype=tmpfs directory=$D/vol"
BIND="device=$D/vol/share directory=$D/bind fstype=none options=bind"
RBIND="device=$D/vol/share directory=$D/bind fstype=none options=rbind"
"""

# A device that is detached while open goes at the last close, so not even SIGKILL leaks it.
EXT4 = """loop one.img; exec 4<$LOOP; losetup -d $LOOP
VOL="device=$LOOP fstype=ext4 directory=$D/vol"
"""

HOLDER = """import ctypes, mmap, os, sys, threading, time
libc = ctypes.CDLL(None)
way, folder, ready = sys.argv[1:]
def rest():
    os.mkdir(ready)
    time.sleep(600)
def in_thread():
    assert libc.unshare(0x200) == 0  # CLONE_FS
    os.chdir(folder)
    rest()
if way == "map":
    file = os.open(folder + "/file", os.O_RDONLY)
    libc.mmap(None, ctypes.c_size_t(1), mmap.PROT_READ, mmap.MAP_SHARED, file, ctypes.c_long(0))
    os.close(file)
    rest()
elif way == "root":
    os.chroot(folder)
    rest()
else:
    threading.Thread(target=in_thread).start()
"""


def has_loop_devices():
    if os.geteuid() != 0:
        return False
    with tempfile.NamedTemporaryFile() as image:
        image.truncate(1 << 20)
        attached = subprocess.run(["losetup", "-f", "--show", image.name], capture_output=True, text=True)
        if attached.returncode == 0:
            subprocess.run(["losetup", "-d", attached.stdout.strip()], check=True)
        return attached.returncode == 0


@needs("unshare", "findmnt")
class MountCase(Namespaces):
    SETUP = ""

    def play(self, script):
        self.env.update(AGENT=str(AGENT), PYTHON=sys.executable)
        return self.inside(HELPERS + self.SETUP + textwrap.dedent(script))


class Scenarios:
    """They run on each kind of file system."""

    def test_life_cycle(self):
        self.play("""
            gives 0 validate-all $VOL; gives 7 monitor $VOL; gives 0 stop $VOL
            gives 0 start $VOL options=noexec; gives 0 start $VOL; gives 0 start $VOL directory=$D//alias/.
            layers 1 $D/vol; findmnt -no OPTIONS $D/vol | grep -q noexec
            gives 0 monitor $VOL; LEVEL=10 gives 0 monitor $VOL; LEVEL=20 gives 0 monitor $VOL
            gives 0 stop $VOL; layers 0 $D/vol
            gives 0 stop $VOL; gives 7 monitor $VOL""")

    def test_parallel_starts_mount_once(self):
        self.play("""
            for round in 1 2 3 4 5 6 7 8 9 10; do
                [ "$(together 'agent start $VOL' 'agent start $VOL directory=$D/alias')" = "0 0 " ]
                layers 1 $D/vol
                [ "$(together 'agent stop $VOL' 'agent stop $VOL')" = "0 0 " ]
                layers 0 $D/vol
            done""")

    def test_a_strangers_mount_is_not_covered_unmounted_or_cleared(self):
        self.play("""
            mount -t tmpfs stranger $D/vol; occupy "cd $D/vol"
            gives 1 monitor $VOL; said "holds tmpfs stranger"
            gives 1 start $VOL; gives 0 stop $VOL; layers 1 $D/vol; alive $!""")

    def test_start_hides_nothing(self):
        self.play("""
            mkdir $D/vol/.sub; mount -t tmpfs child $D/vol/.sub
            gives 1 start $VOL; said "would hide"; layers 0 $D/vol""")

    def test_a_hidden_mount(self):
        self.play("""
            for cover in $D/up $D/up/vol; do
                HERE="$VOL directory=$D/up/vol"
                gives 0 start $HERE
                mount -t tmpfs cover $cover; mkdir -p $D/up/vol; occupy "cd $D/up/vol"
                gives 1 monitor $HERE; said "hidden by tmpfs cover"
                gives 1 start $HERE; gives 1 stop $HERE; alive $!
                kill $!; died 15 $!; umount $cover
                gives 0 monitor $HERE; gives 0 stop $HERE; layers 0 $D/up/vol
            done""")

    def test_stop_leaves_a_mount_on_top_and_all_users(self):
        self.play("""
            gives 0 start $VOL; mkdir $D/vol/sub; mount -t tmpfs child $D/vol/sub; occupy "cd $D/vol"
            gives 1 stop $VOL; said "is mounted on it"; layers 1 $D/vol/sub; alive $!""")

    def test_a_busy_bind_costs_only_its_own_users(self):
        self.play("""
            gives 0 start $VOL; mkdir $D/vol/share $D/vol/other $D/bind2; touch $D/vol/share/file
            for force in true safe; do
                mkdir -p $D/bind; occupy "cd $D/bind"; covered=$!
                gives 0 start $BIND
                occupy "cd $D/bind"; user=$!
                occupy "cd $D/vol/other"; neighbour=$!
                occupy "cd $D/vol/share; exec 7<file"; in_source=$!
                occupy "cd $D/bind2"; namesake=$!
                gives 0 stop $BIND force_unmount=$force
                layers 0 $D/bind; died 15 $user; alive $covered $neighbour $in_source $namesake
            done""")

    def test_a_bind_that_was_made_before_its_source_was_mounted(self):
        self.play("""
            mkdir $D/vol/share; gives 0 start $BIND; gives 0 start $VOL; mkdir $D/vol/share
            gives 1 monitor $BIND; said stale; gives 1 start $BIND
            rm -r "$HA_RSCTMP"
            gives 0 stop $BIND; layers 0 $D/bind; gives 0 start $BIND; gives 0 monitor $BIND""")

    def test_a_bind_that_lost_its_source(self):
        self.play("""
            gives 0 start $VOL
            for loss in "rmdir share; mkdir share" "mv share old; mkdir share" "cd /; umount $D/vol"; do
                mkdir -p $D/vol/share; gives 0 start $BIND; (cd $D/vol; eval "$loss")
                gives 1 monitor $BIND; said stale
                gives 0 stop $BIND; layers 0 $D/bind; gives 7 monitor $BIND
            done""")


class OnSharedTmpfs(Scenarios, MountCase):
    """As under systemd, which shares every mount."""

    SETUP = "mount --make-shared $D\n"


class OnTmpfs(Scenarios, MountCase):
    def test_each_kind_of_user(self):
        self.write("holder.py", HOLDER)
        self.play("""
            gives 0 start $VOL; echo text >$D/vol/file; cp "$(command -v sleep)" $D/vol
            occupy "cd $D/vol"; users=$!
            occupy "exec 7<$D/vol/file"; users="$users $!"
            occupy "exec 7>$D/vol/gone; rm $D/vol/gone"; users="$users $!"
            occupy : $D/vol/sleep; users="$users $!"
            occupy "cd $D/vol"; kill -STOP $!; users="$users $!"
            for way in map root thread; do
                [ $way = root ] && ready=/root || ready=$D/vol/$way
                "$PYTHON" holder.py $way $D/vol $ready & users="$users $!"
                until [ -d $D/vol/$way ]; do alive $!; sleep 0.01; done
            done
            gives 0 stop $VOL
            for user in $users; do died 15 $user; done""")

    def test_the_same_path_in_another_namespace_is_another_mount(self):
        self.play("""
            gives 0 start $VOL
            occupy "cd $D/vol" "unshare --mount sleep"; elsewhere=$!
            occupy "cd $D/vol"
            gives 0 stop $VOL; died 15 $!; alive $elsewhere""")

    def test_term_then_kill(self):
        self.play("""
            gives 0 start $VOL; occupy "cd $D/vol; trap '' TERM"
            # On a loaded machine the first stop may run out of time before the user is gone.
            TIMEOUT=1000 agent stop $VOL 2>$LOG || :
            said "SIGKILL to $!"; died 9 $!; gives 0 stop $VOL""")

    def test_no_signals_if_so_asked_and_none_for_the_caller(self):
        self.play("""
            gives 0 start $VOL; occupy "cd $D/vol"
            TIMEOUT=200 gives 1 stop $VOL force_unmount=false; said "used by $! (sleep)"; alive $!
            (cd $D/vol; TIMEOUT=200 gives 1 stop $VOL); layers 1 $D/vol""")

    def test_a_true_mount_stops_without_its_bind(self):
        self.play("""
            gives 0 start $VOL; mkdir $D/vol/share; gives 0 start $BIND; occupy "cd $D/bind"
            gives 0 stop $VOL; layers 1 $D/bind; alive $!; gives 1 monitor $BIND""")

    def test_a_busy_bind_from_the_root_file_system(self):
        self.play("""
            mkdir on-root; gives 0 start $BIND device=$PWD/on-root
            occupy "cd $PWD/on-root"; bystander=$!
            occupy "cd $D/bind"
            gives 0 stop $BIND device=$PWD/on-root; died 15 $!; alive $bystander""")

    def test_a_record_does_not_pass_to_a_later_mount(self):
        self.play("""
            mkdir $D/vol/share; gives 0 start $BIND; umount $D/bind; mount --bind $D/source $D/bind
            gives 1 monitor $BIND; gives 0 stop $BIND; layers 1 $D/bind""")

    def test_parent_and_child_never_hide_each_other(self):
        self.play("""
            CHILD="device=child fstype=tmpfs directory=$D/vol/sub"
            for round in 1 2 3 4 5 6 7 8 9 10; do
                together 'agent start $CHILD' 'agent start $VOL'
                gives 0 monitor $CHILD; gives 0 stop $CHILD; gives 0 stop $VOL
            done""")

    def test_rbind_takes_its_own_submounts_and_not_the_sources(self):
        for sharing in ("private", "shared"):
            for maker in ("gives 0 start $RBIND", "mkdir $D/bind; mount --rbind $D/vol/share $D/bind"):
                with self.subTest(sharing=sharing, maker=maker):
                    self.play(f"""
                        mount --make-{sharing} $D; S=$D/vol/share; mkdir -p $S/sub $S/late
                        mount -t tmpfs sub $S/sub; mkdir $S/sub/deep; mount -t tmpfs deep $S/sub/deep
                        {maker}; mount -t tmpfs late $S/late
                        layers 1 $D/bind/sub/deep; layers {int(sharing == "shared")} $D/bind/late
                        occupy "cd $S/sub/deep"; bystander=$!
                        occupy "cd $D/bind/sub/deep"
                        gives 0 monitor $RBIND; gives 0 stop $RBIND; died 15 $!; alive $bystander
                        layers 0 $D/bind; layers 1 $S/sub; layers 1 $S/sub/deep; layers 1 $S/late
                        cd /; umount -l $D; rmdir $D""")

    def test_rbind_keeps_a_submount_that_its_source_has_dropped(self):
        self.play("""
            mkdir -p $D/vol/share/sub; mount -t tmpfs sub $D/vol/share/sub
            gives 0 start $RBIND; umount $D/vol/share/sub; gives 0 start $RBIND
            gives 0 stop $RBIND; layers 0 $D/bind""")

    def test_rbind_leaves_a_strangers_submount(self):
        self.play("""
            mount --make-shared $D; mkdir -p $D/vol/share/sub $D/vol/share/new $D/bind
            mount -t tmpfs sub $D/vol/share/sub
            for maker in "gives 0 start $RBIND" "mount --rbind $D/vol/share $D/bind"; do
                $maker; mount -t tmpfs stranger $D/bind/new; gives 0 start $RBIND
                gives 1 stop $RBIND; said stranger; layers 1 $D/bind/new; layers 1 $D/bind/sub
                umount $D/bind/new; gives 0 stop $RBIND
            done""")

    def test_a_stopped_rbind_leaves_no_copy_in_a_services_namespace(self):
        self.play("""
            mount --make-shared $D; mkdir -p $D/vol/share/sub; mount -t tmpfs sub $D/vol/share/sub
            occupy : "unshare --mount --propagation slave sleep"
            gives 0 start $RBIND; grep -q " $D/bind/sub " /proc/$!/mountinfo
            gives 0 stop $RBIND
            ! grep " $D/bind" /proc/$!/mountinfo || die "a copy is left"
            grep -q " $D/vol/share/sub " /proc/$!/mountinfo""")

    def test_propagation_does_not_take_a_strangers_mount(self):
        self.play("""
            mount --make-shared $D; mkdir mirror; mount --bind $D mirror; mount --make-slave mirror
            gives 0 start $VOL; umount mirror/vol; mount -t tmpfs stranger mirror/vol
            gives 1 stop $VOL; said propagation; layers 1 $PWD/mirror/vol""")

    def test_odd_binds(self):
        self.play(r"""
            echo text >$D/file
            gives 0 start $BIND device=$D/file directory=$D/new/file options=bind,ro
            [ "$(cat $D/new/file)" = text ] && [ "$(stat -c %a $D/new)" = 755 ] || die "a wrong mount point"
            ! touch $D/new/file || die "it is writable"
            gives 0 stop $BIND device=$D/file directory=$D/new/file; layers 0 $D/new/file
            for pair in "source:source" "vol/share:vol" "source:a b\\c	d"; do
                mkdir -p $D/vol/share
                set -- "device=$D/${pair%:*}" "directory=$D/${pair#*:}" options=bind
                gives 7 monitor "$@"; gives 0 start "$@"; gives 0 start "$@"; gives 0 monitor "$@"
                gives 0 stop "$@"; gives 7 monitor "$@"
            done
            gives 5 start $BIND device=$D/absent; gives 7 monitor $BIND device=$D/absent""")

    def test_a_network_mount_goes_through_its_helper(self):
        self.write("sbin/mount.nfs", """#!/bin/sh
            echo "$@" >>"$HA_RSCTMP/calls"
            case $1 in down:*) exit 32 ;; lazy:*) exit 0 ;; esac
            exec /bin/mount -i -t tmpfs "192.0.2.1:${1#*:}" "$2"
            """, 0o755)
        self.play("""
            mount --bind sbin /sbin
            NFS="fstype=nfs directory=$D/vol options=vers=4,password=hunter2"
            gives 0 start $NFS device=server:/export; gives 0 start $NFS device=server:/export
            [ "$(grep -c "^server:/export $D/vol -o .*vers=4" "$HA_RSCTMP/calls")" = 1 ]
            gives 0 monitor $NFS device=server:/export
            gives 1 monitor $NFS device=server:/other; gives 0 stop $NFS device=server:/other; layers 1 $D/vol
            gives 0 stop $NFS device=server:/export; layers 0 $D/vol
            gives 1 start $NFS device=lazy:/export; said "mounted nothing"
            gives 1 start $NFS device=down:/export; said "exited with 32"
            ! grep hunter2 $LOG || die "a secret is shown"
            """)

    @needs("crm_resource", "cibadmin")
    def test_under_pacemakers_own_executor(self):
        self.play("""
            mkdir -p agents/ocfkit; cp "$AGENT" agents/ocfkit; mount --bind agents /usr/lib/ocf/resource.d
            cibadmin --empty >cib.xml; export CIB_file=$PWD/cib.xml
            cibadmin --create --scope resources --xml-text "
                <primitive id='data' class='ocf' provider='ocfkit' type='mount'><instance_attributes id='a'>
                <nvpair id='b' name='device' value='vol'/><nvpair id='c' name='fstype' value='tmpfs'/>
                <nvpair id='d' name='directory' value='$D/vol'/></instance_attributes></primitive>"
            pacemaker() { crm_resource --resource data --force-$1 >&2 && echo 0 || echo $?; }
            [ "$(pacemaker check)$(pacemaker start)$(pacemaker check)" = 700 ]; layers 1 $D/vol
            occupy "cd $D/vol"
            [ "$(pacemaker stop)$(pacemaker check)" = 07 ]; died 15 $!""")

    def test_codes_for_bad_parameters(self):
        self.play("""
            for bad in directory= directory=relative directory=/ device= fstype=none options=remount \\
                       options=bg run_fsck=maybe force_unmount=maybe "options=bind device=relative" \\
                       "fstype=ext4 CRM_meta_clone_max=2" "fstype=xfs options=ro CRM_meta_clone_max=2"; do
                gives 6 validate-all $VOL $bad; said ocf-exit-reason:
                gives 6 start $VOL $bad; gives 0 stop $VOL $bad
            done
            for device in /dev/absent LABEL=ocfkit-absent; do
                set -- device=$device fstype=ext4 directory=$D/absent/vol
                gives 7 monitor "$@"; gives 0 stop "$@"; gives 0 validate-all "$@"
            done
            set -- device=/dev/absent fstype=ext4 directory=$D/vol
            gives 5 start "$@"; LEVEL=10 gives 5 validate-all "$@"
            gives 3 promote $VOL
            gives 0 start $VOL CRM_meta_clone_max=2; gives 6 stop $VOL device=""")


@needs("losetup", "mkfs.btrfs", "btrfs")
class OnBtrfs(MountCase):
    SETUP = """truncate -s 128M one.img; mkfs.btrfs -q one.img >/dev/null
LOOP=$(losetup -f --show one.img); exec 4<$LOOP; losetup -d $LOOP
VOL="device=$LOOP fstype=btrfs directory=$D/vol"
mkdir -p top $D/vol; mount $LOOP top; mkdir top/folder
btrfs -q subvolume create top/a; btrfs -q subvolume create top/b
"""

    @classmethod
    def setUpClass(cls):
        if not has_loop_devices():
            raise unittest.SkipTest("no loop device can be attached")

    def test_with_no_subvolume_named_only_the_default_is_its_own(self):
        self.play("""
            mount -o subvol=a $LOOP $D/vol
            gives 1 monitor $VOL; said "[/a], and not the default subvolume of $LOOP"
            gives 1 start $VOL fstype=; gives 0 stop $VOL; layers 1 $D/vol
            btrfs subvolume set-default top/a; gives 0 monitor $VOL; gives 0 stop $VOL; layers 0 $D/vol
            mount -o subvolid=5 $LOOP $D/vol; gives 1 monitor $VOL
            btrfs subvolume set-default 5 top; gives 0 monitor $VOL; umount $D/vol
            mount --bind top/folder $D/vol; gives 1 monitor $VOL; gives 1 monitor $VOL options=subvolid=5""")

    def test_its_own_mount_outlasts_a_change_of_the_default(self):
        self.play("""
            gives 0 start $VOL; btrfs subvolume set-default top/b
            gives 0 monitor $VOL; gives 0 stop $VOL; layers 0 $D/vol""")

    def test_a_wrong_subvolume_is_named_with_the_wanted_one(self):
        self.play("""
            gives 0 start $VOL options=subvol=a; gives 0 monitor $VOL options=subvolid=256
            gives 1 monitor $VOL options=subvol=b; said "[/a], and not subvolume b of $LOOP"
            gives 1 monitor $VOL options=subvolid=257; said "and not subvolume 257 of $LOOP"
            gives 0 stop $VOL options=subvol=/a/; layers 0 $D/vol""")


@needs("losetup", "mkfs.ext4")
class OnExt4(Scenarios, MountCase):
    SETUP = EXT4

    @classmethod
    def setUpClass(cls):
        if not has_loop_devices():
            raise unittest.SkipTest("no loop device can be attached")

    def test_the_wrong_device(self):
        self.play("""
            first=$LOOP; loop two.img; exec 5<$LOOP; losetup -d $LOOP
            ln -s $first disk-link; LINKED="$VOL device=$PWD/disk-link"
            gives 0 start $LINKED; gives 0 monitor $VOL; gives 0 monitor $VOL fstype=
            gives 1 monitor $VOL device=$LOOP; gives 1 start $VOL device=$LOOP
            gives 0 stop $VOL device=$LOOP; layers 1 $D/vol
            ln -sf $LOOP disk-link; gives 1 monitor $LINKED; said stale
            rm disk-link; gives 1 monitor $LINKED; gives 0 stop $LINKED; layers 0 $D/vol""")

    def test_stop_does_not_succeed_while_a_bind_holds_the_device(self):
        self.play("""
            gives 0 start $VOL; mkdir $D/vol/share; gives 0 start $BIND; occupy "cd $D/vol"
            gives 1 stop $VOL; said "keep the device in use"; layers 1 $D/bind; layers 1 $D/vol; alive $!
            gives 0 stop $BIND; gives 0 stop $VOL""")

    def test_a_propagated_copy_is_no_obstacle(self):
        self.play("""
            mount --make-shared $D; mkdir mirror; mount --bind $D mirror
            gives 0 start $VOL; layers 1 $PWD/mirror/vol; gives 0 stop $VOL; layers 0 $PWD/mirror/vol""")

    def test_a_write_protected_disk_is_not_mounted_read_only_unasked(self):
        self.play("""
            LOOP=$(losetup -r -f --show one.img); exec 5<$LOOP; losetup -d $LOOP
            gives 1 start $VOL device=$LOOP; layers 0 $D/vol
            gives 0 start $VOL device=$LOOP options=ro""")

    def test_an_image_with_a_check(self):
        self.play("""
            truncate -s 8M two.img; mkfs.ext2 -q two.img; debugfs -w -R dirty two.img
            IMAGE="device=$PWD/two.img directory=$D/vol fstype=ext2 options=loop"
            gives 0 start $IMAGE; gives 0 start $IMAGE; rm -r "$HA_RSCTMP"; gives 0 monitor $IMAGE
            gives 1 monitor $IMAGE device=$PWD/one.img
            gives 0 stop $IMAGE; layers 0 $D/vol
            dumpe2fs -h two.img | grep -q 'state: *clean'
            truncate -s 8M blank.img; gives 1 start $IMAGE device=$PWD/blank.img; said fsck""")


class Profile(Case):
    def test_the_catalogue_is_current(self):
        done = self.call(SOURCE / "scripts/generate-catalogue", "made", OCF_ROOT=str(self.folder))
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual((self.folder / "made/ocfkit/mount.xml").read_text(),
                         (SOURCE / "profiles/catalogue/ocfkit/mount.xml").read_text())

    def test_it_stacks_on_filesystem_and_under_it(self):
        for lower, upper in itertools.permutations(["heartbeat:Filesystem", "ocfkit:mount"]):
            self.write("stack.crm", f"""node one
primitive data ocf:{lower} params device=/dev/vg/lv directory=/srv fstype=xfs
primitive share ocf:{upper} params device=/srv/a directory=/export fstype=none options=bind
""")
            findings = json.loads(self.call(OCF_LINT, "--format", "json", "stack.crm").stdout)["findings"]
            self.assertIn(("stack-order", ["share", "data"]),
                          [(finding["rule"], finding["resources"]) for finding in findings])

    @needs(STOCK_AGENTS / "heartbeat/Filesystem")
    def test_it_takes_the_same_locks_as_filesystem(self):
        for words in ("device=/dev/vg/lv fstype=ext4", "device=/srv/a fstype=none options=bind",
                      "device=/srv/a.img fstype=xfs options=loop", "device=host:/a fstype=nfs"):
            ours, theirs = (
                json.loads(self.call(OCF_RUN, "--json", "--dry-run", agent, "start", "directory=/mnt/a",
                                     *words.split()).stdout)
                for agent in ("ocf:ocfkit:mount", "ocf:heartbeat:Filesystem"))
            self.assertEqual(ours["profile_from"], "the agent's own declaration")
            for key in ("identity", "lock_keys"):
                self.assertEqual(ours[key], theirs[key], words)
