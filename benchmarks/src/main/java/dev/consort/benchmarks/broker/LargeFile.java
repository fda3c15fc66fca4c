package dev.consort.benchmarks.broker;

import dev.consort.benchmarks.Checkout;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** One large file through {@code ./consort} in a small heap, split and as a source. */
final class LargeFile {
  private static final String HEAP = "-Xmx256m";

  private LargeFile() {}

  static void run(int megabytes) throws Exception {
    try (Scratch scratch = Scratch.empty()) {
      Path folder = scratch.path();
      long[] books = write(folder.resolve("bib.xml"), megabytes * 1_000_000L);
      Files.writeString(folder.resolve("old.xq"), "/book[@year = 1970]/title");
      Files.writeString(
          folder.resolve("bib.dl"),
          """
          source book(title: text, year: int, price: decimal(6,2), author: text at "author[1]/last")
              from "bib.xml" with (rows = "/bib/book").
          """);
      consort(folder, "--version");
      System.out.printf(
          Locale.ROOT,
          "## %,d MB, %,d books, %s%n%n| work | time |%n|---|---|%n",
          megabytes,
          books[0],
          HEAP);
      time(
          "`broker match --split`",
          () -> {
            String out =
                consort(
                    folder,
                    "broker",
                    "match",
                    "--subscriptions",
                    "old.xq",
                    "--split",
                    "/bib/book",
                    "bib.xml");
            require(out.lines().count() == books[1], "wrong number of deliveries");
          });
      time(
          "`sync`, as a source",
          () ->
              require(
                  consort(folder, "sync", "--json").contains("\"rows\":" + books[0] + ","),
                  "wrong number of rows"));
      System.out.println();
    }
  }

  /** Gives the number of books, and of those from 1970. */
  private static long[] write(Path file, long bytes) throws IOException {
    Bibliographies bibliographies = new Bibliographies(true);
    Random random = new Random(3);
    long[] books = new long[2];
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("<bib>");
      StringBuilder book = new StringBuilder();
      for (long written = 0; written < bytes; written += book.length()) {
        book.setLength(0);
        bibliographies.book(book, random);
        out.append(book);
        books[0]++;
        books[1] += book.indexOf("year='1970'") >= 0 ? 1 : 0;
      }
      out.write("</bib>");
    }
    return books;
  }

  private static String consort(Path folder, String... arguments) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(Checkout.ROOT.resolve("consort").toString(), "-C", folder.toString());
    command.command().addAll(List.of(arguments));
    command.environment().put("CONSORT_JAVA_OPTS", HEAP);
    return Checkout.run(command);
  }

  private static void time(String work, Timing.Work run) throws Exception {
    System.out.printf(Locale.ROOT, "| %s | %.1f s |%n", work, Timing.millis(run) / 1000);
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }
}
