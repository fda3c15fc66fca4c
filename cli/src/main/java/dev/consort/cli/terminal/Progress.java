package dev.consort.cli.terminal;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.formats.Printable;
import java.time.Duration;
import java.util.Locale;

/**
 * Says on standard error what a command is doing, once it has taken a second. A screen gets one
 * line that is redrawn and finally erased; a pipe gets a new line now and then.
 */
public final class Progress implements AutoCloseable {
  private static final String ERASE = "\r\033[K";
  private static final int WIDTH = 64;
  private static final int REPEAT_IN_PIPE = 30;

  private final Terminal terminal;
  private final long start = System.nanoTime();
  private final long patience;
  private String activity;
  private String printed = "";
  private int repeats;
  private boolean closed;

  Progress(Terminal terminal, String activity, Duration patience) {
    this.terminal = terminal;
    this.activity = activity;
    this.patience = patience.toMillis();
    var watcher = new Thread(this::watch, "progress");
    watcher.setDaemon(true);
    watcher.start();
  }

  /** An activity reads like "loading edge". */
  public static Progress start(Terminal terminal, String activity) {
    return new Progress(terminal, activity, Duration.ofSeconds(1));
  }

  /** Fails if the command's caller has gone, so that Ctrl-C undoes a forwarded write too. */
  public synchronized void now(String newActivity) {
    Cancellation.current().check();
    activity = newActivity;
  }

  /** Ends the reports. Do so before printing results, which may share the screen. */
  @Override
  public synchronized void close() {
    if (!closed && !printed.isEmpty() && terminal.screens().err()) {
      terminal.err().append(ERASE).flush();
    }
    closed = true;
  }

  private void watch() {
    try {
      Thread.sleep(patience);
      while (report()) {
        Thread.sleep(terminal.screens().err() ? patience / 10 : patience);
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized boolean report() {
    if (closed) {
      return false;
    }
    String time = String.format(Locale.ROOT, "[%.1f s] ", (System.nanoTime() - start) / 1e9);
    String text = Printable.escape(activity);
    if (terminal.screens().err()) {
      terminal.err().append(ERASE + time).append(text, 0, Math.min(text.length(), WIDTH)).flush();
    } else if (!activity.equals(printed) || ++repeats % REPEAT_IN_PIPE == 0) {
      terminal.err().append(time + text + "\n").flush();
    }
    printed = activity;
    return true;
  }
}
