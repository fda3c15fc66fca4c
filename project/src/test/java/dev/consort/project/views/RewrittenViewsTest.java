package dev.consort.project.views;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the binder spells out with other constructs, which {@link ViewsTest} runs on each engine.
 */
class RewrittenViewsTest {
  @ParameterizedTest
  @ValueSource(strings = {"rewrites", "recursion", "statements", "series"})
  void eachConstruct(String topic, @TempDir Path folder) throws IOException, SQLException {
    ViewsTest.followTopic(topic, folder, Twins.anyDatabase());
  }
}
