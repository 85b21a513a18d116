package dev.kindred.sql;

import dev.kindred.Key;
import dev.kindred.engine.Answer;
import dev.kindred.engine.Capabilities;
import dev.kindred.engine.Capabilities.Feature;
import dev.kindred.engine.Commit;
import dev.kindred.engine.Field;
import dev.kindred.engine.GroupVersion;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.KindView;
import dev.kindred.engine.Origin;
import dev.kindred.engine.Outcome;
import dev.kindred.engine.Read;
import dev.kindred.engine.SchemaMode;
import dev.kindred.engine.Snapshot;
import dev.kindred.engine.SortableKey;
import dev.kindred.engine.Status;
import java.io.File;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.InvalidDataAccessResourceUsageException;
import org.sqlite.SQLiteErrorCode;

/** The SQL engine on one SQLite file with a write-ahead log: one writer, and readers that never wait for it. */
final class SqliteEngine extends SqlEngine {

    private static final Capabilities CAPABILITIES = Capabilities.of(
            "embedded",
            Feature.AD_HOC_QUERIES,
            Feature.GROUPING,
            Feature.DESCENDANTS,
            Feature.STRONG_GLOBAL_QUERIES,
            Feature.SEES_FOREIGN_WRITES,
            Feature.CHANGE_LOG,
            Feature.SNAPSHOTS,
            Feature.UNIQUE_INDEXES,
            Feature.LOCKS_INDEX_BUILDS,
            Feature.CONDITIONAL_WRITES,
            Feature.SHARED_COMMITS,
            Feature.SINGLE_WRITER);

    /** The first version that turns every double into text and back exactly. */
    private static final int OLDEST_MINOR_VERSION = 53;

    private static final long LARGEST_LOG = 64L << 20;
    private static final int COMMITS_BETWEEN_LOG_CHECKS = 256;

    private final Path file;
    private final SqliteErrors errors;
    private final SqliteSchema schema;
    private final SqliteReaders readers;
    private final ReentrantLock writing = new ReentrantLock();
    private final SqliteConnection connection;
    private final SqliteWriter writer;
    private final String storeId;
    private int commitCount;
    private volatile boolean preparing;
    private volatile boolean closed;

    SqliteEngine(Path file) {
        super(new SqliteDialect());
        this.file = file;
        this.errors = new SqliteErrors(file);
        this.schema = new SqliteSchema(file);
        this.readers = new SqliteReaders(file);
        try {
            this.connection = new SqliteConnection(file);
            this.storeId = setUp(connection, schema);
        } catch (SQLException e) {
            throw errors.translate(e);
        }
        this.writer = new SqliteWriter(connection, this::table, this::lookups, errors);
    }

    private static String setUp(SqliteConnection connection, SqliteSchema schema) throws SQLException {
        try {
            if (connection.jdbc().getMetaData().getDatabaseMinorVersion() < OLDEST_MINOR_VERSION) {
                throw new InvalidDataAccessResourceUsageException("The embedded engine needs SQLite 3."
                        + OLDEST_MINOR_VERSION + " or newer. Upgrade org.xerial:sqlite-jdbc.");
            }
            enableWriteAheadLog(connection);
            connection.script("PRAGMA synchronous = FULL");
            connection.script("PRAGMA fullfsync = ON");
            connection.script("PRAGMA journal_size_limit = " + LARGEST_LOG / 2);
            connection.script("PRAGMA wal_autocheckpoint = 7500");
            connection.script("PRAGMA cache_size = -65536");
            schema.markAsOwnWriter(connection);
            return schema.openStore(connection);
        } catch (SQLException | RuntimeException e) {
            try (connection) {
                throw e;
            }
        }
    }

    /** When two processes switch a new file at once, SQLite turns one away without waiting. */
    private static void enableWriteAheadLog(SqliteConnection connection) throws SQLException {
        long start = System.nanoTime();
        while (true) {
            try {
                connection.script("PRAGMA journal_mode = WAL");
                return;
            } catch (SQLException e) {
                if (SqliteErrors.code(e) != SQLiteErrorCode.SQLITE_BUSY
                        || System.nanoTime() - start > SqliteConnection.LOCK_TIMEOUT.toNanos()) {
                    throw e;
                }
                LockSupport.parkNanos(1_000_000);
            }
        }
    }

    @Override
    public Capabilities capabilities() {
        return CAPABILITIES;
    }

    @Override
    public void prepare(List<KindSchema> kinds, SchemaMode mode) {
        onWriter(() -> {
            preparing = true;
            try {
                schema.prepare(connection, kinds.stream().map(this::table).toList(), mode);
            } finally {
                preparing = false;
            }
            return true;
        });
    }

    /** Takes a connection of its own, since a build holds the writer. */
    @Override
    public Map<IndexSchema, String> unbuiltIndexes(KindSchema kind, SchemaMode mode) {
        if (mode != SchemaMode.UPDATE) {
            return Map.of();
        }
        if (closed) {
            throw closed(file);
        }
        try (SqliteConnection reader = new SqliteConnection(file)) {
            return schema.unbuiltIndexes(reader.jdbc(), table(kind));
        } catch (SQLException e) {
            throw errors.translate(e);
        }
    }

