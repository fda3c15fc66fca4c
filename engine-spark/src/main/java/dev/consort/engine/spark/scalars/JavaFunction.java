package dev.consort.engine.spark.scalars;

import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.UDFRegistration;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** One of the algebra's functions at fixed types, as a function of Spark's that runs in Java. */
public final class JavaFunction implements Serializable {
  private static final long serialVersionUID = 1;

  private final Function function;

  /** The result's type, and then the arguments'. */
  private final String signature;

  private transient @Nullable List<Type> parsed;

  JavaFunction(Function function, List<Type> arguments, Type result) {
    this.function = function;
    this.signature =
        Stream.concat(Stream.of(result), arguments.stream())
            .map(Type::toString)
            .collect(Collectors.joining(" "));
  }

  public String name() {
    return (function + " to " + signature.replaceFirst(" ", " of "))
        .toLowerCase(Locale.ROOT)
        .replace(")", "")
        .replaceAll("\\W", "_");
  }

  public void registerIn(UDFRegistration functions) {
    DataType result = SparkTypes.of(types().get(0));
    switch (types().size() - 1) {
      case 1 -> functions.register(name(), (Object a) -> apply(a), result);
      case 2 -> functions.register(name(), (Object a, Object b) -> apply(a, b), result);
      case 3 ->
          functions.register(name(), (Object a, Object b, Object c) -> apply(a, b, c), result);
      default ->
          functions.register(
              name(), (Object a, Object b, Object c, Object d) -> apply(a, b, c, d), result);
    }
  }

  private @Nullable Object apply(@Nullable Object... values) {
    if (function == Function.EVALUATES) {
      return true;
    }
    for (Object value : values) {
      if (value == null) {
        return null;
      }
    }
    var call = new Operands(function, types(), values);
    return switch (function) {
      case FAIL -> throw new ValueFailure(call.text(0));
      case CAST -> Conversions.cast(call);
      case SHIFT, DIFFERENCE, AGE, MAKE_DATE, DATE_TRUNC, DATE_PART -> Moments.apply(call);
      case LIKE, MATCHES, REGEXP_GROUP, REGEXP_REPLACE -> Patterns.apply(call);
      default -> {
        if (call.result().equals(Type.INTERVAL)) {
          yield Span.apply(call).encode();
        }
        yield call.type(0).isNumber() && function != Function.CHR
            ? Numbers.apply(call)
            : Texts.apply(call);
      }
    };
  }

  private List<Type> types() {
    List<Type> types = parsed;
    if (types == null) {
      types = Stream.of(signature.split(" ", -1)).map(SparkTypes::parse).toList();
      parsed = types;
    }
    return types;
  }
}
