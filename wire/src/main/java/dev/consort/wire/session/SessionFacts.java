package dev.consort.wire.session;

import dev.consort.wire.execution.ClientQueries;
import dev.consort.wire.statements.Lexeme;
import dev.consort.wire.statements.QueryText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions by which clients ask where they are. */
record SessionFacts(String user, String database, int process, SessionSettings settings)
    implements ClientQueries.SessionFunctions {
  @Override
  public @Nullable String call(String name, @Nullable List<Lexeme> arguments) {
    boolean isBare = arguments == null;
    boolean isEmpty = arguments != null && arguments.isEmpty();
    if (name.equals("pg_backend_pid") && isEmpty) {
      return "CAST(" + process + " AS integer)";
    }
    String text =
        switch (name) {
          case "current_user", "session_user", "current_role" -> isBare ? user : null;
          case "current_catalog" -> isBare ? database : null;
          case "current_database" -> isEmpty ? database : null;
          case "current_schema" -> isBare || isEmpty ? "public" : null;
          case "version" ->
              isEmpty ? "PostgreSQL " + settings.get("server_version") + " (Consort)" : null;
          default -> null;
        };
    if (name.equals("current_setting") && arguments != null) {
      Lexeme setting = Lexeme.at(arguments, 0);
      if (setting.kind() == Lexeme.Kind.STRING) {
        boolean mayBeMissing = Lexeme.at(arguments, 2).is("true");
        return mayBeMissing && !settings.has(setting.text())
            ? "NULL"
            : QueryText.literal(settings.get(setting.text()));
      }
    }
    return text == null ? null : QueryText.literal(text);
  }
}
