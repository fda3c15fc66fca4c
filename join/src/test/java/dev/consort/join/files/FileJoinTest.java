package dev.consort.join.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.formats.FormatException;
import dev.consort.formats.Input;
import dev.consort.formats.ReadOptions;
import dev.consort.formats.output.JsonLiteral;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.formats.output.ValueSpelling;
import dev.consort.join.Band;
import dev.consort.join.JoinOptions;
import dev.consort.join.JoinProgress;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class FileJoinTest {
  @Test
  void joinsOnSeveralColumnsAsTextAndNeverOnNull() {
    var left = text("a,b,note\n1,23,\"x,y\"\n12,3,no\n,9,no\n01,23,no\n", "a", "b");
    var right = text("B\tA\tright_a\n23\t1\t\n9\t\tno\n", "a", "b");
    assertThat(join(left, right, null, OutputFormat.CSV))
        .isEqualTo("a,b,note,right_B,right_A_2,right_a\n1,23,\"x,y\",23,1,\n");
  }

  @Test
  void keepsJsonValuesAsTheyWere() {
    var left = text("{\"id\":1,\"tags\":[\"é\"],\"price\":1.50,\"note\":\"\"}\n", "id");
    var right = text("id,name\n1,\n", "id");
    assertThat(join(left, right, null, OutputFormat.JSON))
        .isEqualTo(
            """
            {"id":1,"tags":["é"],"price":1.50,"note":"","right_id":"1","name":null}
            """);
  }

  @ParameterizedTest
  @EnumSource(names = {"CSV", "TSV", "JSON", "TABLE"})
  void printsWhatEveryOtherCommandWould(OutputFormat format) {
    // As TSV, the last of these looks like two records unless every cell is quoted.
    for (String cell : List.of("", " ", "a,\"b\"", "=1", "\u001b[2J\u009b", "x\r\ny", "x\t\ny\t")) {
      var left = text("{\"a\":1,\"b\":" + ValueSpelling.json(cell) + "}\n", "a");
      var expected = new StringWriter();
      try (RowWriter rows = format.open(expected, List.of("a", "b", "c"))) {
        rows.write(List.of(format == OutputFormat.JSON ? new JsonLiteral("1") : "1", cell, "1"));
      }
      assertThat(join(left, text("c\n1\n", "c"), null, format)).isEqualTo(expected.toString());
    }
  }

  @Test
  void aLineThatIsCopiedWholeIsWhatItsCellsWouldGive() {
    String csv =
        "a,b,c\n"
            + "1,plain,\n1,é😀,x\n1, ,\u2003\n1,\"q\",\"x,y\"\n1,5\" nail, padded\n".repeat(9);
    JoinInput cellByCell = text(csv, "a");
    cellByCell =
        new JoinInput(
            cellByCell.input(),
            ReadOptions.DEFAULT,
            List.of("a"),
            KeyNumbers.PLAIN,
            false,
            List.of("a", "b", "c"));
    assertThat(join(text(csv, "a"), text("d\n1\n", "d"), null, OutputFormat.CSV).lines())
        .hasSize(46)
        .containsExactlyInAnyOrderElementsOf(
            join(cellByCell, text("d\n1\n", "d"), null, OutputFormat.CSV).lines().toList());
  }

  @Test
  void theSmallerOfTwoLocalInputsRunsAhead() {
    String padding = "," + "x".repeat(1000) + "\n";
    // Neither is read on until both sizes are known, however the threads are scheduled.
    var bothOpen = new Phaser(2);
    Function<Integer, JoinInput> rows =
        count -> {
          String csv =
              IntStream.range(0, count)
                  .mapToObj(n -> n + padding)
                  .collect(Collectors.joining("", "n,x\n", ""));
          return stream(
              new ByteArrayInputStream(csv.getBytes(UTF_8)) {
                private boolean hasWaited;

                @Override
                public synchronized int read(byte[] target, int offset, int length) {
                  if (pos > 100_000 && !hasWaited) {
                    hasWaited = true;
                    bothOpen.arriveAndAwaitAdvance();
                  }
                  return super.read(target, offset, length);
                }
              },
              "n");
        };
    var whenSmallerEnded = new AtomicLong(-1);
    JoinProgress end =
        new FileJoin(rows.apply(9000), rows.apply(5000), null, JoinOptions.defaults())
            .run(
                new FileJoin.Destination(OutputStream.nullOutputStream(), OutputFormat.CSV, false),
                progress ->
                    whenSmallerEnded.compareAndSet(
                        -1, progress.rightRows() == 5000 ? progress.leftRows() : -1));
    assertThat(end.results()).isEqualTo(5000);
    assertThat(whenSmallerEnded.get()).isBetween(0L, 2500L);
  }

  @Test
  void printsATableEvenOfNoRows() {
    assertThat(join(text("a,b\n1,\n", "a"), text("c\n1\n", "c"), null, OutputFormat.TABLE))
        .isEqualTo("a  b     c\n-  ----  -\n1  null  1\n");
    assertThat(join(text("a\n", "a"), text("c\n1\n", "c"), null, OutputFormat.TABLE))
        .isEqualTo("a  c\n-  -\n");
  }

  @Test
  void aBandIsExactAndInclusiveOnTheLastColumn() {
    var left = text("s,t\nx,0.3\n", "s", "t");
    var right = text("s,t\nx,0.4\nx, 2e-1\nx,0.40000000000000000001\ny,0.3\nx,\n", "s", "t");
    assertThat(join(left, right, "0.1", OutputFormat.CSV).lines().skip(1))
        .containsExactlyInAnyOrder("x,0.3,x,0.4", "x,0.3,x, 2e-1");
  }

  @Test
  void badInputIsAnErrorWithItsPlace() {
    assertThatThrownBy(
            () -> join(text("t\n1\nNaN\n", "t"), text("t\n", "t"), "1", OutputFormat.CSV))
        .isInstanceOf(FormatException.class)
        .hasMessageContainingAll("\"NaN\"", "feed:3:1");
    assertThatThrownBy(
            () -> join(text("t\n1e999999999\n", "t"), text("t\n", "t"), "1", OutputFormat.CSV))
        .hasMessageContaining("at most 400 digits");
    assertThatThrownBy(() -> join(text("a,b\n1\n", "a"), text("a\n", "a"), null, OutputFormat.CSV))
        .hasMessageContaining("feed:2:2");
  }

  @Test
  void printsARowWhileBothInputsAreStillOpen() throws Exception {
    Pipe left = Pipe.open();
    Pipe right = Pipe.open();
    var printed = new CompletableFuture<String>();
    var out =
        new ByteArrayOutputStream() {
          @Override
          public void flush() {
            printed.complete(toString(UTF_8));
          }
        };
    var join =
        new FileJoin(
            stream(Channels.newInputStream(left.source()), "k"),
            stream(Channels.newInputStream(right.source()), "k"),
            null,
            JoinOptions.defaults());
    var running = CompletableFuture.runAsync(() -> run(join, out, OutputFormat.JSON));
    try (var leftEnd = left.sink();
        var rightEnd = right.sink()) {
      // Far more than a pipe holds, before the left has even sent its header.
      rightEnd.write(ByteBuffer.wrap(("k\n" + "0\n".repeat(200_000) + "1\n").getBytes(UTF_8)));
      leftEnd.write(ByteBuffer.wrap("k\n1\n".getBytes(UTF_8)));
      assertThat(printed.get(30, SECONDS)).isEqualTo("{\"k\":\"1\",\"right_k\":\"1\"}\n");
    }
    running.get(30, SECONDS);
  }

  @Test
  void aBlockedConsumerStopsTheReadersAndItsFailureEndsTheJoin() {
    var read = new AtomicLong();
    var reader = new CompletableFuture<Thread>();
    var endless =
        new InputStream() {
          @Override
          public int read() {
            reader.complete(Thread.currentThread());
            return read.getAndIncrement() % 2 == 0 ? '1' : '\n';
          }

          @Override
          public int read(byte[] target, int offset, int length) {
            target[offset] = (byte) read();
            return 1;
          }
        };
    var blocked =
        new OutputStream() {
          @Override
          public void write(int next) throws IOException {
            while (reader.join().getState() != Thread.State.WAITING) {
              Thread.onSpinWait();
            }
            throw new IOException("closed");
          }
        };
    var join =
        new FileJoin(text("1\n1\n", "1"), stream(endless, "1"), null, JoinOptions.defaults());
    assertThatThrownBy(() -> run(join, blocked, OutputFormat.CSV))
        .isInstanceOf(UncheckedIOException.class);
    assertThat(read.get()).isLessThan(1 << 20);
  }

  private static JoinInput text(String text, String... keys) {
    return stream(new ByteArrayInputStream(text.getBytes(UTF_8)), keys);
  }

  private static JoinInput stream(InputStream bytes, String... keys) {
    return new JoinInput(Input.stream(bytes, "feed"), ReadOptions.DEFAULT, List.of(keys));
  }

  private static String join(JoinInput left, JoinInput right, String within, OutputFormat format) {
    var out = new ByteArrayOutputStream();
    Band band = within == null ? null : new Band(new BigDecimal(within));
    run(new FileJoin(left, right, band, JoinOptions.defaults()), out, format);
    return out.toString(UTF_8);
  }

  private static void run(FileJoin join, OutputStream out, OutputFormat format) {
    join.run(new FileJoin.Destination(out, format, false), progress -> {});
  }
}
