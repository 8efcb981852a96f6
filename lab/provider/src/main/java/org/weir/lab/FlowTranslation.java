package org.weir.lab;

import static java.util.stream.Collectors.toList;

import java.util.List;
import org.onosproject.net.flow.TrafficSelector;
import org.onosproject.net.flow.TrafficTreatment;
import org.onosproject.net.flow.criteria.Criterion;
import org.onosproject.net.flow.criteria.EthCriterion;
import org.onosproject.net.flow.criteria.EthTypeCriterion;
import org.onosproject.net.flow.criteria.IPProtocolCriterion;
import org.onosproject.net.flow.criteria.Icmpv6TypeCriterion;
import org.onosproject.net.flow.criteria.PortCriterion;
import org.onosproject.net.flow.instructions.Instruction;
import org.onosproject.net.flow.instructions.Instructions.OutputInstruction;
import org.onosproject.net.flow.instructions.L2ModificationInstruction.L2SubType;
import org.onosproject.net.flow.instructions.L2ModificationInstruction.ModEtherInstruction;
import org.onosproject.net.flow.instructions.L2ModificationInstruction.ModVlanHeaderInstruction;
import org.onosproject.net.flow.instructions.L2ModificationInstruction.ModVlanIdInstruction;
import org.projectfloodlight.openflow.protocol.action.OFAction;
import org.projectfloodlight.openflow.protocol.match.Match;
import org.projectfloodlight.openflow.protocol.match.MatchField;
import org.projectfloodlight.openflow.types.EthType;
import org.projectfloodlight.openflow.types.IpProtocol;
import org.projectfloodlight.openflow.types.MacAddress;
import org.projectfloodlight.openflow.types.OFPort;
import org.projectfloodlight.openflow.types.OFVlanVidMatch;
import org.projectfloodlight.openflow.types.U8;

/** The few selectors and treatments that plain forwarding needs, in OpenFlow. */
final class FlowTranslation {
    private static final int WHOLE_PACKET = 0xffff;

    private FlowTranslation() {}

    static Match match(TrafficSelector selector) {
        Match.Builder match = Lab.OPENFLOW.buildMatch();
        selector.criteria().forEach(criterion -> add(match, criterion));
        return match.build();
    }

    private static void add(Match.Builder match, Criterion criterion) {
        switch (criterion.type()) {
            case IN_PORT:
                long port = ((PortCriterion) criterion).port().toLong();
                match.setExact(MatchField.IN_PORT, OFPort.of((int) port));
                break;
            case ETH_DST:
                long mac = ((EthCriterion) criterion).mac().toLong();
                match.setExact(MatchField.ETH_DST, MacAddress.of(mac));
                break;
            case ETH_SRC:
                match.setExact(
                        MatchField.ETH_SRC,
                        MacAddress.of(((EthCriterion) criterion).mac().toLong()));
                break;
            case ETH_DST_MASKED:
                EthCriterion masked = (EthCriterion) criterion;
                match.setMasked(
                        MatchField.ETH_DST,
                        MacAddress.of(masked.mac().toLong()),
                        MacAddress.of(masked.mask().toLong()));
                break;
            case ETH_TYPE:
                short type = ((EthTypeCriterion) criterion).ethType().toShort();
                match.setExact(MatchField.ETH_TYPE, EthType.of(Short.toUnsignedInt(type)));
                break;
            case IP_PROTO:
                short protocol = ((IPProtocolCriterion) criterion).protocol();
                match.setExact(MatchField.IP_PROTO, IpProtocol.of(protocol));
                break;
            case ICMPV6_TYPE:
                short icmpType = ((Icmpv6TypeCriterion) criterion).icmpv6Type();
                match.setExact(MatchField.ICMPV6_TYPE, U8.of(icmpType));
                break;
            default:
                throw new IllegalArgumentException("The lab cannot match on " + criterion);
        }
    }

    static List<OFAction> actions(TrafficTreatment treatment) {
        return treatment.allInstructions().stream()
                .filter(instruction -> instruction.type() != Instruction.Type.NOACTION)
                .map(FlowTranslation::action)
                .collect(toList());
    }

    private static OFAction action(Instruction instruction) {
        var actions = Lab.OPENFLOW.actions();
        var fields = Lab.OPENFLOW.oxms();
        if (instruction instanceof ModEtherInstruction) {
            ModEtherInstruction set = (ModEtherInstruction) instruction;
            MacAddress mac = MacAddress.of(set.mac().toLong());
            return actions.setField(
                    set.subtype() == L2SubType.ETH_SRC ? fields.ethSrc(mac) : fields.ethDst(mac));
        } else if (instruction instanceof ModVlanHeaderInstruction
                && ((ModVlanHeaderInstruction) instruction).subtype() == L2SubType.VLAN_PUSH) {
            return actions.pushVlan(EthType.VLAN_FRAME);
        } else if (instruction instanceof ModVlanIdInstruction) {
            return actions.setField(
                    fields.vlanVid(
                            OFVlanVidMatch.ofVlan(
                                    ((ModVlanIdInstruction) instruction).vlanId().toShort())));
        } else if (!(instruction instanceof OutputInstruction)) {
            throw new IllegalArgumentException("The lab cannot do " + instruction);
        }
        long port = ((OutputInstruction) instruction).port().toLong();
        return actions.output(OFPort.of((int) port), WHOLE_PACKET);
    }
}
