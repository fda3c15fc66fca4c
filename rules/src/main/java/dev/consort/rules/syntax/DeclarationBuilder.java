package dev.consort.rules.syntax;

import dev.consort.algebra.Column;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.rules.grammar.DatalogParser;
import dev.consort.rules.grammar.DatalogParser.ColumnContext;
import dev.consort.rules.grammar.DatalogParser.DeclarationContext;
import dev.consort.rules.grammar.DatalogParser.DetailContext;
import dev.consort.rules.grammar.DatalogParser.OptionContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Turns ANTLR's tree of a {@code source} or a {@code relation} into a record. */
record DeclarationBuilder(Spans spans) {
  Statement declaration(DeclarationContext declaration) {
    Name name = spans.name(declaration.name().start);
    if (declaration.column().size() > Limits.COLUMNS) {
      throw Limits.exceeded("`" + name + "`", Limits.COLUMNS, "columns", name.place()).exception();
    }
    boolean readsTable = declaration.location() != null && declaration.location().table != null;
    if (declaration.open == null && !readsTable) {
      throw spans.misplaced(
          declaration.name(),
          "`" + name + "` needs its columns, in brackets",
          "only a source `from table` can leave them out");
    }
    List<Statement.Column> columns =
        declaration.column().isEmpty()
            ? (declaration.open == null ? List.of() : List.of(holds(declaration, name)))
            : declaration.column().stream().map(this::column).toList();
    boolean isSource = declaration.kind.getType() == DatalogParser.SOURCE;
    if (!isSource && (declaration.location() != null || !declaration.detail().isEmpty())) {
      throw spans.misplaced(
          declaration.location() != null ? declaration.location() : declaration.detail(0),
          "a relation's rows come from rules",
          "write `source` in place of `relation`");
    }
    SourceFeed feed = declaration.location() != null ? external(declaration) : kept(declaration);
    return new Statement.Declaration(name, columns, isSource ? feed : null, peer(declaration));
  }

  private Statement.Column holds(DeclarationContext declaration, Name name) {
    if (declaration.location() != null) {
      throw spans.misplaced(
          declaration.location(),
          "a source with `from` needs columns",
          "list them in the brackets");
    }
    return new Statement.Column(
        new Name(Column.HOLDS.name(), name.place()), new Name("bool", name.place()), List.of());
  }

  private Statement.Column column(ColumnContext column) {
    DatalogParser.TypeContext type = column.type();
    List<TerminalNode> texts = new ArrayList<>();
    var written = new StringBuilder(type.name().getText());
    for (ParseTree part : type.children.subList(1, type.getChildCount())) {
      if (part instanceof DatalogParser.LabelsContext labels) {
        texts.addAll(labels.TEXT());
      } else if (part instanceof DatalogParser.ZoneContext zone) {
        zone.children.forEach(word -> written.append(' ').append(word.getText()));
      } else if (part.equals(type.TEXT())) {
        texts.add(type.TEXT());
      } else {
        written.append(part instanceof TerminalNode ? " " : "").append(part.getText());
      }
    }
    return new Statement.Column(
        spans.name(column.name().start),
        new Name(written.toString(), spans.place(type)),
        texts.stream().map(text -> spans.text(text.getSymbol())).toList());
  }

  private SourceFeed kept(DeclarationContext declaration) {
    for (ColumnContext column : declaration.column()) {
      if (column.TEXT() != null) {
        throw spans.misplaced(column, "`at` needs a source with `from`", "remove the `at`");
      }
    }
    for (DetailContext detail : declaration.detail()) {
      if (!detail.option().isEmpty()) {
        throw spans.misplaced(
            detail, "`with` needs a source with `from`", "add `from \"FILE\"` first");
      }
    }
    return new SourceFeed.Kept();
  }

  private SourceFeed external(DeclarationContext declaration) {
    Map<String, SourceFeed.Option> options = new LinkedHashMap<>();
    for (DetailContext detail : declaration.detail()) {
      for (OptionContext option : detail.option()) {
        Name name = spans.name(option.name().start);
        Token value = option.value;
        String text = value.getType() == DatalogParser.TEXT ? spans.text(value) : value.getText();
        if (options.put(name.key(), new SourceFeed.Option(name.key(), text, name.place()))
            != null) {
          throw spans.misplaced(option, "the option `" + name + "` is given twice", "remove one");
        }
      }
    }
    Token location = declaration.location().TEXT().getSymbol();
    return new SourceFeed.External(
        declaration.location().table != null ? SourceFeed.Kind.TABLE : SourceFeed.Kind.FILES,
        spans.text(location),
        declaration.column().stream()
            .map(column -> column.TEXT() == null ? "" : spans.text(column.TEXT().getSymbol()))
            .toList(),
        List.copyOf(options.values()),
        spans.place(location));
  }

  private @Nullable Name peer(DeclarationContext declaration) {
    List<DetailContext> peers =
        declaration.detail().stream().filter(detail -> detail.name() != null).toList();
    if (peers.size() > 1) {
      throw spans.misplaced(peers.get(1), "a source has one `by`", "remove one");
    }
    return peers.isEmpty() ? null : spans.name(peers.get(0).name().start);
  }
}
