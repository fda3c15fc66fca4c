package dev.consort.cli.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.cli.Checkout;
import dev.consort.project.folder.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each page of the manual that holds the line {@link #MARK}; {@link Page} says how. */
class DocsTest {
  private static final String MARK = "<!-- DocsTest runs the examples on this page. -->";

  @TempDir Path folder;

  static Stream<String> pages() throws IOException {
    List<String> names = new ArrayList<>(List.of("README.md"));
    FileTree.list(Checkout.ROOT.resolve("docs"), 2, path -> false)
        .forEach(name -> names.add("docs/" + name));
    List<String> marked = new ArrayList<>();
    for (String name : names) {
      Path page = Checkout.ROOT.resolve(name);
      if (name.endsWith(".md") && Files.exists(page) && Files.readString(page).contains(MARK)) {
        marked.add(name);
      }
    }
    return marked.stream();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void examplesPrintWhatThePageShows(String name) throws IOException, InterruptedException {
    assertThat(new Page(folder).run(Files.readString(Checkout.ROOT.resolve(name)))).isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"$ echo a\nb", "$ echo a; echo b\na", "$ consort sync\n...", "$ echo a\n...\nb"})
  void aWrongExampleFails(String example) {
    assertThatThrownBy(() -> new Page(folder).run("```console\n" + example + "\n```\n"))
        .isInstanceOf(AssertionError.class);
  }
}
