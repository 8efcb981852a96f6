package org.weir.lab;

import org.onosproject.net.DeviceId;
import org.onosproject.net.PortNumber;
import org.onosproject.net.provider.ProviderId;
import org.onosproject.openflow.controller.Dpid;
import org.projectfloodlight.openflow.protocol.OFFactories;
import org.projectfloodlight.openflow.protocol.OFFactory;
import org.projectfloodlight.openflow.protocol.OFVersion;

/** What the lab's providers share. */
final class Lab {
    static final String APP = "org.weir.lab";
    static final ProviderId PROVIDER = new ProviderId("of", APP);
    static final OFFactory OPENFLOW = OFFactories.getFactory(OFVersion.OF_13);

    private Lab() {}

    static DeviceId device(Dpid dpid) {
        return DeviceId.deviceId(Dpid.uri(dpid));
    }

    /** Reserved ports are negative, in OpenFlow's Java form as in ONOS. */
    static PortNumber port(int number) {
        return PortNumber.portNumber(number);
    }
}
