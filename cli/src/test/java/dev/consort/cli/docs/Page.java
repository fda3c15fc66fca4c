package dev.consort.cli.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Checkout;
import dev.consort.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Follows a Markdown page from top to bottom in an empty folder, as a reader would.
 *
 * <ul>
 *   <li>A code block whose opening line has {@code title="NAME"} is written to that file.
 *   <li>In a {@code console} block, a line that starts with {@code $} is run, and must print the
 *       lines below it. There {@code ...} stands for any text, and times need not be equal. It must
 *       fail if those lines hold {@code error:} or it asks for errors as JSON, and else succeed.
 *   <li>{@code consort} and {@code ./consort} run in this process, with quotes, {@code |} and
 *       {@code >}. {@code cd} changes the folder. Other commands go to {@code sh}, with {@code
 *       CLASSPATH} set.
 *   <li>Each {@code examples/NAME} that a command names is copied from the checkout.
 * </ul>
 */
public final class Page {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```([^\\n]*)\\n(.*?)^```$");
  private static final Pattern TITLE = Pattern.compile("title=\"([^\"]+)\"");
  private static final Pattern EXAMPLE = Pattern.compile("examples/[\\w-]+");
  private static final Pattern STAGE = Pattern.compile("(?:'[^']*'|\"[^\"]*\"|[^|'\"])+");
  private static final Pattern WORD = Pattern.compile("(?:'[^']*'|\"[^\"]*\"|[^\\s'\"])+");
  private static final Pattern TIME =
      Pattern.compile("\\d+ ms|\"elapsed_ms\":\\d+|\\d{4}-\\d\\d-\\d\\dT[\\d:]+Z");

  private final Path root;
  private Path folder;

  public Page(Path root) {
    this.root = root;
    this.folder = root;
  }

  /** Gives the number of commands that it ran. */
  public int run(String markdown) throws IOException, InterruptedException {
    int commands = 0;
    for (Matcher block = BLOCK.matcher(markdown); block.find(); ) {
      Matcher title = TITLE.matcher(block.group(1));
      if (title.find()) {
        Path file = folder.resolve(title.group(1));
        Files.createDirectories(file.getParent());
        Files.writeString(file, block.group(2));
      } else if (block.group(1).equals("console")) {
        for (String step : block.group(2).split("(?m)^\\$ ", -1)) {
          if (!step.isEmpty()) {
            check(step.substring(0, step.indexOf('\n')), step.substring(step.indexOf('\n') + 1));
            commands++;
          }
        }
      }
    }
    return commands;
  }

  private void check(String command, String expected) throws IOException, InterruptedException {
    for (Matcher example = EXAMPLE.matcher(command); example.find(); ) {
      if (!Files.exists(root.resolve(example.group()))) {
        Checkout.copy(example.group(), root);
      }
    }
    var run = new Run(0, "", "");
    for (Matcher stage = STAGE.matcher(command); stage.find(); ) {
      Run next = runStage(stage.group().strip(), run.out());
      run = new Run(Math.max(run.exit(), next.exit()), next.out(), run.err() + next.err());
    }
    String printed = run.out() + run.err().replaceAll("(?m)^\\[[\\d.]+ s] .*\\n", "");
    String pattern =
        Arrays.stream(comparable(expected).split("\\.\\.\\.", -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*", "(?s)", ""));
    assertThat(
            comparable(printed).matches(pattern)
                && (run.exit() != 0)
                    == (expected.contains("error:") || command.contains("--json-errors")))
        .withFailMessage(
            "$ %s%nexited with %d and printed%n%s%nbut the page shows%n%s",
            command, run.exit(), printed, expected)
        .isTrue();
  }

  private Run runStage(String stage, String input) throws IOException, InterruptedException {
    List<String> words =
        WORD.matcher(stage.replaceFirst("\\s+# [^'\"]*$", ""))
            .results()
            .map(word -> word.group().replaceAll("'([^']*)'|\"([^\"]*)\"", "$1$2"))
            .toList();
    if (words.get(0).equals("cd")) {
      folder = folder.resolve(words.get(1));
      return new Run(0, "", "");
    }
    if (!List.of("consort", "./consort").contains(words.get(0))) {
      return Run.shell(
          stage, input, folder, Map.of("CLASSPATH", System.getProperty("java.class.path")));
    }
    int redirect = words.indexOf(">");
    List<String> arguments = words.subList(1, redirect < 0 ? words.size() : redirect);
    Run run = Run.withInput(input, folder, arguments.toArray(String[]::new));
    if (redirect < 0) {
      return run;
    }
    Files.writeString(folder.resolve(words.get(redirect + 1)), run.out());
    return new Run(run.exit(), "", run.err());
  }

  private static String comparable(String text) {
    return TIME.matcher(text).replaceAll("(time)").replaceAll("(?m) +$", "").stripTrailing();
  }
}
