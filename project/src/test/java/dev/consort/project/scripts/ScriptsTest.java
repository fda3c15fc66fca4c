package dev.consort.project.scripts;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs every script on the embedded database. Another engine's test overrides the URL. */
public class ScriptsTest {
  protected String database() {
    return "";
  }

  /** Whether to run the script of a name. A slow engine runs only some. */
  protected boolean runs(String script) {
    return true;
  }

  @TestFactory
  Stream<DynamicTest> scripts(@TempDir Path scratch) throws IOException {
    return ScriptRunner.tests(Path.of("../project/src/test/resources/scripts"), scratch, database())
        .filter(test -> runs(test.getDisplayName()));
  }
}
