package dev.consort.algebra;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The roles of the nodes of a program that was stored in format 1, which has only their names. */
final class ReleasedRoles {
  private ReleasedRoles() {}

  static NodeRole orElse(@Nullable NodeRole role, String name) {
    int mark = role == null ? name.indexOf('#') : -1;
    if (mark <= 0) {
      return role != null ? role : mark == 0 ? NodeRole.RESULT : NodeRole.NAMED;
    }
    String owner = name.substring(0, mark);
    return Stream.of(NodeRole.Kind.values())
        .filter(kind -> kind != NodeRole.Kind.NAMED && name.startsWith(kind.nameIn(owner)))
        .reduce((shorter, longer) -> longer)
        .map(kind -> name.contains("#rule") ? NodeRole.Kind.DERIVATIONS : kind)
        .orElse(NodeRole.Kind.STEP)
        .in(owner);
  }
}
