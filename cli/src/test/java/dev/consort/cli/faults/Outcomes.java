package dev.consort.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The two states that a write may leave: as before it, and as after it has run undisturbed. */
record Outcomes(Map<String, Object> before, Map<String, Object> after) {
  Outcomes {
    assertThat(after).as("the write does something").isNotEqualTo(before);
  }

  /**
   * Checks that a disturbed write left one of them, and that the project works from there on.
   *
   * @return whether the write had taken effect
   */
  boolean tookEffect(Site site, Path scratch) throws IOException {
    Map<String, Object> state = site.state(scratch);
    if (Files.exists(site.project().resolve("saved/.consort-export-unfinished"))) {
      // No rename replaces two files. Such a folder is refused, so it counts as not exported.
      assertThat(Run.in(site.project(), "apply", "saved").failed()).contains("was cut off");
      state = before;
    }
    assertThat(state).isIn(before, after);
    boolean tookEffect = state.equals(after);
    boolean repeats = site.write() == Write.PUBLISH || site.write() == Write.QUERY;
    if (!tookEffect || repeats) {
      site.attempt().succeeded();
      assertThat(site.state(scratch)).isEqualTo(after);
    }
    if (site.write() != Write.INIT) {
      // A decision that is not in both the file and the database would make this a change.
      site.run("carol", "sync");
      assertThat(site.state(scratch)).isEqualTo(after);
      site.run("carol", "verify");
    }
    assertThat(site.files()).noneMatch(file -> file.toString().endsWith(".consort-draft"));
    return tookEffect;
  }
}
