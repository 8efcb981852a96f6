package org.weir.lab;

import io.atomix.cluster.Node;
import io.atomix.cluster.discovery.BootstrapDiscoveryProvider;
import io.atomix.core.Atomix;
import io.atomix.protocols.raft.partition.RaftPartitionGroup;
import io.atomix.utils.net.Address;
import java.io.File;

/**
 * The storage node of a cluster, as a program of its own. Atomix's agent is not published. It takes
 * the cluster's name, its own name, and its address and port.
 */
public final class Storage {
    private Storage() {}

    private static RaftPartitionGroup group(String name, String member) {
        return RaftPartitionGroup.builder(name)
                .withNumPartitions(1)
                .withMembers(member)
                .withDataDirectory(new File(name))
                .build();
    }

    public static void main(String[] arguments) throws InterruptedException {
        String member = arguments[1];
        Address address = Address.from(arguments[2]);
        Atomix.builder()
                .withClusterId(arguments[0])
                .withMemberId(member)
                .withAddress(address)
                .withMembershipProvider(
                        BootstrapDiscoveryProvider.builder()
                                .withNodes(
                                        Node.builder().withId(member).withAddress(address).build())
                                .build())
                .withManagementGroup(group("system", member))
                .withPartitionGroups(group("raft", member))
                .build()
                .start()
                .join();
        System.out.println("Storing"); // The lab waits for this.
        Thread.currentThread().join();
    }
}