    @Override
    public void prepareView(KindView view) {
        writing.lock();
        try {
            new SqliteView(view).update(connection);
        } finally {
            writing.unlock();
        }
    }

    @Override
    public void retire(KindSchema kind, IndexSchema index, SchemaMode mode) {
        onWriter(() -> {
            schema.retire(connection, table(kind), index, mode);
            return true;
        });
    }

    @Override
    void remove(Table table, SchemaRemovals.Removal removal) {
        onWriter(() -> schema.remove(connection, removal));
    }

    @Override
    public Optional<List<Field>> storedFields(KindSchema kind) {
        return onWriter(() -> schema.storedFields(connection.jdbc(), table(kind)));
    }

    private <T> T onWriter(SqliteConnection.TransactionBody<T> work) {
        writing.lock();
        try {
            if (closed) {
                throw closed(file);
            }
            return work.run();
        } catch (SQLException e) {
            throw errors.translate(e);
        } finally {
            writing.unlock();
        }
    }

    @Override
    <T> Answer<List<T>> fetch(List<Fetch<T>> fetches, Read read) {
        try {
            explain(fetches, read);
            List<T> results =
                    read.turn() instanceof SqliteSnapshot snapshot ? snapshot.fetch(fetches) : readers.fetch(fetches);
            return new Answer<>(results, null, Origin.PRIMARY);
        } catch (SQLException e) {
            throw errors.translate(e);
        }
    }

    @Override
    List<String> planOf(Fetch<?> fetch) {
        try (SqliteConnection connection = new SqliteConnection(file)) {
            return connection.explain(fetch);
        } catch (SQLException e) {
            throw errors.translate(e);
        }
    }

    @Override
    public Snapshot openSnapshot() {
        try {
            return new SqliteSnapshot(file);
        } catch (SQLException e) {
            throw errors.translate(e);
        }
    }

    @Override
    public List<Outcome> commit(List<Commit> commits) {
        writing.lock();
        try {
            if (closed) {
                return Collections.nCopies(commits.size(), new Outcome.Failed(closed(file)));
            }
            if (++commitCount % COMMITS_BETWEEN_LOG_CHECKS == 0) {
                restartLongLog();
            }
            return writer.commit(commits);
        } catch (SQLException e) {
            return Collections.nCopies(commits.size(), new Outcome.Failed(errors.translate(e)));
        } finally {
            writing.unlock();
        }
    }

    /** A commit here has ended when its call returns, so none can come late. */
    @Override
    void removeVersions(Map<Key<?>, GroupVersion> versions) {
        writing.lock();
        try {
            if (closed) {
                throw closed(file);
            }
            connection.inTransaction("BEGIN IMMEDIATE", () -> {
                for (Map.Entry<Key<?>, GroupVersion> each : versions.entrySet()) {
                    connection.update(
                            "DELETE FROM " + Names.GROUPS + " WHERE _group = ? AND counter = ? AND commit_id = ?",
                            Arrays.asList(
                                    SortableKey.encode(each.getKey()),
                                    each.getValue().counter(),
                                    each.getValue().commit()));
                }
                return true;
            });
        } catch (SQLException e) {
            throw errors.translate(e);
        } finally {
            writing.unlock();
        }
    }

    /** SQLite reuses its log only when no reader is on it. Under steady load that never happens, unless a checkpoint waits. */
    private void restartLongLog() throws SQLException {
        if (new File(file + "-wal").length() > LARGEST_LOG) {
            // A backup may read for minutes, and commits must not wait for it.
            connection.script("PRAGMA busy_timeout = 100");
            try {
                connection.script("PRAGMA wal_checkpoint(RESTART)");
            } finally {
                connection.script("PRAGMA busy_timeout = " + SqliteConnection.LOCK_TIMEOUT.toMillis());
            }
        }
    }

    @Override
    public Status status() {
        boolean available;
        try {
            versions(List.of(Key.of(null, "_Status", 0L)), Read.STRONG);
            available = true;
        } catch (DataAccessException e) {
            available = false;
        }
        return new Status(storeId, String.valueOf(file.getParent()), available, Duration.ZERO, List.of());
    }

    @Override
    public synchronized void close() {
        closed = true;
        takeWriter();
        // The writer closes last, and folds the log into the file.
        try (connection) {
            readers.close();
        } catch (SQLException e) {
            throw errors.translate(e);
        } finally {
            writing.unlock();
        }
    }

    /** Waits for a commit, but not for an index build, which may take minutes. That is rolled back, and the next start repeats it. */
    private void takeWriter() {
        while (!writing.tryLock()) {
            try {
                if (preparing) {
                    connection.interrupt();
                }
            } catch (SQLException e) {
                throw errors.translate(e);
            }
            LockSupport.parkNanos(1_000_000);
        }
    }

    static DataAccessException closed(Path file) {
        return new DataAccessResourceFailureException("The embedded engine on " + file + " is closed.");
    }
}
