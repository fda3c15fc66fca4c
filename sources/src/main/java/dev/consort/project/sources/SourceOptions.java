package dev.consort.project.sources;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.formats.ReadOptions;
import dev.consort.project.sources.cells.CellOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A file's {@code with (…)}: how to find its cells, and how to type them. */
record SourceOptions(ReadOptions records, CellOptions cells) {
  private static final List<String> NAMES =
      Stream.of(ReadOptions.NAMES, CellOptions.NAMES).flatMap(List::stream).toList();

  static SourceOptions of(List<SourceFeed.Option> options) {
    List<Problem> problems = new ArrayList<>();
    Map<String, String> values = valid(options, problems);
    if (!problems.isEmpty()) {
      throw new ConsortException(problems);
    }
    return parse(values);
  }

  static List<Problem> check(List<SourceFeed.Option> options) {
    List<Problem> problems = new ArrayList<>();
    valid(options, problems);
    return problems;
  }

  /** Adds the options one by one, so that each fault has the place of the one that caused it. */
  private static Map<String, String> valid(
      List<SourceFeed.Option> options, List<Problem> problems) {
    Map<String, String> values = new HashMap<>();
    for (SourceFeed.Option option : options) {
      String name = option.name();
      if (!NAMES.contains(name)) {
        String help =
            Spelling.didYouMean(name, NAMES, "the options are " + String.join(", ", NAMES));
        problems.add(problem(option, "unknown option `" + name + "`").withHelp(help));
      } else if (values.putIfAbsent(name, option.value()) != null) {
        problems.add(problem(option, "option `" + name + "` is given twice"));
      } else {
        try {
          var unused = parse(values);
        } catch (IllegalArgumentException invalid) {
          problems.add(problem(option, String.valueOf(invalid.getMessage())));
          values.remove(name);
        }
      }
    }
    return values;
  }

  private static SourceOptions parse(Map<String, String> values) {
    return new SourceOptions(ReadOptions.parse(values), CellOptions.parse(values));
  }

  private static Problem problem(SourceFeed.Option option, String message) {
    return Problem.of(Problem.Category.INPUT, message).at(option.place());
  }
}
