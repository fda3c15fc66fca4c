package dev.consort.cli.join;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.cli.Main;
import dev.consort.cli.Subcommand;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.ReadOptions;
import dev.consort.formats.output.OutputFormat;
import dev.consort.join.Algorithm;
import dev.consort.join.JoinKind;
import dev.consort.join.JoinOptions;
import dev.consort.join.Side;
import dev.consort.join.SpillException;
import dev.consort.join.files.FileJoin;
import dev.consort.join.files.JoinInput;
import dev.consort.project.sources.cells.CellOptions;
import dev.consort.project.sources.cells.TypedCells;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code consort join}. */
@Command(
    name = "join",
    description = "Join two files, pipes or downloads, printing each row as soon as it is found.",
    sortOptions = false,
    abbreviateSynopsis = true)
public final class JoinCommand extends Subcommand {
  private static final List<String> READING =
      Stream.concat(ReadOptions.NAMES.stream(), Stream.of("decimal", "date_format")).toList();

  @Parameters(
      index = "0",
      paramLabel = "LEFT",
      description = "A file, a URL, or - for standard input.")
  String left = "";

  @Parameters(index = "1", paramLabel = "RIGHT", description = "Likewise.")
  String right = "";

  @Option(
      names = "--on",
      required = true,
      split = ",",
      paramLabel = "A=B",
      description = "A left column and the right one to match; one name if they share it.")
  List<String> on = new ArrayList<>();

  @Option(
      names = "--within",
      paramLabel = "N",
      description =
          "Compare the last key as numbers up to N apart, or as times if N is like 30s, 5m, 1h or 2d.")
  @Nullable String within;

  @Option(names = "--ignore-case", description = "Let keys match in any case.")
  boolean ignoresCase;

  @Option(names = "--left", description = "Also print the left rows that match nothing.")
  boolean isLeft;

  @Option(names = "--right", description = "Also print the right rows that match nothing.")
  boolean isRight;

  @Option(names = "--full", description = "Also print the rows of both that match nothing.")
  boolean isFull;

  @Option(names = "--anti", description = "Print only the left rows that match nothing.")
  boolean isAnti;

  @Option(
      names = "--left-columns",
      split = ",",
      paramLabel = "NAME",
      description = "The columns of LEFT to print (default: all).")
  @Nullable List<String> leftColumns;

  @Option(
      names = "--right-columns",
      split = ",",
      paramLabel = "NAME",
      description = "Likewise, for RIGHT.")
  @Nullable List<String> rightColumns;

  @Option(names = "--limit", paramLabel = "N", description = "Stop after N rows.")
  long limit = Long.MAX_VALUE;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table, csv, tsv, json or xlsx (default: table on a terminal, else csv).")
  @Nullable OutputFormat format;

  @Option(names = "--json", description = "The same as --format json.")
  boolean json;

  @Option(
      names = "--with",
      paramLabel = "OPTION=VALUE",
      description =
          "How to read both inputs: the options of a source, such as format, header or separator.")
  Map<String, String> with = new LinkedHashMap<>();

  @Option(names = "--left-with", paramLabel = "OPTION=VALUE", description = "Likewise, for LEFT.")
  Map<String, String> leftWith = new LinkedHashMap<>();

  @Option(names = "--right-with", paramLabel = "OPTION=VALUE", description = "Likewise, for RIGHT.")
  Map<String, String> rightWith = new LinkedHashMap<>();

  @Option(
      names = "--memory-rows",
      paramLabel = "N",
      description = "Hold at most N rows in memory (default: what fits in a sixth of the heap).")
  @Nullable Long memoryRows;

  @Option(
      names = "--spill-dir",
      paramLabel = "DIR",
      description = "Where the other rows go (default: TMPDIR, or the system's temporary folder).")
  @Nullable Path spillFolder;

  @Option(names = "--algorithm", paramLabel = "NAME", description = "rpj (default), xjoin or hmj.")
  Algorithm algorithm = Algorithm.RPJ;

