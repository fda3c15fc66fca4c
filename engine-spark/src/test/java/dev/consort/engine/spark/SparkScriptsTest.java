package dev.consort.engine.spark;

import dev.consort.project.scripts.ScriptsTest;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;

class SparkScriptsTest extends ScriptsTest {
  private static final Set<String> REPRESENTATIVE =
      Set.of(
          "changes/duplicate-source-rows.script",
          "expressions/failures-count-only-in-the-new-state.script",
          "expressions/split.script",
          "negation/both-sides-change-at-once.script",
          "recursion/cycle-does-not-support-itself.script",
          "trust/one-clean-tree-is-enough.script");

  /** They have columns of types that Spark refuses. */
  private static final Set<String> REFUSED =
      Set.of("changes/created-indexes.script", "changes/created-tables.script");

  @TempDir static Path warehouse;

  @Override
  protected String database() {
    return LocalSpark.url(warehouse);
  }

  @Override
  protected boolean runs(String script) {
    return (LocalSpark.runsAll() && !REFUSED.contains(script))
        || System.getProperty("scripts") != null
        || REPRESENTATIVE.contains(script);
  }
}
