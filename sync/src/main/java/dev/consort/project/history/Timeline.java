package dev.consort.project.history;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.Transaction;
import dev.consort.project.Version;
import dev.consort.project.catalog.Catalog;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the history of a catalog's version: which versions are there, and the way back to each. */
public final class Timeline {
  /** Names the latest version. */
  public static final String LATEST = "latest";

  private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
  private static final Pattern DATED = Pattern.compile("\\d{4}-\\d\\d-\\d\\d([T ].*)?");

  /**
   * The way from one version back to another.
   *
   * @param arrival the earlier version
   * @param context its text
   */
  public record Way(Moment arrival, ProgramContext context, Trails trails) {}

  private final Catalog catalog;
  private final Transaction transaction;
  private final HistoryHead head;
  private final LinkLog links;

  public Timeline(Catalog catalog) {
    this.catalog = catalog;
    this.transaction = catalog.transaction();
    this.head = HistoryStore.head(catalog);
    this.links = new LinkLog(transaction, head);
  }

  /** Every version from this one on can be read. Before it, only tagged ones can. */
  public long oldest() {
    return head.oldest;
  }

  public long latest() {
    return head.latest;
  }

  /** About what the changes take that count against the limit. */
  public long bytes() {
    return head.bytes;
  }

  /** The version that a number, a tag or a time names. It is an error if that cannot be read. */
  public long find(String at) {
    String text = at.strip();
    if (text.equals(LATEST)) {
      return require(head.latest);
    }
    if (DATED.matcher(text).matches()) {
      return latestAt(text);
    }
    return require(
        NUMBER.matcher(text).matches()
            ? Long.parseLong(text)
            : Tags.named(transaction, text).version());
  }

  /** As {@link #find}, for one end of a comparison, which may be the empty version 0. */
  public long findOrEmpty(String at) {
    return at.strip().equals("0") ? 0 : find(at);
  }

  /** The same number, or an error if that version cannot be read. */
  public long require(long version) {
    if (version < 1 || version > head.latest) {
      throw Problem.of(
              Problem.Category.INPUT,
              "there is no version " + version + ": they go from 1 to " + head.latest)
          .exception();
    }
    if (version < head.oldest && transaction.entry(Bridging.BRIDGE + version).isEmpty()) {
      throw gone("version " + version + " is");
    }
    return version;
  }

  /** One of the versions that can be read. */
  public Moment moment(long version) {
    Moment[] found = {Moment.of(catalog.state(), head.latestSecond)};
    walk(version, Math.min(version + 1, head.latest), link -> found[0] = link.from());
    return found[0];
  }

  /** The way back to a version from a later one, whose text is given. */
  public Way back(long version, long later, ProgramContext context) {
    Trails trails = new Trails(transaction);
    List<TextPatch> patches = new ArrayList<>();
    List<Moment> first = new ArrayList<>(1);
    walk(
        version,
        later,
        link -> {
          if (first.isEmpty()) {
            first.add(link.from());
          }
          trails.add(link);
          patches.addAll(link.patches());
        });
    return new Way(
        first.isEmpty() ? moment(version) : first.get(0),
        context(version, context, patches),
        trails);
  }

  /** What happened to the sources from one version to a later one. */
  public Trails trails(long version, long later) {
    Trails trails = new Trails(transaction);
    walk(version, later, trails::add);
    return trails;
  }

  /** The text of a version that can be read, or of the empty version 0. */
  public ProgramContext context(long version) {
    if (version == 0) {
      return ProgramContext.of(catalog).withoutText();
    }
    List<TextPatch> patches = new ArrayList<>();
    walk(Math.max(version, head.oldest), head.latest, link -> patches.addAll(link.patches()));
    return context(version, ProgramContext.of(catalog), patches);
  }

  /** Oldest first. */
  static List<Link> bridges(Transaction transaction) {
    return transaction.entries(Bridging.BRIDGE).values().stream()
        .map(Link::parse)
        .sorted(Comparator.comparingLong(bridge -> bridge.from().version()))
        .toList();
  }

  private ProgramContext context(long version, ProgramContext later, List<TextPatch> patches) {
    return version < head.oldest
        ? Tags.context(transaction, version).orElseThrow()
        : later.before(patches);
  }

  /** Gives the links that start at a version or after it, and before a later one. */
  private void walk(long version, long later, Consumer<Link> visitor) {
    if (version < head.oldest) {
      bridges(transaction).stream()
          .filter(bridge -> bridge.from().version() >= version && bridge.from().version() < later)
          .forEach(visitor);
    }
    if (later > Math.max(version, head.oldest)) {
      links.after(
          version,
          (link, length) -> {
            visitor.accept(link);
            return link.to().version() < later;
          });
    }
  }

  private long latestAt(String time) {
    long second = second(time);
    if (second >= head.latestSecond) {
      return head.latest;
    }
    long[] found = {0};
    links.after(
        links.before(second),
        (link, length) -> {
          found[0] = link.from().second() <= second ? link.from().version() : found[0];
          return link.to().second() <= second;
        });
    if (found[0] > 0) {
      return found[0];
    }
    // The log may still know when a tagged version was the latest.
    List<Version> log = catalog.log();
    for (int each = 0; each + 1 < log.size(); each++) {
      if (second(log.get(each).time()) <= second && second < second(log.get(each + 1).time())) {
        return require(log.get(each).number());
      }
    }
    if (log.get(0).number() == 1) {
      throw Problem.of(
              Problem.Category.INPUT,
              "there was no version at " + time + ": the first was made at " + log.get(0).time())
          .exception();
    }
    throw gone("the version of " + time + " is");
  }

  /** A date stands for its end. Without an offset, a time is in UTC, as the log's are. */
  private static long second(String text) {
    try {
      if (text.length() == "2026-01-31".length()) {
        return LocalDate.parse(text).atTime(LocalTime.MAX).toEpochSecond(ZoneOffset.UTC);
      }
      var time =
          java.time.format.DateTimeFormatter.ISO_DATE_TIME.parseBest(
              text.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
      return time instanceof OffsetDateTime zoned
          ? zoned.toEpochSecond()
          : LocalDateTime.from(time).toEpochSecond(ZoneOffset.UTC);
    } catch (DateTimeParseException malformed) {
      throw Problem.of(Problem.Category.INPUT, "`" + text + "` is not a time")
          .withHelp("write it as 2026-01-31, 2026-01-31T09:00 or 2026-01-31T09:00:00+01:00")
          .exception();
    }
  }

  private ConsortException gone(String subject) {
    Problem problem =
        Problem.of(
                Problem.Category.INPUT,
                subject
                    + " no longer kept: the oldest is version "
                    + head.oldest
                    + ", of "
                    + moment(head.oldest).time())
            .coded(Problem.Code.VERSION_GONE)
            .withHelp(
                "`consort tag` keeps a version, and the setting `history` says how long others stay");
    String tagged =
        Tags.all(transaction).stream()
            .filter(tag -> tag.version() < head.oldest)
            .map(tag -> tag.version() + " (" + tag.name() + ")")
            .collect(Collectors.joining(", "));
    return (tagged.isEmpty()
            ? problem
            : problem.withNote("before it, only tagged versions are kept: " + tagged))
        .exception();
  }
}
