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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The declaration of a source that comes {@code from table}. */
public record TableSource(Relation relation, SourceFeed.External feed) {
  static final String DATABASE = "database";
  public static final String SLOT = "slot";
  public static final String PUBLICATION = "publication";
  private static final String CAPTURE = "capture";
  private static final String TRIGGERS = "triggers";
  private static final String REPLICATION = "replication";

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

  /** By their {@link #database}, in the order of their declarations. */
  public static Map<String, List<TableSource>> byDatabase(Program program) {
    return of(program).stream()
        .collect(
            Collectors.groupingBy(TableSource::database, LinkedHashMap::new, Collectors.toList()));
  }

  /** The sources of one {@link #database} that share a slot. */
  public static List<TableSource> replicatedIn(Program program, String database) {
    return of(program).stream()
        .filter(each -> each.isReplicated() && each.database().equals(database))
        .toList();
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

  /** Whether its changes can be found without reading all of it. */
  public boolean isCaptured() {
    return option(CAPTURE).isPresent();
  }

  public boolean hasTriggers() {
    return isCaptured() && !isReplicated();
  }

  public boolean isReplicated() {
    return option(CAPTURE).filter(option -> option.value().equals(REPLICATION)).isPresent();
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

  public Optional<SourceFeed.Option> option(String name) {
    return feed.options().stream().filter(option -> option.name().equals(name)).findFirst();
  }

  private Optional<Problem> fault(SourceFeed.Option option) {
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
              Problem.of(
                      Problem.Category.INPUT,
                      "option `capture` must be \"triggers\" or \"replication\"")
                  .withHelp("without the option, the table is compared with its last copy"))
          .filter(unused -> !List.of(TRIGGERS, REPLICATION).contains(option.value()));
    }
    if (option.name().equals(SLOT) || option.name().equals(PUBLICATION)) {
      return faultOfName(option)
          .map(
              fault ->
                  Problem.of(Problem.Category.INPUT, "option `" + option.name() + "` " + fault));
    }
    return Optional.of(
        Problem.of(Problem.Category.INPUT, "unknown option `" + option.name() + "`")
            .withHelp(
                Spelling.didYouMean(
                    option.name(),
                    List.of(DATABASE, CAPTURE, SLOT, PUBLICATION),
                    "a table's options are database, capture, slot and publication")));
  }

  private Optional<String> faultOfName(SourceFeed.Option option) {
    if (!isReplicated()) {
      return Optional.of("is only for `capture = \"replication\"`");
    }
    return option.name().equals(SLOT)
        ? Optional.of("takes up to 63 lower-case letters, digits and underscores")
            .filter(unused -> !option.value().matches("[a-z0-9_]{1,63}"))
        : Optional.of("names no publication").filter(unused -> option.value().isBlank());
  }
}
