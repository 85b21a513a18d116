package dev.kindred.engine;

import java.util.List;
import java.util.function.Function;
import org.springframework.dao.InvalidDataAccessApiUsageException;

/**
 * Adds up the heap that the rows of one result take, and refuses the result once that passes a quarter of the maximum
 * heap. One thread uses it.
 */
public final class ResultLimit {

    private static final long HEAP = Runtime.getRuntime().maxMemory();

    /** The most that the rows of one result may {@linkplain #weigh weigh}. */
    public static final long MAX_BYTES = HEAP / 4;

    /**
     * How many rows may be asked for before any has been weighed: about one for each 4 MiB of heap. It is a power of
     * two, so that instances with similar heaps ask the same queries and share cached answers.
     */
    public static final int UNWEIGHED_ROWS =
            (int) Math.max(128, Long.highestOneBit(Math.min(1 << 16, 3 * (HEAP >> 23))));

    /** Keeps a read in proportion to the sample, in case later rows are heavier than the first. */
    private static final int GROWTH = 32;

    private long bytes;

    /** An estimate of a row's heap: its data twice, and objects for the row, its key and each value. */
    public static long weigh(Document row) {
        long bytes = 2 * row.size() + 200 + 32L * row.kind().fields().size();
        for (int i = 0; i < row.descendants().size(); i++) {
            bytes += row.descendants(i).stream().mapToLong(ResultLimit::weigh).sum();
        }
        return bytes;
    }

    /** @throws InvalidDataAccessApiUsageException if the row takes the result over the limit */
    public void add(Document row) {
        bytes += weigh(row);
        if (bytes > MAX_BYTES) {
            throw new InvalidDataAccessApiUsageException(
                    "The %s entities that a query finds would take more than %d MiB, a quarter of the heap, which is the limit of one result. Read them as a Stream, or in smaller pages."
                            .formatted(row.kind(), MAX_BYTES >> 20));
        }
    }

    /** By how much to multiply the rows that were added, so that the next read either ends or is refused. */
    public double growth() {
        return Math.min(GROWTH, 1.1 * MAX_BYTES / bytes);
    }

    public void remove(Document row) {
        bytes -= weigh(row);
    }

    /**
     * Answers a query without asking the engine for more rows than the limit has room for. A long answer is weighed,
     * and then asked for again from its start with a higher limit, so that the result is one answer and one snapshot. The
     * result is not {@linkplain #add added}.
     */
    public List<Document> read(Select select, Function<Select, List<Document>> engine) {
        long before = bytes;
        for (int asked = Math.min(select.limit(), UNWEIGHED_ROWS); ; ) {
            List<Document> rows = engine.apply(select.page(select.after(), asked));
            if (rows.size() < asked || asked == select.limit()) {
                return rows;
            }
            rows.forEach(this::add);
            // A tenth more than would fit, so that the next read either ends or is refused.
            double growth = Math.min(GROWTH, 1.1 * (MAX_BYTES - before) / (bytes - before));
            asked = (int) Math.min(select.limit(), asked * growth);
            bytes = before;
        }
    }
}
