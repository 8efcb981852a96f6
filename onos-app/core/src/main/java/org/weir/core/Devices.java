package org.weir.core;

import org.onosproject.net.DeviceId;
import org.onosproject.openflow.controller.Dpid;

/** Converts between ONOS's device ids and datapath ids. */
final class Devices {
    private Devices() {}

    static DeviceId id(long dpid) {
        return DeviceId.deviceId(Dpid.uri(dpid));
    }

    static boolean isOpenFlow(DeviceId device) {
        return "of".equals(device.uri().getScheme());
    }

    static long dpid(DeviceId device) {
        return Dpid.dpid(device.uri()).value();
    }
}
