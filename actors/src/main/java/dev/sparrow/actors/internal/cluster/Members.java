package dev.sparrow.actors.internal.cluster;

import akka.actor.Address;
import akka.cluster.ClusterEvent;
import akka.cluster.Member;
import akka.cluster.MemberStatus;
import akka.cluster.typed.Cluster;
import java.util.HashSet;
import java.util.Set;

/** Who is in the cluster, as this process sees it now. */
public record Members(Set<Address> all, Set<Address> leaving, Set<Address> readyNodes, boolean hasClient) {
    /** A cluster that serves a run outweighs any that does not. */
    private static final int CLIENT_WEIGHT = 1 << 20;

    static Members of(Cluster cluster) {
        ClusterEvent.CurrentClusterState state = cluster.state();
        Set<Address> all = new HashSet<>();
        Set<Address> leaving = new HashSet<>();
        Set<Address> readyNodes = new HashSet<>();
        boolean hasClient = false;
        for (Member member : state.getMembers()) {
            boolean up = member.status().equals(MemberStatus.up());
            all.add(member.address());
            hasClient |= up && member.hasRole(Role.CLIENT.tag());
            if (!up && !member.status().equals(MemberStatus.joining())) {
                leaving.add(member.address());
            } else if (up
                    && member.hasRole(Role.NODE.tag())
                    && !state.getUnreachable().contains(member)) {
                readyNodes.add(member.address());
            }
        }
        return new Members(all, leaving, readyNodes, hasClient);
    }

    /** One that is unreachable still counts, until the resolver has chosen a side. */
    boolean has(Address address) {
        return all.contains(address) && !leaving.contains(address);
    }

    int weight() {
        return all.size() + (hasClient ? CLIENT_WEIGHT : 0);
    }
}
