<stackable version="1" agents="ocf:heartbeat:AudibleAlarm ocf:heartbeat:ClusterMon ocf:heartbeat:Delay
    ocf:heartbeat:MailTo ocf:heartbeat:NodeUtilization ocf:heartbeat:SendArp ocf:heartbeat:SysInfo
    ocf:heartbeat:WinPopup ocf:heartbeat:azure-events ocf:heartbeat:azure-events-az ocf:heartbeat:dnsupdate
    ocf:heartbeat:ethmonitor ocf:heartbeat:lxd-info ocf:heartbeat:machine-info ocf:heartbeat:ovsmonitor
    ocf:heartbeat:pingd ocf:heartbeat:storage-mon ocf:heartbeat:IPsrcaddr ocf:linbit:drbd-attr
    ocf:pacemaker:ClusterMon ocf:pacemaker:HealthCPU ocf:pacemaker:HealthIOWait ocf:pacemaker:HealthSMART
    ocf:pacemaker:SysInfo ocf:pacemaker:attribute ocf:pacemaker:ifspeed ocf:pacemaker:ping
    ocf:pacemaker:remote">
  <!-- None of them is a server that keeps data. -->
  <stage is="none"/>
</stackable>