  @Override
  protected int run() {
    if (left.equals("-") && right.equals("-")) {
      throw misuse("only one of the inputs can be standard input");
    }
    FileJoin join = join();
    boolean screen = terminal().screens().out();
    if (format == OutputFormat.PARQUET) {
      throw misuse("join does not write Parquet, since its cells have no types; use csv or json");
    }
    OutputFormat usual = screen ? OutputFormat.TABLE : OutputFormat.CSV;
    OutputFormat chosen = json ? OutputFormat.JSON : format != null ? format : usual;
    var destination =
        new FileJoin.Destination(terminal().bytes(chosen), chosen, terminal().realScreens().out());
    try {
      if (screen) {
        // The rows are the progress, and a redrawn line would garble them.
        join.run(destination, unused -> {});
      } else {
        try (var line = Progress.start(terminal(), "waiting for input")) {
          join.run(destination, new ProgressLine(line));
        }
      }
    } catch (SpillException failure) {
      throw Problem.of(Problem.Category.INPUT, String.valueOf(failure.getMessage()))
          .withHelp("name a folder with enough room in --spill-dir")
          .exception();
    }
    return Main.SUCCESS;
  }

  private FileJoin join() {
    try {
      JoinDistance distance = within == null ? null : JoinDistance.parse(within);
      boolean ofTimes = distance != null && distance.isTime();
      return new FileJoin(
          side(Side.LEFT, ofTimes),
          side(Side.RIGHT, ofTimes),
          distance == null ? null : distance.band(),
          options());
    } catch (IllegalArgumentException invalid) {
      throw misuse(String.valueOf(invalid.getMessage()));
    }
  }

  private JoinKind kind() {
    if (Stream.of(isLeft, isRight, isFull, isAnti).filter(isGiven -> isGiven).count() > 1) {
      throw misuse("give only one of --left, --right, --full and --anti");
    }
    if (isAnti && rightColumns != null) {
      throw misuse("--anti prints no right column, so it takes no --right-columns");
    }
    if (isLeft || isRight) {
      return isLeft ? JoinKind.LEFT : JoinKind.RIGHT;
    }
    return isFull ? JoinKind.FULL : isAnti ? JoinKind.ANTI : JoinKind.INNER;
  }

  private JoinInput side(Side side, boolean ofTimes) {
    List<String> keys = on.stream().map(pair -> key(pair, side)).toList();
    if (keys.isEmpty()) {
      throw misuse("--on names no column");
    }
    Map<String, String> options = new LinkedHashMap<>(with);
    options.putAll(side.choose(leftWith, rightWith));
    for (String name : options.keySet()) {
      if (!READING.contains(name)) {
        String all = "the options are " + String.join(", ", READING);
        throw misuse("unknown option `" + name + "`; " + Spelling.didYouMean(name, READING, all));
      }
    }
    var cells = new TypedCells(CellOptions.parse(options));
    List<String> columns = side == Side.LEFT ? leftColumns : rightColumns;
    return new JoinInput(
        input(side.choose(left, right)),
        ReadOptions.parse(options),
        keys,
        ofTimes ? new SourceTimes(cells) : new SourceNumbers(cells),
        ignoresCase,
        columns == null
            ? null
            : columns.stream().map(String::strip).filter(name -> !name.isEmpty()).toList());
  }

  private String key(String pair, Side side) {
    String[] names = pair.split("=", -1);
    String name = names[side.choose(0, names.length - 1)].strip();
    if (names.length > 2 || name.isEmpty()) {
      throw misuse("--on takes a column or a pair such as id=order_id, not `" + pair + "`");
    }
    return name;
  }

  private JoinOptions options() {
    if (limit < 0) {
      throw misuse("--limit cannot be negative");
    }
    JoinOptions options =
        JoinOptions.defaults().withAlgorithm(algorithm).withLimit(limit).withKind(kind());
    if (memoryRows != null) {
      if (memoryRows < 1) {
        throw misuse("--memory-rows must be at least 1");
      }
      options = options.withMemoryRows((int) Math.min(memoryRows, Integer.MAX_VALUE));
    }
    String temporary = terminal().environment().getOrDefault("TMPDIR", "");
    if (spillFolder != null) {
      return options.withSpillFolder(folder().resolve(spillFolder));
    }
    return temporary.isEmpty() ? options : options.withSpillFolder(Path.of(temporary));
  }
}
