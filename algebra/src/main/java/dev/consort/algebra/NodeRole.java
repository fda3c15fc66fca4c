package dev.consort.algebra;

/**
 * What a node is to users: a relation that they named, or a hidden part of one. It never affects
 * which rows the node holds.
 *
 * @param owner the node of the relation that a hidden node is a part of, or else the empty text
 */
public record NodeRole(Kind kind, String owner) {
  public static final NodeRole NAMED = new NodeRole(Kind.NAMED, "");
  public static final NodeRole RESULT = new NodeRole(Kind.RESULT, "");

  /** Each has a word for the names of stored tables, which must stay as it is for a source. */
  public enum Kind {
    /** A source, relation or view. */
    NAMED(""),
    /** A result of a query, which belongs to no relation. */
    RESULT("result"),
    /** A result that a view is computed from. */
    STEP("step"),
    /** A view's clock, or a result that tells what of its rows the clock lets through. */
    CLOCK("clock"),
    /** A step in checking a table's {@code NOT NULL} or key, or a unique index. */
    CONSTRAINT("constraint"),
    /** The source of a relation's facts. */
    FACTS("facts"),
    /** The columns of a relation that a negated atom looks up. */
    LOOKUP("by"),
    /** The groups of a rule with aggregates in its head. */
    GROUPS("groups"),
    /** The stored derivations of one rule. */
    DERIVATIONS("rule"),
    /** The source of a relation's accepted rows. */
    ACCEPTED("accepted"),
    /** The source of the rejections that fix the same columns. */
    REJECTED("rejected"),
    /** The accepted rows that their source has anyway. */
    CONFIRMED("confirmed"),
    /** A source's or a view's rows before decisions and policies. */
    GIVEN("given"),
    /** A relation's rows before its keys, each with marks of what it rests on. */
    DERIVED("derived"),
    /** What is left of a source once its provider is distrusted: its accepted rows. */
    TRUSTED("trusted"),
    /** The empty stand-in for a source whose publisher is distrusted. */
    SHUNNED("shunned"),
    /** The rows of a relation that rest on no peer whom their reader distrusts. */
    FILTERED("trusted_"),
    /** A relation's rows before equalities replace the unknowns in one of its columns. */
    UNMERGED("unmerged_"),
    /** A relation's rows as some equalities see them or, for a peer's relation, leave them. */
    EQUATED("equated_"),
    /** A step in finding the classes of things that equalities make equal. */
    CLASSES("class_"),
    /** What an unknown can stand as in the rules that find more merges. */
    STAND_INS("stand_in_"),
    /** Each unknown that equalities merge, and what it becomes. */
    REPLACEMENTS("replacements"),
    /** A step in settling a key's conflicts. */
    KEY("key"),
    /** The candidates that no rival beats, which are those that the rules of their cycle read. */
    STANDING("standing"),
    /** A step in finding which of a key's candidates merge. */
    MERGEABLE("mergeable"),
    /** Rows that are put together from several of a key's candidates. */
    MERGED("merged"),
    /** The rows that keys leave and those that they merge, each with marks of what it rests on. */
    PRESENT("present");

    private final String word;

    Kind(String word) {
      this.word = word;
    }

    /** The role of a relation's part of this kind. */
    public NodeRole in(String owner) {
      return new NodeRole(this, owner);
    }

    /** The name of a node's part of this kind. Users can write no such name. */
    public String nameIn(String node) {
      return node + "#" + word;
    }
  }

  /** Whether the node is only there to settle conflicts. */
  public boolean settlesKeys() {
    return kind == Kind.KEY
        || kind == Kind.MERGED
        || kind == Kind.STANDING
        || kind == Kind.MERGEABLE;
  }

  /** Whether a term joins it only to pick among the rows of its other atoms. */
  public boolean onlySelects() {
    return kind == Kind.CLOCK
        || kind == Kind.CLASSES
        || kind == Kind.STANDING
        || kind == Kind.MERGEABLE;
  }

  /** Whether the node is kept for those who read its owner, and is no step towards the owner. */
  public boolean servesReaders() {
    return kind == Kind.LOOKUP || kind == Kind.PRESENT || isWhatTrustLeaves();
  }

  /** Whether the node holds its owner's rows as they are before, or for, some equalities. */
  public boolean servesEqualities() {
    return kind == Kind.UNMERGED || kind == Kind.EQUATED;
  }

  /** Whether its rows say what an unknown is equal to. */
  public boolean replacesUnknowns() {
    return kind == Kind.REPLACEMENTS || kind == Kind.STAND_INS;
  }

  /** Whether the node is read in its owner's place, because a whole peer is distrusted. */
  public boolean isWhatTrustLeaves() {
    return kind == Kind.TRUSTED || kind == Kind.SHUNNED || kind == Kind.FILTERED;
  }
}
