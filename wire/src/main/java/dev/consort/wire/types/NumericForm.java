package dev.consort.wire.types;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** A binary {@code numeric}: digits of base 10,000, the weight of the first, a sign and a scale. */
final class NumericForm {
  private static final int GROUP = 4;
  private static final int BASE = 10_000;
  private static final int NEGATIVE = 0x4000;

  private NumericForm() {}

  static byte[] write(BigDecimal number) {
    int scale = Math.max(number.scale(), 0);
    int fractionGroups = (scale + GROUP - 1) / GROUP;
    String digits = number.abs().setScale(fractionGroups * GROUP).unscaledValue().toString();
    digits = "0".repeat(Math.floorMod(-digits.length(), GROUP)) + digits;
    int groups = digits.length() / GROUP;
    int kept = groups;
    while (kept > 0 && digits.startsWith("0000", (kept - 1) * GROUP)) {
      kept--;
    }
    ByteBuffer form = ByteBuffer.allocate(Short.BYTES * (4 + kept));
    form.putShort((short) kept).putShort((short) (kept == 0 ? 0 : groups - fractionGroups - 1));
    form.putShort((short) (number.signum() < 0 ? NEGATIVE : 0)).putShort((short) scale);
    for (int group = 0; group < kept; group++) {
      form.putShort(Short.parseShort(digits.substring(group * GROUP, (group + 1) * GROUP)));
    }
    return form.array();
  }

  static String read(ByteBuffer form) {
    int groups = form.getShort();
    int weight = form.getShort();
    int sign = Short.toUnsignedInt(form.getShort());
    int scale = form.getShort();
    if (sign != 0 && sign != NEGATIVE) {
      return sign == 0xD000 ? "Infinity" : sign == 0xF000 ? "-Infinity" : "NaN";
    }
    BigInteger digits = BigInteger.ZERO;
    for (int group = 0; group < groups; group++) {
      digits = digits.multiply(BigInteger.valueOf(BASE)).add(BigInteger.valueOf(form.getShort()));
    }
    return new BigDecimal(sign == 0 ? digits : digits.negate(), (groups - 1 - weight) * GROUP)
        .setScale(scale, java.math.RoundingMode.DOWN)
        .toPlainString();
  }
}
