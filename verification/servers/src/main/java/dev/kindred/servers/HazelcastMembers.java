package dev.kindred.servers;

import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import java.util.List;

/** Settings for Hazelcast members and clients that stay on the loopback address. The caller brings Hazelcast itself. */
public final class HazelcastMembers {

    private HazelcastMembers() {}

    /**
     * A member that calls nobody but the peers that it is told of.
     *
     * @param port its own, or 0 for any
     * @param peers the ports of the cluster's members; none for a member that stays alone
     */
    public static Config config(String cluster, int port, List<Integer> peers) {
        Config config = new Config()
                .setClusterName(cluster)
                .setProperty("hazelcast.phone.home.enabled", "false")
                .setProperty("hazelcast.socket.bind.any", "false")
                .setProperty("hazelcast.logging.type", "slf4j")
                .setProperty("hazelcast.wait.seconds.before.join", "0");
        config.getNetworkConfig().setPort(port).setPortAutoIncrement(false);
        config.getNetworkConfig().getInterfaces().setEnabled(true).addInterface(Workspace.HOST);
        JoinConfig join = config.getNetworkConfig().getJoin();
        join.getAutoDetectionConfig().setEnabled(false);
        join.getMulticastConfig().setEnabled(false);
        peers.forEach(peer -> join.getTcpIpConfig().setEnabled(true).addMember(Workspace.HOST + ":" + peer));
        return config;
    }

    /** A client that calls nobody but the members on these ports. */
    public static ClientConfig clientConfig(String cluster, List<Integer> ports) {
        ClientConfig config = new ClientConfig().setClusterName(cluster).setProperty("hazelcast.logging.type", "slf4j");
        config.getNetworkConfig().getAutoDetectionConfig().setEnabled(false);
        ports.forEach(port -> config.getNetworkConfig().addAddress(Workspace.HOST + ":" + port));
        return config;
    }
}
