package dev.consort.wire.errors;

import dev.consort.algebra.errors.Problem;

/** The SQLSTATEs that the port gives. */
public enum SqlState {
  WARNING("01000"),
  PROTOCOL_VIOLATION("08P01"),
  NOT_SUPPORTED("0A000"),
  CARDINALITY("21000"),
  BAD_DATA("22000"),
  TOO_LONG("22001"),
  NUMBER_RANGE("22003"),
  BAD_TIME("22007"),
  TIME_RANGE("22008"),
  DIVISION_BY_ZERO("22012"),
  BAD_CHARACTER("22021"),
  BAD_SETTING("22023"),
  BAD_TEXT("22P02"),
  BAD_BINARY("22P03"),
  BAD_COPY("22P04"),
  NOT_NULL_VIOLATION("23502"),
  UNIQUE_VIOLATION("23505"),
  CHECK_VIOLATION("23514"),
  IN_TRANSACTION("25001"),
  READ_ONLY("25006"),
  NO_TRANSACTION("25P01"),
  FAILED_TRANSACTION("25P02"),
  UNKNOWN_STATEMENT("26000"),
  NOT_AUTHORIZED("28000"),
  WRONG_PASSWORD("28P01"),
  UNKNOWN_CURSOR("34000"),
  UNKNOWN_SAVEPOINT("3B001"),
  SERIALIZATION("40001"),
  NO_PRIVILEGE("42501"),
  SYNTAX("42601"),
  DUPLICATE_COLUMN("42701"),
  AMBIGUOUS_COLUMN("42702"),
  UNKNOWN_COLUMN("42703"),
  UNKNOWN_OBJECT("42704"),
  WRONG_TYPE("42804"),
  WRONG_OBJECT("42809"),
  UNKNOWN_FUNCTION("42883"),
  UNKNOWN_TABLE("42P01"),
  UNKNOWN_PARAMETER("42P02"),
  DUPLICATE_CURSOR("42P03"),
  DUPLICATE_STATEMENT("42P05"),
  BAD_RECURSION("42P19"),
  OUT_OF_MEMORY("53200"),
  TOO_MANY_CONNECTIONS("53300"),
  LIMIT("54000"),
  NOT_READY("55000"),
  BUSY("55P03"),
  CANCELLED("57014"),
  SHUTDOWN("57P01"),
  SYSTEM("58000"),
  INTERNAL("XX000");

  private final String code;

  SqlState(String code) {
    this.code = code;
  }

  public String code() {
    return code;
  }

  public SqlFailure saying(String message) {
    return new SqlFailure(this, message, "", "", SqlFailure.NOWHERE);
  }

  static SqlState of(Problem problem) {
    return switch (problem.code()) {
      case UNKNOWN_RELATION -> UNKNOWN_TABLE;
      case UNKNOWN_COLUMN -> UNKNOWN_COLUMN;
      case AMBIGUOUS_COLUMN -> AMBIGUOUS_COLUMN;
      case UNKNOWN_FUNCTION -> UNKNOWN_FUNCTION;
      case DIVISION_BY_ZERO -> DIVISION_BY_ZERO;
      case NUMBER_OUT_OF_RANGE -> NUMBER_RANGE;
      case TIME_OUT_OF_RANGE -> TIME_RANGE;
      case INVALID_VALUE -> BAD_TEXT;
      case INVALID_TIME -> BAD_TIME;
      case SEVERAL_ROWS -> CARDINALITY;
      case DUPLICATE_KEY -> UNIQUE_VIOLATION;
      case NULL_VALUE -> NOT_NULL_VIOLATION;
      case NOT_KEPT -> WRONG_OBJECT;
      case NEVER_SYNCED -> NOT_READY;
      default -> of(problem.category());
    };
  }

  private static SqlState of(Problem.Category category) {
    return switch (category) {
      case SYNTAX, ARITY -> SYNTAX;
      case NAME -> UNKNOWN_OBJECT;
      case TYPE, UNSAFE -> WRONG_TYPE;
      case CYCLE -> BAD_RECURSION;
      case UNSUPPORTED -> NOT_SUPPORTED;
      case LIMIT -> LIMIT;
      case SETTINGS, DATA_LOSS -> NOT_READY;
      case INPUT, EVALUATION -> BAD_DATA;
      case ASSERTION -> CHECK_VIOLATION;
      case DATABASE -> SYSTEM;
      case BUSY -> BUSY;
    };
  }
}
