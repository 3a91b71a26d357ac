# /etc/drbd.d/r0.res on both nodes, for DRBD 8.4. In DRBD 9, `fencing` belongs in the `net` section.
resource r0 {
    device /dev/drbd0;
    disk /dev/vdb;
    meta-disk internal;

    net {
        protocol C; # a write is acknowledged only when both disks have it
    }
    disk {
        fencing resource-and-stonith; # without its peer, a primary holds all writes until the handler allows them
    }
    handlers {
        fence-peer "/usr/bin/ocf-ha fence-peer";
    }

    on n1 {
        address 192.0.2.1:7788;
    }
    on n2 {
        address 192.0.2.2:7788;
    }
}
