package dev.consort.project.folder;

import dev.consort.algebra.errors.ConsortException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Points {@code consort.toml} at another database, and leaves the rest of it as it was written. */
public final class SettingsEdit {
  private SettingsEdit() {}

  /**
   * Returns false, having changed nothing, unless a plain edit of lines gives the wanted settings.
   */
  public static boolean trySetDatabase(Path project, String database, String schema)
      throws IOException {
    Path file = project.resolve(Settings.FILE);
    boolean exists = Files.exists(file);
    Settings before = Settings.read(project);
    String text = exists ? ProgramFolder.text(project, Settings.FILE) : "";
    text = with(text, "database", database);
    text = schema.equals(before.schema()) ? text : with(text, "schema", schema);
    try {
      if (!SettingsFile.parse(text).equals(before.with(database, schema))) {
        return false;
      }
    } catch (ConsortException notOnOneLine) {
      return false;
    }
    boolean hasWindowsLines =
        exists && Files.readString(file, StandardCharsets.ISO_8859_1).contains("\r\n");
    Draft.replace(
        exists ? file.toRealPath() : file, hasWindowsLines ? text.replace("\n", "\r\n") : text);
    return true;
  }

  private static String with(String text, String key, String value) {
    String setting = key + " = \"" + value + "\"";
    Matcher old =
        Pattern.compile("(?m)^[ \\t]*" + key + "[ \\t]*=[ \\t]*(\"[^\"\\n]*\"|'[^'\\n]*')")
            .matcher(text);
    return old.find()
        ? old.replaceFirst(Matcher.quoteReplacement(setting))
        : text + (text.isEmpty() || text.endsWith("\n") ? "" : "\n") + setting + "\n";
  }
}
