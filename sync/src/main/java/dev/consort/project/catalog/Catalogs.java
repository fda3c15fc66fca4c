package dev.consort.project.catalog;

import dev.consort.algebra.Digests;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Traits;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import java.util.stream.Stream;

/** Opens the catalog of each transaction, and decodes a program only when it is another one. */
public final class Catalogs {
  static final String FORMAT_KEY = "state/format";

  static final String PROGRAM_KEY = "program/lowered";
  static final int FORMAT = 1;

  private record Decoded(String digest, Program program) {}

  private final RecentStates recent = new RecentStates();
  private volatile Decoded latest = new Decoded("", Program.EMPTY);

  /** Loads what reading a catalog takes, for a caller that can do so while the database opens. */
  public static void warmUp() {
    Digests.of(RecordJson.write(RecordJson.read(RecordJson.write(Program.EMPTY), Program.class)));
    Stream.of(Relation.class, Term.class).forEach(RecordShape::of);
    RecordShape.ofCase(Expr.class, "Call");
  }

  public Catalog open(Transaction transaction, Traits traits) {
    String head = transaction.entry(StateEntries.HEAD);
    if (head.isEmpty()) {
      return new Catalog(transaction, traits, recent, State.INITIAL, Program.EMPTY);
    }
    State current = recent.find(head);
    if (current == null) {
      requireKnownFormat(transaction.entry(FORMAT_KEY));
      current = StateEntries.read(head, transaction);
      recent.add(head, current);
    }
    Decoded decoded = latest;
    if (!decoded.digest().equals(current.programDigest())) {
      String lowered = transaction.entry(PROGRAM_KEY);
      decoded = new Decoded(current.programDigest(), RecordJson.read(lowered, Program.class));
      latest = decoded;
    }
    return new Catalog(transaction, traits, recent, current, decoded.program());
  }

  private static void requireKnownFormat(String format) {
    if (!String.valueOf(FORMAT).equals(format)) {
      throw Problem.of(
              Problem.Category.DATABASE,
              "the database has format "
                  + format
                  + ", and this Consort reads only format "
                  + FORMAT)
          .withHelp("use the newer Consort that wrote it")
          .exception();
    }
  }
}
