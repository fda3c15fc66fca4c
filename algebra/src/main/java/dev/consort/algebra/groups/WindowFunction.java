package dev.consort.algebra.groups;

import dev.consort.algebra.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The functions that exist only over windows, under PostgreSQL's names and with its meanings. */
public enum WindowFunction {
  ROW_NUMBER,
  RANK,
  DENSE_RANK,
  PERCENT_RANK,
  CUME_DIST,
  /** It has no argument; its constant is the number of buckets. */
  NTILE,
  /** Its arguments are the value and perhaps a default of that type; its constant the offset. */
  LAG,
  LEAD,
  FIRST_VALUE,
  LAST_VALUE,
  /** Its argument is the value, and its constant the position, from 1. */
  NTH_VALUE;

  /** The function of this name, in any case. */
  public static Optional<WindowFunction> named(String name) {
    return Arrays.stream(values()).filter(it -> it.name().equalsIgnoreCase(name)).findFirst();
  }

  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether it picks a row of its frame. The others see the whole partition. */
  public boolean readsFrame() {
    return this == FIRST_VALUE || this == LAST_VALUE || this == NTH_VALUE;
  }

  /** Whether rows that tie in the order get the same result. */
  public boolean treatsPeersAlike() {
    return this == RANK || this == DENSE_RANK || this == PERCENT_RANK || this == CUME_DIST;
  }

  /** The type of its result, if it takes such arguments. */
  public Optional<Type> resultType(List<Type> arguments) {
    int count = arguments.size();
    return switch (this) {
      case ROW_NUMBER, RANK, DENSE_RANK, NTILE -> Optional.of(Type.INT).filter(type -> count == 0);
      case PERCENT_RANK, CUME_DIST -> Optional.of(Type.FLOAT).filter(type -> count == 0);
      case LAG, LEAD ->
          arguments.stream()
              .findFirst()
              .filter(type -> count <= 2 && arguments.get(count - 1).equals(type));
      case FIRST_VALUE, LAST_VALUE, NTH_VALUE ->
          arguments.stream().findFirst().filter(type -> count == 1);
    };
  }
}
