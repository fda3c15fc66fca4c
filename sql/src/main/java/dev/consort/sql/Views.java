package dev.consort.sql;

import dev.consort.algebra.Column;
import dev.consort.algebra.Node;
import dev.consort.algebra.TypeNames;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.DeclaredIndex;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The views of a project, lowered.
 *
 * @param relations every view. One that did not compile, or reads one that did not, has no columns
 * @param nodes their bags and hidden nodes, each after all that it reads
 * @param inputs the declared relations that they name
 * @param changes what they say that an earlier release typed otherwise
 * @param indexes those of the same files, on views and on the declared relations
 */
public record Views(
    List<Relation> relations,
    List<Node> nodes,
    List<Problem> problems,
    List<Relation> inputs,
    List<Problem> changes,
    List<DeclaredIndex> indexes) {
  /**
   * Compiles {@code .sql} files, whose views may read each other in any order.
   *
   * @param declared the sources and relations that they may also read
   * @param tables from {@link SqlNames#ofTables}
   * @param tableKeys by node, the primary keys that sources have from their tables
   */
  public static Views compile(
      List<ProgramFile> files,
      List<Relation> declared,
      Map<String, String> tables,
      Map<String, List<String>> tableKeys,
      TypeNames types) {
    return new ViewCompiler(declared, tables, tableKeys, types).compile(files);
  }

  /** Whether the same files would lower the same way over these declarations. It parses nothing. */
  public boolean holdFor(List<Relation> declared) {
    Map<String, List<Column>> columns = new HashMap<>();
    declared.forEach(relation -> columns.put(relation.node(), relation.columns()));
    return inputs.stream().allMatch(input -> input.columns().equals(columns.get(input.node())))
        && relations.stream().noneMatch(view -> columns.containsKey(view.node()));
  }
}
