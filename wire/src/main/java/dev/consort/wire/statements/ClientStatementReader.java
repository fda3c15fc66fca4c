package dev.consort.wire.statements;

import dev.consort.wire.errors.SqlFailure;
import dev.consort.wire.statements.ClientStatement.Marking;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Tells what a statement is, and reads those that steer a session. */
public final class ClientStatementReader {
  private static final Set<String> DEFINING = Set.of("create", "alter", "drop", "comment");
  private static final Set<String> LACKING =
      Set.of(
          """
          analyze call checkpoint cluster do execute explain grant import listen load lock merge
          notify prepare reassign refresh reindex revoke security unlisten vacuum"""
              .split("\\s", -1));

  private final LexemeCursor words;

  private ClientStatementReader(List<Lexeme> lexemes) {
    words = new LexemeCursor(lexemes);
  }

  public static ClientStatement read(List<Lexeme> lexemes) {
    if (lexemes.isEmpty()) {
      return new ClientStatement.Empty();
    } else if (lexemes.get(0).startsQuery()) {
      return new ClientStatement.Ask(lexemes);
    }
    ClientStatementReader reader = new ClientStatementReader(lexemes);
    ClientStatement statement = reader.statement();
    reader.words.requireEnd();
    return statement;
  }

  private ClientStatement statement() {
    Lexeme verb = words.take();
    return switch (verb.kind() == Lexeme.Kind.WORD ? verb.text() : "") {
      case "insert" -> new WriteReader(words).insert();
      case "update" -> new WriteReader(words).update();
      case "delete" -> new WriteReader(words).delete();
      case "truncate" -> new WriteReader(words).truncate();
      case "copy" -> new CopyReader(words).read();
      case "begin", "start" -> {
        words.acceptAny("work", "transaction");
        yield new ClientStatement.Begin(modes(""));
      }
      case "commit", "end" -> end(true);
      case "rollback", "abort" -> end(false);
      case "savepoint" -> new ClientStatement.Mark(Marking.SAVEPOINT, words.name().text());
      case "release" -> mark(Marking.RELEASE);
      case "set" -> set();
      case "reset" -> new ClientStatement.Reset(settingOrAll());
      case "show" -> new ClientStatement.Show(settingOrAll());
      case "declare" -> declare();
      case "fetch", "move" -> fetch(verb.is("move"));
      case "close" -> new ClientStatement.Close(nameOrAll());
      case "deallocate" -> {
        words.accept("prepare");
        yield new ClientStatement.Deallocate(nameOrAll());
      }
      case "discard" -> {
        words.expect("all");
        yield new ClientStatement.Discard();
      }
      default -> throw refusal(verb);
    };
  }

  private static SqlFailure refusal(Lexeme verb) {
    if (DEFINING.contains(verb.text())) {
      return verb.unsupported(verb.upperCase())
          .withHint("definitions are in the project's files: edit them, and run `consort sync`");
    }
    return LACKING.contains(verb.text())
        ? verb.unsupported(verb.upperCase())
        : verb.error("unexpected `" + verb.text() + "`");
  }

  private ClientStatement end(boolean commits) {
    words.acceptAny("work", "transaction");
    if (!commits && words.accept("to")) {
      return mark(Marking.ROLLBACK);
    }
    words.accept("and", "no", "chain");
    return new ClientStatement.End(commits, words.accept("and", "chain"));
  }

  private ClientStatement mark(Marking marking) {
    words.accept("savepoint");
    return new ClientStatement.Mark(marking, words.name().text());
  }

  private Map<String, String> modes(String prefix) {
    Map<String, String> modes = new LinkedHashMap<>();
    while (words.hasMore()) {
      if (words.accept("isolation", "level")) {
        String first = words.name().text();
        modes.put(
            prefix + "transaction_isolation",
            first.equals("serializable") ? first : first + " " + words.name().text());
      } else if (words.accept("read", "only")) {
        modes.put(prefix + "transaction_read_only", "on");
      } else if (words.accept("read", "write")) {
        modes.put(prefix + "transaction_read_only", "off");
      } else if (!words.accept("not", "deferrable") && !words.acceptAny("deferrable", ",")) {
        throw words.expected("ISOLATION LEVEL, READ ONLY or READ WRITE");
      }
    }
    return modes;
  }

  private ClientStatement set() {
    if (words.accept("session", "characteristics", "as", "transaction")) {
      return new ClientStatement.Configure(modes("default_"), false);
    }
    boolean isLocal = words.accept("local");
    words.accept("session");
    if (words.accept("transaction")) {
      return new ClientStatement.Configure(modes(""), true);
    }
    boolean needsSign = !words.sees("time", "zone") && !words.sees("names");
    String name = setting();
    if (needsSign && !words.acceptAny("to", "=")) {
      throw words.expected("`TO` or `=`");
    } else if (words.acceptAny("default", "local")) {
      return new ClientStatement.Reset(name);
    }
    StringJoiner value = new StringJoiner(", ");
    for (List<Lexeme> item : Lexeme.items(words.until())) {
      value.add(item.stream().map(Lexeme::text).collect(Collectors.joining()));
    }
    return new ClientStatement.Configure(Map.of(name, value.toString()), isLocal);
  }

  private String setting() {
    if (words.accept("time", "zone")) {
      return "timezone";
    } else if (words.accept("transaction", "isolation", "level")) {
      return "transaction_isolation";
    }
    return words.accept("names") ? "client_encoding" : words.dottedName().text();
  }

  private String settingOrAll() {
    return words.accept("all") ? ClientStatement.ALL : setting();
  }

  private String nameOrAll() {
    return words.accept("all") ? ClientStatement.ALL : words.name().text();
  }

  private ClientStatement declare() {
    String name = words.name().text();
    words.acceptAny("insensitive", "asensitive");
    words.accept("no", "scroll");
    if (words.peek().is("scroll", "binary")) {
      throw words.peek().unsupported("a " + words.peek().upperCase() + " cursor");
    }
    words.expect("cursor");
    words.accept("without", "hold");
    boolean holds = words.accept("with", "hold");
    words.expect("for");
    return new ClientStatement.Declare(name, holds, words.until());
  }

  private ClientStatement fetch(boolean onlyMoves) {
    words.acceptAny("next", "forward");
    Lexeme amount = words.peek();
    long count = 1;
    if (amount.is("prior", "first", "last", "absolute", "relative", "backward", "-")) {
      throw amount.unsupported("moving a cursor other than forward");
    } else if (words.accept("all")) {
      count = Long.MAX_VALUE;
    } else if (amount.kind() == Lexeme.Kind.NUMBER && amount.text().matches("\\d{1,18}")) {
      count = Long.parseLong(words.take().text());
    }
    words.acceptAny("from", "in");
    return new ClientStatement.Fetch(words.name().text(), count, onlyMoves);
  }
}
