package dev.consort.broker.plan;

import java.util.Set;

/** What a path is for in its query. */
enum Role {
  FOR,
  WHERE,
  RETURN;

  boolean isShared(Set<Optimization> optimizations) {
    return this == FOR
        || optimizations.contains(
            this == WHERE ? Optimization.WHERE_PATHS : Optimization.RETURN_PATHS);
  }

  String join() {
    return switch (this) {
      case FOR -> "join";
      case WHERE -> "semijoin";
      case RETURN -> "outer join";
    };
  }
}
