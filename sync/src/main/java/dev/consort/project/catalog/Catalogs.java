package dev.consort.project.catalog;

import dev.consort.algebra.Digests;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Traits;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import dev.consort.planner.Statistics;
import java.util.Map;
import java.util.stream.Stream;

/** Opens the catalog of each transaction, and decodes a program only when it is another one. */
public final class Catalogs {
  static final String FORMAT_KEY = "state/format";
  static final String STATE_KEY = "state/current";
  static final String PROGRAM_KEY = "program/lowered";
  static final int FORMAT = 1;

  private record Decoded(String digest, Program program) {}

  private volatile Decoded latest = new Decoded("", Program.EMPTY);

  /** Loads what reading a catalog takes, for a caller that can do so while the database opens. */
  public static void warmUp() {
    Digests.of(RecordJson.write(RecordJson.read(RecordJson.write(Program.EMPTY), Program.class)));
    Stream.of(State.class, Statistics.class, Relation.class, Term.class).forEach(RecordShape::of);
    RecordShape.ofCase(Expr.class, "Call");
  }

  public Catalog open(Transaction transaction, Traits traits) {
    Map<String, String> entries = transaction.entries("state/");
    String state = entries.get(STATE_KEY);
    if (state == null) {
      return new Catalog(transaction, traits, State.INITIAL, Program.EMPTY);
    }
    String format = entries.get(FORMAT_KEY);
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
    State current = RecordJson.read(state, State.class);
    Decoded decoded = latest;
    if (!decoded.digest().equals(current.programDigest())) {
      String lowered = transaction.entries(PROGRAM_KEY).getOrDefault(PROGRAM_KEY, "");
      decoded = new Decoded(current.programDigest(), RecordJson.read(lowered, Program.class));
      latest = decoded;
    }
    return new Catalog(transaction, traits, current, decoded.program());
  }
}
