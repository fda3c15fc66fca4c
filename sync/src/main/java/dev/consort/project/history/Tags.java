package dev.consort.project.history;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.engine.Transaction;
import dev.consort.project.Tag;
import dev.consort.project.catalog.StoredJson;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The names of versions. Each tagged version has a copy of its text, which no patch leads to once
 * the links around it are dropped.
 */
public final class Tags {
  private static final String TAG = "history/tag/";
  private static final String CONTEXT = "history/text/";
  private static final Pattern NAME =
      Pattern.compile(
          "(?!\\d+$|\\d{4}-\\d\\d-\\d\\d($|T))[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.-]{0,99}");

  private Tags() {}

  /** In order of their versions, and then of their names. */
  public static List<Tag> all(Transaction transaction) {
    return transaction.entries(TAG).values().stream()
        .map(
            text ->
                StoredJson.read(
                    text,
                    json ->
                        new Tag(
                            json.text("name"),
                            json.number("version"),
                            json.text("author"),
                            json.text("time"))))
        .sorted(Comparator.comparingLong(Tag::version))
        .toList();
  }

  /** The tag of this name, or an error. */
  public static Tag named(Transaction transaction, String name) {
    List<Tag> tags = all(transaction);
    return tags.stream()
        .filter(tag -> tag.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                Problem.of(Problem.Category.NAME, "there is no tag `" + name + "`")
                    .withHelp(
                        Spelling.didYouMean(
                            name,
                            tags.stream().map(Tag::name).toList(),
                            "a version is named by its number, a tag, or a time such as 2026-01-31T09:00"))
                    .exception());
  }

  /** Refuses a name that could be read as a number or a time. */
  public static void checkName(String name) {
    if (!NAME.matcher(name).matches() || name.equals(Timeline.LATEST)) {
      throw Problem.of(Problem.Category.INPUT, "`" + name + "` cannot be a tag")
          .withHelp(
              "use up to 100 letters, digits, `_`, `.` and `-`, as in `release-2`; a number, a date and `latest` already name versions")
          .exception();
    }
  }

  static boolean owns(String key) {
    return key.startsWith(TAG) || key.startsWith(CONTEXT);
  }

  static Optional<ProgramContext> context(Transaction transaction, long version) {
    return Optional.of(transaction.entry(CONTEXT + version))
        .filter(text -> !text.isEmpty())
        .map(text -> StoredJson.read(text, json -> json.map(StoredJson::text)))
        .map(texts -> new ProgramContext(new TreeMap<>(texts)));
  }

  static void add(Transaction transaction, Tag tag, ProgramContext context) {
    Object json =
        StoredJson.object(
            "name",
            tag.name(),
            "version",
            tag.version(),
            "author",
            tag.author(),
            "time",
            tag.time());
    transaction.store(
        Map.of(
            TAG + tag.name(),
            StoredJson.write(json),
            CONTEXT + tag.version(),
            StoredJson.write(context.texts())));
  }

  static void remove(Transaction transaction, Tag tag) {
    transaction.store(Map.of(TAG + tag.name(), ""));
    if (all(transaction).stream().noneMatch(other -> other.version() == tag.version())) {
      transaction.store(Map.of(CONTEXT + tag.version(), ""));
    }
  }
}
