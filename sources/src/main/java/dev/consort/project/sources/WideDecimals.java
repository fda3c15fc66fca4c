package dev.consort.project.sources;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/**
 * Reads Parquet's decimals of more digits than DuckDB's own, such as BigQuery's {@code BIGNUMERIC}.
 * DuckDB would round them, so it is given a copy whose footer calls them plain bytes.
 */
final class WideDecimals {
  /** A file ends with the length of its footer, and four bytes of magic. */
  private static final int TAIL = 8;

  private WideDecimals() {}

  /** All other bytes are labelled as text, which is how they are always read. */
  static void copyAsBytes(Path file, Path copy, int mostDigits) throws IOException {
    try (var out = Files.newOutputStream(copy)) {
      Files.copy(file, out);
    }
    try (var channel = FileChannel.open(copy, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      ByteBuffer tail = ByteBuffer.allocate(TAIL).order(ByteOrder.LITTLE_ENDIAN);
      channel.read(tail, channel.size() - TAIL);
      long start = channel.size() - TAIL - tail.getInt(0);
      FileMetaData footer = Util.readFileMetaData(Channels.newInputStream(channel.position(start)));
      for (SchemaElement field : footer.getSchema()) {
        boolean isBytes = field.type == Type.BYTE_ARRAY || field.type == Type.FIXED_LEN_BYTE_ARRAY;
        if (field.getPrecision() > mostDigits) {
          field.unsetConverted_type();
          field.unsetLogicalType();
        } else if (isBytes && !field.isSetConverted_type() && !field.isSetLogicalType()) {
          field.setConverted_type(ConvertedType.UTF8);
        }
      }
      var written = new ByteArrayOutputStream();
      Util.writeFileMetaData(footer, written);
      written.write(tail.putInt(0, written.size()).array());
      written.writeTo(Channels.newOutputStream(channel.truncate(start).position(start)));
    }
  }

  /** The number that those bytes hold. */
  static String text(String hexBytes, int scale) {
    return new BigDecimal(new BigInteger(HexFormat.of().parseHex(hexBytes)), scale).toPlainString();
  }
}
