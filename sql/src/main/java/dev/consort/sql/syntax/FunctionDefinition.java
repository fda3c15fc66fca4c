package dev.consort.sql.syntax;

import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.WrittenType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One {@code CREATE FUNCTION … LANGUAGE sql} statement.
 *
 * @param strict whether a null argument gives null
 * @param body an expression, or the query whose first row gives the result
 */
public record FunctionDefinition(
    Identifier target,
    List<FunctionParameter> parameters,
    WrittenType result,
    boolean strict,
    SqlExpression body)
    implements SqlStatement {
  /** If it was given no name, it has the empty one. */
  public record FunctionParameter(
      String name, WrittenType type, @Nullable SqlExpression fallback) {}

  /** Whether a call may give so many arguments. */
  public boolean takes(int arguments) {
    return arguments <= parameters.size()
        && arguments >= parameters.stream().filter(it -> it.fallback() == null).count();
  }
}
