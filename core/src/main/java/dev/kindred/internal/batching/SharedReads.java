package dev.kindred.internal.batching;

import dev.kindred.engine.Read;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import org.springframework.dao.DataAccessResourceFailureException;

/** One sort of read, with a line for each freshness that callers ask for. */
final class SharedReads<I, O> {

    /** A larger request fills a round trip by itself. */
    private static final int MAX_SHARED = 64;

    private final BiFunction<List<I>, Read, List<O>> engine;
    private final Executor workers;
    private final Slots slots = new Slots(Duration.ofNanos(400_000));
    private final Map<Read, Combiner<List<I>, List<O>>> lines = new ConcurrentHashMap<>();

    SharedReads(BiFunction<List<I>, Read, List<O>> engine, Executor workers) {
        this.engine = engine;
        this.workers = workers;
    }

    List<O> read(List<I> items, Read asked) {
        // The cache lies above, so its fills and a transaction's reads can share a line.
        Read read = asked.uncached();
        if (items.size() > MAX_SHARED || read.notBefore() != null || read.plans() != null) {
            return engine.apply(items, read);
        }
        Combiner<List<I>, List<O>> line = lines.get(read);
        if (line == null) {
            line = lines.computeIfAbsent(
                    read,
                    key -> new Combiner<>(requests -> together(requests, key), slots, BatchingEngine.STALL, workers));
        }
        Combiner<List<I>, List<O>>.Ticket ticket = line.submit(items);
        try {
            return ticket.await();
        } catch (RuntimeException e) {
            if (ticket.isAlone() || e instanceof DataAccessResourceFailureException) {
                throw e;
            }
            // The fault may be a neighbour's.
            return engine.apply(items, read);
        }
    }

    private List<List<O>> together(List<List<I>> requests, Read read) {
        if (requests.size() == 1) {
            return List.of(slots.time(() -> engine.apply(requests.get(0), read)));
        }
        List<I> items = new ArrayList<>(requests.size());
        requests.forEach(items::addAll);
        List<O> answers = slots.time(() -> engine.apply(items, read));
        List<List<O>> results = new ArrayList<>(requests.size());
        int from = 0;
        for (List<I> request : requests) {
            results.add(answers.subList(from, from + request.size()));
            from += request.size();
        }
        return results;
    }
}
