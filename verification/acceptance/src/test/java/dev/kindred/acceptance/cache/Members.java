package dev.kindred.acceptance.cache;

import static org.awaitility.Awaitility.await;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.config.Config;
import com.hazelcast.config.MapConfig;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.impl.HazelcastInstanceProxy;
import com.hazelcast.instance.impl.Node;
import com.hazelcast.map.impl.MapService;
import com.hazelcast.spi.impl.PartitionSpecificRunnable;
import dev.kindred.servers.HazelcastMembers;
import dev.kindred.servers.Ports;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** A real Hazelcast cluster on the loopback interface, which looks for nobody else and can be split in two. */
final class Members implements AutoCloseable {

    private final String name = "kindred-" + UUID.randomUUID();
    private final List<Integer> ports = new ArrayList<>();
    private final List<HazelcastInstance> members = new ArrayList<>();

    Members(int count) {
        for (int i = 0; i < count; i++) {
            int port = Ports.free();
            ports.add(port);
            members.add(Hazelcast.newHazelcastInstance(config(port)));
        }
        await().atMost(Duration.ofMinutes(1)).until(this::isWhole);
    }

    HazelcastInstance get(int index) {
        return members.get(index);
    }

    HazelcastInstance newClient() {
        return HazelcastClient.newHazelcastClient(clientConfig());
    }

    ClientConfig clientConfig() {
        return HazelcastMembers.clientConfig(name, ports);
    }

    /** Starts a new, empty cluster on the ports of this one, which has been closed. */
    void restart() {
        members.clear();
        ports.forEach(port -> members.add(Hazelcast.newHazelcastInstance(config(port))));
    }

    /** The settings that a map was created with, which the member's configuration may differ from. */
    MapConfig settingsInForce(String map) {
        MapService service = node(0).getNodeEngine().getService(MapService.SERVICE_NAME);
        return service.getMapServiceContext().getMapContainer(map).getMapConfig();
    }

    /** Keeps a member from working on any partition until the future is completed. */
    CompletableFuture<Void> hang(int index) {
        CompletableFuture<Void> release = new CompletableFuture<>();
        for (int i = 0; i < node(index).getPartitionService().getPartitionCount(); i++) {
            int partition = i;
            node(index).getNodeEngine().getOperationService().execute(new PartitionSpecificRunnable() {
                @Override
                public int getPartitionId() {
                    return partition;
                }

                @Override
                public void run() {
                    release.join();
                }
            });
        }
        return release;
    }

    /** Each of two members takes the other for dead, as after a network fault, and goes on alone. */
    void split() {
        for (int i = 0; i < 2; i++) {
            var cluster = node(i).getClusterService();
            cluster.getMembers().stream()
                    .filter(member -> !member.localMember())
                    .forEach(member -> cluster.suspectMember(member, "split", true));
        }
        await().until(() -> members.stream().allMatch(member -> sizeSeenBy(member) == 1));
    }

    void heal() {
        AtomicBoolean merged = new AtomicBoolean();
        members.forEach(member -> member.getLifecycleService()
                .addLifecycleListener(event ->
                        merged.compareAndSet(false, event.getState().name().equals("MERGED"))));
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> {
                    for (int i = 0; i < members.size() && !merged.get(); i++) {
                        if (node(i).getClusterService().isJoined() && sizeSeenBy(get(i)) == 1) {
                            node(i).getJoiner().searchForOtherClusters();
                        }
                    }
                    return merged.get() && isWhole();
                });
    }

    @Override
    public void close() {
        members.forEach(member -> member.getLifecycleService().terminate());
    }

    private boolean isWhole() {
        return members.stream().allMatch(member -> sizeSeenBy(member) == members.size());
    }

    private static int sizeSeenBy(HazelcastInstance member) {
        return member.getCluster().getMembers().size();
    }

    private Node node(int index) {
        return ((HazelcastInstanceProxy) get(index)).getOriginal().node;
    }

    private Config config(int port) {
        return HazelcastMembers.config(name, port, ports)
                .setProperty("hazelcast.partition.count", "7")
                .setProperty("hazelcast.merge.first.run.delay.seconds", "3600");
    }
}
