package dev.consort.project.catalog;

import dev.consort.algebra.Digests;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Traits;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Opens the catalog of each transaction, and decodes a program only when it is another one. */
public final class Catalogs {
  static final String FORMAT_KEY = "state/format";
  static final String LOWERING_KEY = "state/lowering";
  static final String PLATFORM_KEY = "state/platform";
  static final String PROGRAM_KEY = "program/lowered";
  static final int FORMAT = 2;

  private record Decoded(String digest, String platform, Program program) {}

  /** Holds only states of this release's lowering. */
  private final RecentStates recent = new RecentStates();

  private volatile Decoded latest = new Decoded("", "", Program.EMPTY);

  /** Loads what reading a catalog takes, for a caller that can do so while the database opens. */
  public static void warmUp() {
    Digests.of(CacheJson.write(CacheJson.read(CacheJson.write(Program.EMPTY), Program.class)));
    Stream.of(Relation.class, Term.class).forEach(RecordShape::of);
    RecordShape.ofCase(Expr.class, "Call");
    StoredJson.read(StoredJson.write(Map.of()), json -> json);
  }

  public Catalog open(Transaction transaction, Traits traits) {
    String head = transaction.entry(StateEntries.HEAD);
    if (head.isEmpty()) {
      return new Catalog(
          transaction, traits, recent, State.INITIAL, Program.EMPTY, Catalog.Age.CURRENT);
    }
    State state = recent.find(head);
    Decoded decoded = latest;
    if (state == null
        || !decoded.digest().equals(state.programDigest())
        || !suits(decoded.platform(), transaction)) {
      Map<String, String> entries = transaction.entries("state/");
      Catalog.Age age = age(entries, transaction);
      boolean isKnown = state != null;
      state = state == null ? StateEntries.read(head, transaction) : state;
      if (age != Catalog.Age.CURRENT) {
        return new Catalog(
            transaction, traits, recent, state, StoredOutline.in(transaction).program(), age);
      }
      if (!isKnown) {
        recent.add(head, state);
      }
      Program program =
          decoded.digest().equals(state.programDigest())
              ? decoded.program()
              : CacheJson.read(transaction.entry(PROGRAM_KEY), Program.class);
      decoded = new Decoded(state.programDigest(), entries.getOrDefault(PLATFORM_KEY, ""), program);
      latest = decoded;
    }
    return new Catalog(transaction, traits, recent, state, decoded.program(), Catalog.Age.CURRENT);
  }

  static ConsortException newer(String message) {
    return Problem.of(Problem.Category.DATABASE, message)
        .coded(Problem.Code.NEWER_DATABASE)
        .withHelp("use the newer Consort that wrote it")
        .exception();
  }

  /**
   * Whether rows derived on a platform hold here. Rows that depend on none record the empty text.
   */
  public static boolean suits(String platform, Transaction transaction) {
    List<String> lines = platform.lines().toList();
    return lines.isEmpty()
        || platform.equals(
            describe(transaction, lines.subList(Math.min(2, lines.size()), lines.size())));
  }

  /** What some nodes' rows depend on: nothing, or a line that is never empty and perhaps zones. */
  public static String platformOf(Transaction transaction, Collection<Node> nodes) {
    return nodes.stream().anyMatch(Node::dependsOnPlatform)
        ? describe(transaction, nodes.stream().flatMap(Node::zones).distinct().sorted().toList())
        : "";
  }

  private static String describe(Transaction transaction, List<String> zones) {
    return "platform "
        + transaction.platform()
        + (zones.isEmpty()
            ? ""
            : "\n" + transaction.zoneRules(zones) + "\n" + String.join("\n", zones));
  }

  private static Catalog.Age age(Map<String, String> entries, Transaction transaction) {
    String format = entries.get(FORMAT_KEY);
    if ("1".equals(format)) {
      return Catalog.Age.OLDER;
    }
    if (!String.valueOf(FORMAT).equals(format)) {
      throw newer(
          "the database has format " + format + ", and this Consort reads formats up to " + FORMAT);
    }
    long lowering = StoredJson.read(entries.getOrDefault(LOWERING_KEY, ""), StoredJson::number);
    if (lowering != LoweringNumber.CURRENT) {
      return lowering < LoweringNumber.CURRENT ? Catalog.Age.OLDER : Catalog.Age.NEWER;
    }
    return suits(entries.getOrDefault(PLATFORM_KEY, ""), transaction)
        ? Catalog.Age.CURRENT
        : Catalog.Age.OTHER_PLATFORM;
  }
}
