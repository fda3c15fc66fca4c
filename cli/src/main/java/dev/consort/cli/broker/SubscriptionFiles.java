package dev.consort.cli.broker;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.broker.Broker;
import dev.consort.broker.SubscriptionException;
import dev.consort.broker.syntax.ParsedQuery;
import dev.consort.formats.FormatException;
import dev.consort.formats.Input;
import dev.consort.formats.Printable;
import dev.consort.formats.ReadOptions;
import dev.consort.formats.RecordReader;
import dev.consort.formats.Records;
import dev.consort.formats.TextFile;
import dev.consort.formats.WantedColumn;
import dev.consort.project.folder.InputErrors;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads subscriptions into a broker. A bad one is reported, and the rest are read. */
final class SubscriptionFiles {
  private static final String EXTENSION = ".xq";
  private static final int MOST_FAULTS_AT_THE_START = 10;
  private static final String FORM =
      "write each line as {\"id\": \"floods\", \"query\": \"//alert\"}";

  private final Broker broker;
  private final Consumer<Problem> report;
  private final Map<String, String> claimants = new HashMap<>();

  SubscriptionFiles(Broker broker, Consumer<Problem> report) {
    this.broker = broker;
    this.report = report;
  }

  void load(String location, Path folder, Function<String, Input> inputs) {
    if (Folders.isFolder(folder, location)) {
      List<String> files =
          Folders.files(folder, location).stream()
              .filter(SubscriptionFiles::isQuery)
              .sorted(Comparator.comparing(SubscriptionFiles::id))
              .toList();
      if (files.isEmpty()) {
        throw new FormatException(
            "the folder holds no subscriptions", location, "give each a file named ID" + EXTENSION);
      }
      files.forEach(file -> loadQuery(inputs.apply(file)));
    } else if (isQuery(location)) {
      loadQuery(inputs.apply(location));
    } else {
      try {
        loadLines(inputs.apply(location));
      } catch (FormatException fault) {
        // The readers' help for a whole file is about rows and columns.
        boolean isAboutForm =
            fault.kind() == FormatException.Kind.EMPTY
                || fault.kind() == FormatException.Kind.NO_SUCH_COLUMN;
        throw isAboutForm ? new FormatException(fault.problem(), fault.file(), FORM) : fault;
      }
    }
  }

  private static boolean isQuery(String file) {
    return file.toLowerCase(Locale.ROOT).endsWith(EXTENSION);
  }

  private static String id(String file) {
    return file.substring(file.lastIndexOf('/') + 1, file.length() - EXTENSION.length());
  }

  private void loadQuery(Input file) {
    String id = id(file.name());
    if (!claim(id, file.name(), Place.of(file.name()))) {
      return;
    }
    try {
      broker.subscribe(id, TextFile.read(file, ParsedQuery.LONGEST));
    } catch (FormatException unreadable) {
      report.accept(InputErrors.problem(unreadable, 1));
    } catch (SubscriptionException refused) {
      report.accept(
          refusal(id, refused).at(new Place(file.name(), refused.line(), refused.column(), 1)));
    }
  }

  private void loadLines(Input file) {
    List<WantedColumn> keys = List.of(WantedColumn.named("id"), WantedColumn.named("query"));
    try (RecordReader reader =
        Records.open(file, ReadOptions.parse(Map.of("format", "jsonl")), keys)) {
      long lastFault = 0;
      int faults = 0;
      while (true) {
        try {
          @Nullable String[] record = reader.next();
          if (record == null) {
            return;
          }
          loadLine(record[0], record[1], new Place(file.name(), reader.line(), 0, 0));
        } catch (FormatException fault) {
          // A fault that reading cannot get past comes again, or has no line.
          if (fault.line() <= lastFault || fault.getCause() != null) {
            throw fault;
          }
          lastFault = fault.line();
          report.accept(InputErrors.problem(fault, 1));
          if (++faults == MOST_FAULTS_AT_THE_START && claimants.isEmpty()) {
            throw new FormatException("the file is not JSON Lines", file.name(), FORM);
          }
        }
      }
    }
  }

  private void loadLine(@Nullable String id, @Nullable String query, Place place) {
    if (id == null || query == null) {
      String message = "this line has no `" + (id == null ? "id" : "query") + "`";
      report.accept(Problem.of(Problem.Category.INPUT, message).at(place).withHelp(FORM));
      return;
    }
    if (!claim(id, "line " + place.line(), place)) {
      return;
    }
    try {
      broker.subscribe(id, query);
    } catch (SubscriptionException refused) {
      Problem problem = refusal(id, refused).at(place);
      report.accept(
          refused.column() == 0
              ? problem
              : problem.withNote(
                  "at " + refused.line() + ":" + refused.column() + " of the query"));
    }
  }

  /** False, and reported, if an earlier subscription has this id. */
  private boolean claim(String id, String claimant, Place place) {
    String earlier = claimants.putIfAbsent(id, claimant);
    if (earlier != null) {
      String message = "the id " + Printable.name(id) + " is taken by " + earlier;
      report.accept(Problem.of(Problem.Category.NAME, message).at(place));
    }
    return earlier == null;
  }

  private static Problem refusal(String id, SubscriptionException refused) {
    return Problem.of(
        Problem.Category.SYNTAX, "subscription " + Printable.name(id) + ": " + refused.reason());
  }
}
