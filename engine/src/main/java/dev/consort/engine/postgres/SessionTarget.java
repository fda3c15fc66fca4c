package dev.consort.engine.postgres;

import java.util.List;
import java.util.Locale;

/** A value of {@code target_session_attrs}: which of several servers will do. */
enum SessionTarget {
  ANY,
  READ_WRITE,
  READ_ONLY,
  PRIMARY,
  STANDBY,
  PREFER_STANDBY;

  /** What to look for among all servers, in turn. */
  List<SessionTarget> rounds() {
    return this == PREFER_STANDBY ? List.of(STANDBY, ANY) : List.of(this);
  }

  boolean accepts(boolean isStandby, boolean isReadOnly) {
    return switch (this) {
      case ANY, PREFER_STANDBY -> true;
      case READ_WRITE -> !isReadOnly;
      case READ_ONLY -> isReadOnly;
      case PRIMARY -> !isStandby;
      case STANDBY -> isStandby;
    };
  }

  /** As libpq spells it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
