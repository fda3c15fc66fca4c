package dev.consort.sql.syntax;

import dev.consort.sql.tree.Identifier;
import java.util.Optional;

/** A statement of a file. */
public sealed interface SqlStatement
    permits ViewDefinition,
        TableDefinition,
        AddedPrimaryKey,
        IndexDefinition,
        EnumDefinition,
        FunctionDefinition,
        SqlStatement.CommentOn,
        SqlStatement.DropOf {
  Identifier target();

  record CommentOn(Subject subject, Identifier target) implements SqlStatement {
    /** The relation that it is about, if it is about one or its column. */
    public Optional<Identifier> relation() {
      return switch (subject) {
        case RELATION -> Optional.of(target);
        case COLUMN -> Optional.of(new Identifier(target.qualifiers(), target.place()));
        case FUNCTION -> Optional.empty();
      };
    }
  }

  /** Scripts drop what they are about to create. */
  record DropOf(Subject subject, Identifier target) implements SqlStatement {}

  enum Subject {
    RELATION,
    COLUMN,
    FUNCTION
  }
}
