package dev.kindred.internal.query;

import dev.kindred.engine.Document;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.ResultLimit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Any number of rows, sorted in bounded memory: runs of a page's weight go to a {@link RunFile}, and are merged as they
 * are taken. Rows that make a single run need no file.
 */
final class ExternalSort implements AutoCloseable {

    private final Ordering ordering;
    private final Iterator<Document> merged;
    private @Nullable RunFile file;

    /** Reads all the rows before it returns. Of rows that have the same cursor, it keeps one. */
    ExternalSort(KindSchema kind, Ordering ordering, Iterator<Document> rows, long memory) {
        this.ordering = ordering;
        try {
            this.merged = sort(kind, rows, memory);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /**
     * The next rows. Fewer than were asked for means that there are no more.
     *
     * @param limited whether a {@link ResultLimit} applies
     */
    List<Document> take(int count, boolean limited) {
        ResultLimit size = new ResultLimit();
        List<Document> rows = new ArrayList<>();
        while (rows.size() < count && merged.hasNext()) {
            Document row = merged.next();
            rows.add(row);
            if (limited) {
                size.add(row);
            }
        }
        return rows;
    }

    /** The rows that have not been taken. The file goes after the last. */
    Iterator<Document> iterator() {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                boolean more = merged.hasNext();
                if (!more) {
                    close();
                }
                return more;
            }

            @Override
            public Document next() {
                return merged.next();
            }
        };
    }

    @Override
    public void close() {
        if (file != null) {
            file.close();
        }
    }

    private Iterator<Document> sort(KindSchema kind, Iterator<Document> rows, long memory) {
        List<RunFile.SortedRun> runs = new ArrayList<>();
        long heaviest = 0;
        do {
            List<Document> run = new ArrayList<>();
            for (long weight = 0; weight < memory && rows.hasNext(); ) {
                Document row = rows.next();
                long own = ResultLimit.weigh(row);
                weight += own;
                heaviest = Math.max(heaviest, own);
                run.add(Ordering.unlisted(row));
            }
            Iterator<Document> sorted =
                    new MergeIterator(ordering, List.of(ordering.sort(run).iterator()));
            if (file == null) {
                if (!rows.hasNext()) {
                    return sorted;
                }
                file = new RunFile(kind);
            }
            runs.add(file.write(sorted));
        } while (rows.hasNext());

        // A merge holds a buffer and a row of each run.
        int width = (int) Math.max(2, memory / (heaviest + RunFile.BUFFER));
        while (runs.size() > width) {
            try (RunFile shorter = file) {
                file = new RunFile(kind);
                List<RunFile.SortedRun> longer = new ArrayList<>();
                for (int i = 0; i < runs.size(); i += width) {
                    longer.add(file.write(merge(shorter, runs.subList(i, Math.min(runs.size(), i + width)))));
                }
                runs = longer;
            }
        }
        return merge(file, runs);
    }

    private Iterator<Document> merge(RunFile from, List<RunFile.SortedRun> runs) {
        return new MergeIterator(ordering, runs.stream().map(from::read).toList());
    }
}
