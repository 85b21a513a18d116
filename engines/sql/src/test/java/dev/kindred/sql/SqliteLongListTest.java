package dev.kindred.sql;

import dev.kindred.engine.Engine;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class SqliteLongListTest extends LongListTest {

    @TempDir
    static Path folder;

    @Override
    Engine open() {
        return EmbeddedEngine.open(folder);
    }
}
