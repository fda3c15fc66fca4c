package dev.consort.formats;

import static dev.consort.formats.Samples.failure;
import static dev.consort.formats.Samples.input;
import static dev.consort.formats.Samples.open;
import static dev.consort.formats.Samples.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputTest {
  @Test
  void readsEveryGzipMemberEvenWhenOneIsLate() throws IOException {
    var members =
        new SequenceInputStream(
            new ByteArrayInputStream(gzip("a,b\n1,2\n")), new ByteArrayInputStream(gzip("3,4\n")));
    assertThat(read(Input.stream(members, "t.csv.gz"), Map.of())).isEqualTo("[[1, 2], [3, 4]]");
  }

  @Test
  void gzipCutAnywhereWithinAMemberIsAnError() throws IOException {
    var both = new ByteArrayOutputStream();
    both.write(gzip("a,b\n1,2\n"));
    int boundary = both.size();
    both.write(gzip("3,4\n"));
    for (int length = 1; length < both.size(); length++) {
      if (length != boundary) {
        // Two bytes are needed to tell that a member has begun.
        boolean isBegun = length != 1 && length != boundary + 1;
        assertThat(failure(input("t.csv.gz", Arrays.copyOf(both.toByteArray(), length))))
            .startsWith("cannot read t.csv.gz")
            .containsPattern(isBegun ? "cut short" : "\\.gz (format|stream)");
      }
    }
    both.write("more".getBytes(UTF_8));
    assertThat(failure(input("t.csv.gz", both.toByteArray()))).contains("after a valid .gz");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a,b\n1,2\n", "a\tb\r1\t2\r", "{\"a\":1,\"b\":2}\n"})
  void handsOverARecordWithoutReadingPastIt(String text) throws IOException {
    var zipped = new ByteArrayOutputStream();
    var zipper = new GZIPOutputStream(zipped, true);
    zipper.write(text.getBytes(UTF_8));
    // Gzip is unpacked a block at a time.
    zipper.write("\n".repeat(8192).getBytes(UTF_8));
    zipper.flush();
    for (byte[] sent : new byte[][] {text.getBytes(UTF_8), zipped.toByteArray()}) {
      var stalled =
          new InputStream() {
            @Override
            public int read() {
              throw new AssertionError("waited for more input");
            }

            @Override
            public int read(byte[] target, int offset, int length) {
              return read();
            }
          };
      var feed = new SequenceInputStream(new ByteArrayInputStream(sent), stalled);
      try (var reader = open(Input.stream(feed, "feed"), Map.of(), "a", "b")) {
        assertThat(reader.next()).containsExactly("1", "2");
      }
    }
  }

  @Test
  void aMissingFileOrAFolderIsAnError(@TempDir Path folder) {
    assertThat(failure(Input.file(folder.resolve("t.csv"), "t.csv")))
        .startsWith("cannot read t.csv: no such file");
    assertThat(failure(Input.file(folder, "data"))).startsWith("cannot read data: ");
  }

  private static byte[] gzip(String text) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
