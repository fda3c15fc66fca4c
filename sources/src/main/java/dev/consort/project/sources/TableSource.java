package dev.consort.project.sources;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.engine.postgres.PostgresUrl;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The declaration of a source that comes {@code from table}. */
public record TableSource(Relation relation, SourceFeed.External feed) {
  static final String DATABASE = "database";
  private static final String CAPTURE = "capture";

  public static List<TableSource> of(Program program) {
    List<TableSource> sources = new ArrayList<>();
    for (Relation relation : program.relations()) {
      if (program.feed(relation) instanceof SourceFeed.External feed
          && feed.kind() == SourceFeed.Kind.TABLE) {
        sources.add(new TableSource(relation, feed));
      }
    }
    return sources;
  }

  /** What is wrong with the declaration. No database is touched. */
  public List<Problem> check() {
    List<Problem> problems = new ArrayList<>();
    if (feed.location().isBlank() || feed.location().contains("://")) {
      problems.add(
          Problem.of(Problem.Category.INPUT, "source `" + relation.name() + "` names no table")
              .at(feed.place())
              .withHelp(
                  "write `from table \"public.orders\" with (database = \"postgresql://…\")`"));
    }
    for (SourceFeed.Option option : feed.options()) {
      fault(option).ifPresent(problem -> problems.add(problem.at(option.place())));
    }
    return problems;
  }

  public boolean isCaptured() {
    return option(CAPTURE).isPresent();
  }

  /** Its database's URL without passwords, or the empty text for the project's database. */
  public String database() {
    return option(DATABASE).map(DatabaseSecrets::hide).map(SourceFeed.Option::value).orElse("");
  }

  /** The same with passwords, whether it was just compiled or comes from the catalog. */
  public String secretDatabase(Path project) {
    return option(DATABASE)
        .map(
            option ->
                option.value().equals(database())
                    ? DatabaseSecrets.reveal(project, option.value(), option.place())
                    : option.value())
        .orElse("");
  }

  private Optional<SourceFeed.Option> option(String name) {
    return feed.options().stream().filter(option -> option.name().equals(name)).findFirst();
  }

  private static Optional<Problem> fault(SourceFeed.Option option) {
    if (option.name().equals(DATABASE)) {
      try {
        var unused = new PostgresUrl(option.value(), Map.of());
        return Optional.empty();
      } catch (ConsortException invalid) {
        return Optional.of(invalid.problems().get(0));
      }
    }
    if (option.name().equals(CAPTURE)) {
      return Optional.of(
              Problem.of(Problem.Category.INPUT, "option `capture` must be \"triggers\"")
                  .withHelp("without the option, the table is compared with its last copy"))
          .filter(unused -> !option.value().equals("triggers"));
    }
    return Optional.of(
        Problem.of(Problem.Category.INPUT, "unknown option `" + option.name() + "`")
            .withHelp(
                Spelling.didYouMean(
                    option.name(),
                    List.of(DATABASE, CAPTURE),
                    "a table's options are database and capture")));
  }
}
