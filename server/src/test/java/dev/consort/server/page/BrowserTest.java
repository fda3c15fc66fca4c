package dev.consort.server.page;

import dev.consort.server.Served;
import dev.consort.testing.Chromium;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** People's tasks, done in a browser. Each has a project of its own, in memory unless it says. */
@ExtendWith(SharedChromium.class)
abstract class BrowserTest {
  static final String MEMORY = "database = 'memory'";

  @TempDir Path folder;
  Chromium chromium;
  Served served;

  @BeforeEach
  void takeBrowser(Chromium shared) {
    chromium = shared;
  }

  @AfterEach
  void stopServing() {
    if (served != null) {
      served.close();
    }
  }

  /** Serves files, given as each one's name and then its text. */
  void serve(String... namesAndTexts) {
    Map<String, String> files = new HashMap<>(Map.of("consort.toml", MEMORY));
    for (int name = 0; name < namesAndTexts.length; name += 2) {
      files.put(namesAndTexts[name], namesAndTexts[name + 1]);
    }
    served = new Served(folder, files);
  }

  /** A tab that is signed in with the full token, at a view such as {@code relation/edge}. */
  Tab open(String view) {
    return new Tab(chromium.browser().newContext(), served).signedInAt(view);
  }

  static Pattern[] patterns(String... expressions) {
    return Stream.of(expressions).map(Pattern::compile).toArray(Pattern[]::new);
  }
}
