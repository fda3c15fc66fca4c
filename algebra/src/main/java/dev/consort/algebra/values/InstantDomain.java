package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** The values of {@code timestamptz}, as {@code OffsetDateTime} with the offset of one zone. */
public record InstantDomain(ZoneId zone) implements Domain {
  private static final WrittenForm FORM = TimestampDomain.FORM;
  private static final Type NAMED = Type.timestamptz(Type.UTC);
  private static final int OFFSET_GROUP = 8;

  public static InstantDomain of(Type type) {
    return new InstantDomain(Zones.named(type.name()));
  }

  /** The value's date and time in UTC, which is how engines store it. */
  public static LocalDateTime inUtc(Object value) {
    Infinite end = Infinite.of(value);
    return end != null
        ? end.timestamp()
        : ((OffsetDateTime) value).withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
  }

  public OffsetDateTime fromUtc(LocalDateTime stored) {
    Infinite end = Infinite.of(stored);
    return end == null ? at(stored.toInstant(ZoneOffset.UTC)) : end.instant();
  }

  public OffsetDateTime at(Instant instant) {
    return OffsetDateTime.ofInstant(instant, zone);
  }

  @Override
  public OffsetDateTime parse(String text) {
    Infinite end = Infinite.named(text);
    if (end != null) {
      return end.instant();
    }
    Matcher parts = FORM.read(text, NAMED);
    LocalDateTime local = TimestampDomain.of(parts);
    String offset = parts.group(OFFSET_GROUP);
    ZoneId written =
        offset == null ? zone : offset.matches("z|utc") ? ZoneOffset.UTC : ZoneOffset.of(offset);
    return at(Zones.instant(local, written));
  }

  @Override
  public String print(Object value) {
    Infinite end = Infinite.of(value);
    if (end != null) {
      return end.text();
    }
    var moment = (OffsetDateTime) value;
    String offset = moment.getOffset().getId().replace("Z", "+00");
    return DateDomain.print(
        moment.toLocalDate(),
        " "
            + TimeDomain.INSTANCE.print(moment.toLocalTime())
            + (offset.endsWith(":00") ? offset.substring(0, offset.length() - 3) : offset));
  }

  @Override
  public String exactText(Object value) {
    return print(Infinite.of(value) == null ? inUtc(value).atOffset(ZoneOffset.UTC) : value);
  }

  @Override
  public String syntax() {
    return TimestampDomain.INSTANCE.syntax();
  }

  @Override
  public Class<?> javaClass() {
    return OffsetDateTime.class;
  }

  @Override
  public Object zero() {
    return at(Instant.EPOCH);
  }

  @Override
  public @Nullable Object admit(Object value) {
    if (value instanceof OffsetDateTime && Infinite.of(value) != null) {
      return value;
    } else if (value.equals(Instant.MAX) || value.equals(Instant.MIN)) {
      return value.equals(Instant.MAX) ? OffsetDateTime.MAX : OffsetDateTime.MIN;
    }
    Object moment = value instanceof ZonedDateTime zoned ? zoned.toOffsetDateTime() : value;
    if (value instanceof Instant instant && Math.abs(instant.getEpochSecond()) < 1L << 40) {
      moment = instant.atOffset(ZoneOffset.UTC);
    }
    return moment instanceof OffsetDateTime given
            && DateDomain.isOrdinary(given.getYear())
            && TimestampDomain.INSTANCE.admit(inUtc(given)) != null
        ? at(given.toInstant())
        : null;
  }

  @Override
  public double position(Object value) {
    return TimestampDomain.INSTANCE.position(inUtc(value));
  }

  @Override
  public int compare(Object left, Object right) {
    return OffsetDateTime.timeLineOrder().compare((OffsetDateTime) left, (OffsetDateTime) right);
  }
}
