package dev.consort.sql;

import dev.consort.algebra.TypeNames;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.TypeSettings;
import dev.consort.sql.binding.VisibleRelations;
import dev.consort.sql.syntax.FunctionDefinition;
import dev.consort.sql.syntax.SqlFileReader;
import dev.consort.sql.syntax.SqlStatement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names of a synced project. Its SQL is read only if a query has a name that needs that. */
final class QueryCatalog implements VisibleRelations {
  private final Program program;
  private final Supplier<List<ProgramFile>> files;
  private final Supplier<TypeSettings> settings;
  private @Nullable SqlNames names;
  private @Nullable TypeNames types;
  private @Nullable PrimaryKeys keys;

  QueryCatalog(
      Program program, Supplier<List<ProgramFile>> files, Supplier<TypeSettings> settings) {
    this.settings = settings;
    this.program = program;
    this.files = files;
  }

  @Override
  public Optional<Relation> find(String name, Place reader) {
    return program.relation(name).or(() -> sqlNames().node(name).flatMap(program::relation));
  }

  @Override
  public Collection<String> names() {
    return program.relations().stream().map(Relation::node).sorted().toList();
  }

  @Override
  public List<FunctionDefinition> functions(String name) {
    return sqlNames().functions(name);
  }

  @Override
  public List<String> primaryKey(Relation relation) {
    if (keys == null) {
      var read = new PrimaryKeys(settings.get().primaryKeys());
      statements("primary")
          .forEach(statement -> read.add(statement, sqlNames(), new ArrayList<>()));
      keys = read;
    }
    return keys.of(relation);
  }

  @Override
  public TypeNames types() {
    if (types == null) {
      types =
          settings
              .get()
              .names()
              .with(SqlNames.enums(files.get()))
              .with(Relation.ownTypes(program.relations()));
    }
    return types;
  }

  private SqlNames sqlNames() {
    if (names == null) {
      SqlNames read = new SqlNames(SqlNames.ofTables(program.relations(), program::feed));
      statements("").forEach(statement -> read.add(statement, new ArrayList<>()));
      names = read;
    }
    return names;
  }

  /** Of the files that hold a word. They have been synced, so they have no problems. */
  private Stream<SqlStatement> statements(String word) {
    return files.get().stream()
        .filter(file -> file.text().toLowerCase(Locale.ROOT).contains(word))
        .flatMap(file -> SqlFileReader.read(file, new ArrayList<>()).stream());
  }
}
