package dev.kindred.acceptance.history;

import com.hazelcast.config.Config;
import com.hazelcast.config.EvictionPolicy;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.impl.HazelcastInstanceProxy;
import dev.kindred.servers.HazelcastMembers;
import java.util.List;

/** A Hazelcast member on the loopback interface, which looks for nobody but the members that it is told of. */
final class CacheMember {

    private final HazelcastInstance hazelcast;
    private final int port;

    CacheMember(String cluster, int port, List<String> ports) {
        Config config = HazelcastMembers.config(
                        cluster, port, ports.stream().map(Integer::valueOf).toList())
                .setProperty("hazelcast.partition.count", "13")
                // A split heals by itself after a few seconds.
                .setProperty("hazelcast.merge.first.run.delay.seconds", "6")
                .setProperty("hazelcast.merge.next.run.delay.seconds", "6");
        // So small that entries are evicted all the time.
        config.getMapConfig("kindred.groups")
                .getEvictionConfig()
                .setEvictionPolicy(EvictionPolicy.LRU)
                .setSize(300);
        this.hazelcast = Hazelcast.newHazelcastInstance(config);
        this.port = port;
    }

    HazelcastInstance hazelcast() {
        return hazelcast;
    }

    int clusterSize() {
        return hazelcast.getCluster().getMembers().size();
    }

    /** The oldest member is the master, and is listed first. */
    int masterPort() {
        return hazelcast
                .getCluster()
                .getMembers()
                .iterator()
                .next()
                .getAddress()
                .getPort();
    }

    /** Does what the failure detector does when the network parts the member at this port from the rest. */
    void cutOff(long lonePort) {
        var cluster = ((HazelcastInstanceProxy) hazelcast).getOriginal().node.getClusterService();
        cluster.getMembers().stream()
                .filter(member -> (member.getAddress().getPort() == lonePort) != (port == lonePort))
                .forEach(member -> cluster.suspectMember(member, "The network is split.", true));
    }
}
