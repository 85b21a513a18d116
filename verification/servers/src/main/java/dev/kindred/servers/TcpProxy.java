package dev.kindred.servers;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A network between a client and a server on this machine, which can be slow, silent or cut. It knows a commit by
 * PostgreSQL's protocol, without TLS; all else works for any server.
 */
public final class TcpProxy implements AutoCloseable {

    /**
     * A COMMIT, or the single statement that is a small commit of Kindred's. The driver sends the text once, and from then
     * on only the name under which it prepared it.
     */
    private static final Pattern COMMIT = Pattern.compile("(S_\\d+\0)?\\s*(?:COMMIT\0|WITH settings AS )");

    private enum Cut {
        BEFORE_COMMIT,
        AFTER_COMMIT,
        HOLD_COMMIT
    }

    private final ServerSocket listener;
    private final int target;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable Cut> nextCut = new AtomicReference<>();
    private final AtomicLong commitRoundTrips = new AtomicLong();
    private final ScheduledExecutorService underWay = Executors.newSingleThreadScheduledExecutor();
    private volatile @Nullable Link holder;
    private volatile long delayNanos;
    private volatile boolean overlapping;
    private volatile boolean stalled;

    private TcpProxy(int target) throws IOException {
        this.listener = new ServerSocket(0, 512, Workspace.loopback());
        this.target = target;
    }

    /** Listens on a free port of 127.0.0.1, and passes all on to this one. */
    public static TcpProxy to(int port) {
        try {
            TcpProxy proxy = new TcpProxy(port);
            inBackground(proxy::accept);
            return proxy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int connections() {
        return links.size();
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** The URL of a PostgreSQL database through this proxy. */
    public String url(String database) {
        return PostgresServer.url(port(), database);
    }

    /** Adds this much to each round trip. */
    public void delay(Duration roundTrip) {
        delayNanos = roundTrip.toNanos();
    }

    /** The same for a client that sends further requests while it awaits an answer. Call it before the client connects. */
    public void delayOverlapping(Duration roundTrip) {
        delay(roundTrip);
        overlapping = true;
    }

    /** Passes nothing on and closes nothing, as a host that has lost its power, until {@link #resume()}. */
    public void stall() {
        stalled = true;
    }

    public void resume() {
        stalled = false;
    }

    /** Closes every open connection. New ones work. */
    public void cut() {
        links.forEach(Link::close);
    }

    /** Closes the connection that sends the next commit, which the server never sees. */
    public void cutBeforeCommit() {
        nextCut.set(Cut.BEFORE_COMMIT);
    }

    /** Closes the connection that sends the next commit, once the server has answered. The client never hears. */
    public void cutAfterCommit() {
        nextCut.set(Cut.AFTER_COMMIT);
    }

    /** Closes the client's side of the connection that sends the next commit, and keeps the commit from the server. */
    public void holdNextCommit() {
        nextCut.set(Cut.HOLD_COMMIT);
    }

    /** Passes the held commit on, and returns when the server has answered it. */
    public void deliverHeldCommit() {
        Link link = Objects.requireNonNull(holder, "No commit is held.");
        holder = null;
        Workspace.await(() -> !links.contains(link), () -> "The server did not answer the held commit.");
    }

    /** Whether a cut still waits for its commit. */
    public boolean isCutPending() {
        return nextCut.get() != null;
    }

    /** The round trips so far, counting those of each connection from its first commit on. */
    public long roundTripsSinceFirstCommit() {
        return commitRoundTrips.get();
    }

    @Override
    public void close() {
        underWay.shutdownNow();
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            resume();
            cut();
        }
    }

    private void accept() throws IOException {
        while (true) {
            Link link = new Link(listener.accept());
            links.add(link);
            inBackground(link::passRequests);
        }
    }

    private interface Task {
        void run() throws IOException;
    }

    private static void inBackground(Task task) {
        Thread thread = new Thread(
                () -> {
                    try {
                        task.run();
                    } catch (IOException closed) {
                        // A closed socket is how every task here ends.
                    }
                },
                "tcp-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private final class Link implements AutoCloseable {

        private final Socket client;
        private final Socket server = new Socket();
        private final Set<String> commitNames = new HashSet<>();
        private boolean hasCommitted;
        private volatile boolean answered = true;
        private volatile boolean loseReply;

        Link(Socket client) {
            this.client = client;
        }

        void passRequests() throws IOException {
            try (Link link = this) {
                server.connect(new InetSocketAddress(Workspace.loopback(), target));
                server.setTcpNoDelay(true);
                client.setTcpNoDelay(true);
                inBackground(link::passReplies);
                byte[] buffer = new byte[1 << 16];
                InputStream in = client.getInputStream();
                for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                    if (overlapping) {
                        passLater(Arrays.copyOf(buffer, length));
                        continue;
                    }
                    boolean commits = isCommit(new String(buffer, 0, length, StandardCharsets.ISO_8859_1));
                    Cut cut = commits ? nextCut.getAndSet(null) : null;
                    if (cut == Cut.BEFORE_COMMIT) {
                        return;
                    }
                    if (cut == Cut.HOLD_COMMIT) {
                        hold(buffer, length);
                        return;
                    }
                    loseReply |= cut == Cut.AFTER_COMMIT;
                    hasCommitted |= commits;
                    if (answered) {
                        answered = false;
                        commitRoundTrips.addAndGet(hasCommitted ? 1 : 0);
                        LockSupport.parkNanos(delayNanos);
                    }
                    pass(buffer, length, server);
                }
            }
        }

        private void passLater(byte[] request) {
            var unused = underWay.schedule(
                    () -> {
                        pass(request, request.length, server);
                        return true;
                    },
                    delayNanos,
                    TimeUnit.NANOSECONDS);
        }

        private void hold(byte[] commit, int length) throws IOException {
            loseReply = true;
            holder = this;
            client.close();
            while (equals(holder) && !server.isClosed()) {
                LockSupport.parkNanos(5_000_000);
            }
            pass(commit, length, server);
            while (!server.isClosed()) {
                LockSupport.parkNanos(5_000_000);
            }
        }

        private void passReplies() throws IOException {
            try (Link link = this) {
                byte[] buffer = new byte[1 << 16];
                InputStream in = server.getInputStream();
                for (int length = in.read(buffer); length >= 0 && !link.loseReply; length = in.read(buffer)) {
                    answered = true;
                    pass(buffer, length, client);
                }
            }
        }

        private boolean isCommit(String request) {
            // The set-up of a new connection ends with a COMMIT too.
            if (request.contains("default_transaction_")) {
                return false;
            }
            boolean spelledOut = request.contains("COMMIT\0") || request.contains("WITH settings AS ");
            if (spelledOut) {
                COMMIT.matcher(request)
                        .results()
                        .map(match -> match.group(1))
                        .filter(Objects::nonNull)
                        .forEach(commitNames::add);
            }
            return spelledOut || commitNames.stream().anyMatch(request::contains);
        }

        private void pass(byte[] buffer, int length, Socket to) throws IOException {
            while (stalled) {
                LockSupport.parkNanos(5_000_000);
            }
            to.getOutputStream().write(buffer, 0, length);
        }

        @Override
        public void close() {
            links.remove(this);
            try (client) {
                server.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
