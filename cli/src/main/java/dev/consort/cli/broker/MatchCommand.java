package dev.consort.cli.broker;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.broker.Broker;
import dev.consort.broker.BrokerOptions;
import dev.consort.broker.Delivery;
import dev.consort.broker.MessageFlow;
import dev.consort.broker.Outcome;
import dev.consort.broker.message.MessageException;
import dev.consort.broker.message.MessageLimits;
import dev.consort.broker.message.MessageParser;
import dev.consort.broker.split.SplitPath;
import dev.consort.broker.values.OutputMethod;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.Printable;
import dev.consort.formats.output.JsonLiteral;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code consort broker match}. */
@Command(
    name = "match",
    description = "Print each subscription's result for each message that it matches.",
    sortOptions = false,
    abbreviateSynopsis = true)
final class MatchCommand extends SubscriptionsCommand {
  private static final int MOST_THREADS = 1024;

  @Parameters(
      arity = "1..*",
      paramLabel = "MESSAGE",
      description =
          "An XML file (gzipped or not), a folder of them, a URL, or - for standard input.")
  List<String> messages = new ArrayList<>();

  @Option(names = "--ids", description = "Leave the results out.")
  boolean ids;

  @Option(
      names = "--split",
      paramLabel = "PATH",
      description = "Make a message of each element that the path selects, as in /feed/entry.")
  @Nullable String split;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Append each subscription's deliveries to DIR/ID.jsonl.")
  @Nullable Path out;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "json (default), csv, tsv, table or xlsx.")
  OutputFormat format = OutputFormat.JSON;

  @Option(
      names = "--max-size",
      paramLabel = "N",
      description = "The most characters in one message (default: ${DEFAULT-VALUE}).")
  long maxSize = MessageLimits.DEFAULT.characters();

  @Option(names = "--threads", paramLabel = "N", description = "Default: one for each core.")
  int threads = Runtime.getRuntime().availableProcessors();

  @Override
  protected int run() throws IOException {
    SplitPath path = checkUsage();
    var files =
        new MessageFiles(new MessageParser(MessageLimits.DEFAULT.withCharacters(maxSize)), path);
    Broker broker = load(ids ? BrokerOptions.DEFAULT.withoutResults() : BrokerOptions.DEFAULT);
    List<String> columns = List.of("message", "subscription", "result").subList(0, ids ? 2 : 3);
    try (RowWriter rows = open(columns);
        Progress progress = startProgress("matching");
        MessageFlow flow = new MessageFlow(broker, threads, new Printer(rows))) {
      if (out == null && terminal().screens().out()) {
        // The deliveries are the progress, and a redrawn line would garble them.
        endProgress();
      }
      for (String argument : messages) {
        for (String file : Folders.expand(folder(), argument)) {
          progress.now(path == null ? "matching" : "matching " + input(file).name());
          files.submit(input(file), flow);
        }
      }
    }
    return exitCode();
  }

  private @Nullable SplitPath checkUsage() {
    if (threads < 1 || threads > MOST_THREADS) {
      throw misuse("--threads must be from 1 to " + MOST_THREADS);
    }
    if (maxSize < 1 || maxSize > MessageLimits.MOST_CHARACTERS) {
      throw misuse("--max-size must be from 1 to " + MessageLimits.MOST_CHARACTERS);
    }
    if (out != null && format != OutputFormat.JSON) {
      throw misuse("--out writes JSON Lines, and takes no other --format");
    }
    if (Collections.frequency(messages, "-") + (subscriptions.equals("-") ? 1 : 0) > 1) {
      throw misuse("standard input can be read only once");
    }
    try {
      return split == null ? null : new SplitPath(split);
    } catch (IllegalArgumentException invalid) {
      throw misuse("--split: " + invalid.getMessage());
    }
  }

  private RowWriter open(List<String> columns) throws IOException {
    return out == null
        ? terminal().rows(format, columns)
        : new Mailboxes(folder().resolve(out), columns);
  }

  private final class Printer implements MessageFlow.Receiver {
    private final RowWriter rows;

    Printer(RowWriter rows) {
      this.rows = rows;
    }

    @Override
    public void matched(String message, Outcome outcome) {
      for (Delivery delivery : outcome.deliveries()) {
        String id = delivery.subscription();
        String text = delivery.result();
        Object result = delivery.method() == OutputMethod.JSON ? new JsonLiteral(text) : text;
        rows.write(ids ? List.of(message, id) : List.of(message, id, result));
      }
      for (Outcome.Failure failure : outcome.failures()) {
        String text =
            "subscription %s failed: %s (%s)"
                .formatted(
                    Printable.name(failure.subscription()), failure.reason(), failure.code());
        report(Problem.of(Problem.Category.EVALUATION, text).at(Place.of(message)));
      }
    }

    @Override
    public void rejected(String message, MessageException error) {
      Place place = new Place(message, error.line(), error.column(), 1);
      report(
          Problem.of(Problem.Category.INPUT, error.reason())
              .at(place)
              .withHelp(error.isTooLarge() ? "divide it with --split, or raise --max-size" : ""));
    }

    @Override
    public void caughtUp() {
      rows.flush();
    }
  }
}
