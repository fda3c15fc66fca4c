package dev.consort.algebra.errors;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One thing that is wrong.
 *
 * @param message the cause, in lower case and without a full stop
 * @param notes other places and facts that matter
 * @param help the fix, or the empty text
 * @param code what it is, more exactly than its category says
 * @param relation the name that it is about, or the empty text
 */
public record Problem(
    Category category,
    String message,
    Place place,
    List<Note> notes,
    String help,
    Code code,
    String relation) {
  /** The broad kind of a problem. Programs may act on it, so no constant is ever renamed. */
  public enum Category {
    SYNTAX,
    NAME,
    ARITY,
    TYPE,
    UNSAFE,
    CYCLE,
    UNSUPPORTED,
    LIMIT,
    SETTINGS,
    INPUT,
    EVALUATION,
    ASSERTION,
    DATA_LOSS,
    DATABASE,
    BUSY
  }

  /** The problems that programs tell apart within a category. `docs/errors.md` lists them. */
  public enum Code {
    /** The category says all. */
    GENERAL,
    UNKNOWN_RELATION,
    UNKNOWN_COLUMN,
    AMBIGUOUS_COLUMN,
    UNKNOWN_FUNCTION,
    DIVISION_BY_ZERO,
    NUMBER_OUT_OF_RANGE,
    TIME_OUT_OF_RANGE,
    INVALID_VALUE,
    INVALID_TIME,
    SEVERAL_ROWS,
    DUPLICATE_KEY,
    NULL_VALUE,
    TIME_LIMIT,
    NOT_KEPT,
    NO_SUCH_ROW,
    NEEDS_OPTION,
    NEVER_SYNCED,
    SYNC_DUE,
    NEWER_DATABASE,
    OTHER_CHECKOUT,
    PLAN_CHANGED,
    VERSION_GONE,
    STALLED,
    BAD_PUBLICATION
  }

  /** A remark, with a place if it has one. */
  public record Note(String message, Place place) {}

  public Problem(Category category, String message, Place place, List<Note> notes, String help) {
    this(category, message, place, notes, help, Code.GENERAL, "");
  }

  public static Problem of(Category category, String message) {
    return new Problem(category, message, Place.NOWHERE, List.of(), "");
  }

  public static Problem unknownRelation(String name) {
    return of(Category.NAME, "unknown relation `" + name + "`")
        .coded(Code.UNKNOWN_RELATION)
        .about(name);
  }

  public Problem coded(Code exact) {
    return new Problem(category, message, place, notes, help, exact, relation);
  }

  public Problem about(String name) {
    return new Problem(category, message, place, notes, help, code, name);
  }

  public Problem at(Place where) {
    return new Problem(category, message, where, notes, help, code, relation);
  }

  public Problem withNote(String note) {
    return withNote(note, Place.NOWHERE);
  }

  public Problem withNote(String note, Place where) {
    List<Note> more = Stream.concat(notes.stream(), Stream.of(new Note(note, where))).toList();
    return new Problem(category, message, place, more, help, code, relation);
  }

  public Problem withHelp(String fix) {
    return new Problem(category, message, place, notes, fix, code, relation);
  }

  /** With its own place and its notes' replaced. */
  public Problem mapPlaces(UnaryOperator<Place> map) {
    List<Note> moved =
        notes.stream().map(note -> new Note(note.message(), map.apply(note.place()))).toList();
    return new Problem(category, message, map.apply(place), moved, help, code, relation);
  }

  public ConsortException exception() {
    return new ConsortException(List.of(this));
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(located(place, message));
    notes.forEach(note -> text.append("\n  note: ").append(located(note.place(), note.message())));
    return help.isEmpty() ? text.toString() : text + "\n  help: " + help;
  }

  private static String located(Place place, String message) {
    return place.isKnown() ? place + ": " + message : message;
  }
}
