package org.weir.lab;

import static java.util.stream.Collectors.toList;

import org.onlab.packet.ChassisId;
import org.onosproject.net.AnnotationKeys;
import org.onosproject.net.DefaultAnnotations;
import org.onosproject.net.Device;
import org.onosproject.net.DeviceId;
import org.onosproject.net.MastershipRole;
import org.onosproject.net.PortNumber;
import org.onosproject.net.device.DefaultDeviceDescription;
import org.onosproject.net.device.DefaultPortDescription;
import org.onosproject.net.device.DeviceProvider;
import org.onosproject.net.device.DeviceProviderRegistry;
import org.onosproject.net.device.DeviceProviderService;
import org.onosproject.net.device.PortDescription;
import org.onosproject.net.provider.AbstractProvider;
import org.onosproject.openflow.controller.Dpid;
import org.onosproject.openflow.controller.OpenFlowController;
import org.onosproject.openflow.controller.OpenFlowSwitch;
import org.onosproject.openflow.controller.OpenFlowSwitchListener;
import org.onosproject.openflow.controller.RoleState;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.projectfloodlight.openflow.protocol.OFPortConfig;
import org.projectfloodlight.openflow.protocol.OFPortDesc;
import org.projectfloodlight.openflow.protocol.OFPortReason;
import org.projectfloodlight.openflow.protocol.OFPortState;
import org.projectfloodlight.openflow.protocol.OFPortStatus;

/** Reports OpenFlow switches and their ports, and passes on mastership. */
@Component(
        immediate = true,
        service = {})
public class DeviceDiscovery extends AbstractProvider
        implements DeviceProvider, OpenFlowSwitchListener {
    @Reference protected DeviceProviderRegistry registry;
    @Reference protected OpenFlowController controller;

    private DeviceProviderService devices;

    public DeviceDiscovery() {
        super(Lab.PROVIDER);
    }

    @Activate
    protected void activate() {
        devices = registry.register(this);
        controller.addListener(this);
        controller.getSwitches().forEach(sw -> switchAdded(sw.getDpid()));
    }

    @Deactivate
    protected void deactivate() {
        controller.removeListener(this);
        registry.unregister(this);
    }

    @Override
    public void switchAdded(Dpid dpid) {
        OpenFlowSwitch sw = controller.getSwitch(dpid);
        if (sw == null) {
            return;
        }
        devices.deviceConnected(
                Lab.device(dpid),
                new DefaultDeviceDescription(
                        Dpid.uri(dpid),
                        Device.Type.SWITCH,
                        sw.manufacturerDescription(),
                        sw.hardwareDescription(),
                        sw.softwareDescription(),
                        sw.serialNumber(),
                        new ChassisId(dpid.value())));
        switchChanged(dpid);
    }

    @Override
    public void switchChanged(Dpid dpid) {
        OpenFlowSwitch sw = controller.getSwitch(dpid);
        if (sw != null) {
            devices.updatePorts(
                    Lab.device(dpid),
                    sw.getPorts().stream().map(DeviceDiscovery::describe).collect(toList()));
        }
    }

    @Override
    public void switchRemoved(Dpid dpid) {
        devices.deviceDisconnected(Lab.device(dpid));
    }

    @Override
    public void portChanged(Dpid dpid, OFPortStatus status) {
        if (status.getReason() == OFPortReason.DELETE) {
            devices.deletePort(Lab.device(dpid), describe(status.getDesc()));
        } else {
            devices.portStatusChanged(Lab.device(dpid), describe(status.getDesc()));
        }
    }

    private static PortDescription describe(OFPortDesc port) {
        return DefaultPortDescription.builder()
                .withPortNumber(Lab.port(port.getPortNo().getPortNumber()))
                .isEnabled(
                        !port.getState().contains(OFPortState.LINK_DOWN)
                                && !port.getConfig().contains(OFPortConfig.PORT_DOWN))
                .annotations(
                        DefaultAnnotations.builder()
                                .set(AnnotationKeys.PORT_NAME, port.getName())
                                .build())
                .build();
    }

    @Override
    public void roleChanged(DeviceId device, MastershipRole role) {
        controller.setRole(
                Dpid.dpid(device.uri()),
                role == MastershipRole.MASTER
                        ? RoleState.MASTER
                        : role == MastershipRole.STANDBY ? RoleState.EQUAL : RoleState.SLAVE);
    }

    @Override
    public void receivedRoleReply(Dpid dpid, RoleState requested, RoleState response) {
        devices.receivedRoleReply(Lab.device(dpid), role(requested), role(response));
    }

    private static MastershipRole role(RoleState state) {
        return state == RoleState.MASTER
                ? MastershipRole.MASTER
                : state == RoleState.EQUAL ? MastershipRole.STANDBY : MastershipRole.NONE;
    }

    @Override
    public boolean isReachable(DeviceId device) {
        OpenFlowSwitch sw = controller.getSwitch(Dpid.dpid(device.uri()));
        return sw != null && sw.isConnected();
    }

    @Override
    public void triggerProbe(DeviceId device) {
        switchChanged(Dpid.dpid(device.uri()));
    }

    @Override
    public void changePortState(DeviceId device, PortNumber port, boolean enable) {
        throw new UnsupportedOperationException("Use ip link in the switch's namespace");
    }
}
