package dev.consort.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;

/** Rewritten classes, against what the JVM makes of the same classes by itself. */
class EarlyLinkingTest {
  /** One lambda of each kind, and records with each kind of field. */
  public static final class Sample implements Supplier<List<Object>> {
    private final long own = 7;

    record Fields(int a, long b, double c, float d, char e, boolean f, byte g, short h, String i) {}

    record Empty() {}

    interface Greeter {
      String name();

      default Supplier<String> greeting() {
        return () -> "hello " + name();
      }
    }

    @Override
    @SuppressWarnings({"unchecked", "rawtypes"})
    public List<Object> get() {
      List<Object> seen = new ArrayList<>();
      double half = 0.5;
      DoubleSupplier capturing = () -> own + half + seen.size();
      Function<String, StringBuilder> constructing = StringBuilder::new;
      Function<CharSequence, Integer> boxing = CharSequence::length;
      ToLongFunction<Integer> unboxing = Sample::twice;
      ToIntFunction<Character> widening = Math::abs;
      IntToLongFunction primitive = Sample::twice;
      ToLongFunction<List<Long>> generic = Sample::first;
      IntFunction<String[]> array = String[]::new;
      Consumer<Object> discarding = seen::add;
      LongConsumer discardingWide = Sample::twice;
      Greeter greeter = "ann"::toString;
      discarding.accept(capturing.getAsDouble());
      discardingWide.accept(1);
      seen.add(boxing.apply(constructing.apply("abc")));
      seen.add(unboxing.applyAsLong(4) + widening.applyAsInt('a') + primitive.applyAsLong(3));
      seen.add(generic.applyAsLong(List.of(9L)) + array.apply(2).length);
      seen.add(greeter.greeting().get());
      seen.add(constant().equals(constant()));
      Runnable serializable = (Runnable & Serializable) () -> {};
      seen.add(serializable instanceof Serializable);
      try {
        seen.add(((Function) constructing).apply(1));
      } catch (ClassCastException wrongType) {
        seen.add("refused");
      }
      List<Object> records =
          List.of(
              new Fields(1, 2, Double.NaN, 0f, 'e', true, (byte) -1, (short) 3, null),
              new Fields(1, 2, Double.NaN, 0f, 'e', true, (byte) -1, (short) 3, null),
              new Fields(1, 2, Double.NaN, -0f, 'e', true, (byte) -1, (short) 3, null),
              new Fields(1, 2, Double.NaN, 0f, 'e', true, (byte) -1, (short) 3, "i"),
              new Empty(),
              new Empty());
      for (Object each : records) {
        seen.add(List.of(each.toString(), each.hashCode(), records.indexOf(each)));
      }
      return seen;
    }

    static Supplier<String> constant() {
      return () -> "same";
    }

    private static long twice(long number) {
      return 2 * number;
    }

    private static <T> T first(List<T> values) {
      return values.get(0);
    }
  }

  /** Has the rewritten classes take the place of its parent's. */
  private static final class Rewritten extends ClassLoader {
    final Map<String, byte[]> classes = new HashMap<>();

    Rewritten() {
      super(EarlyLinkingTest.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      byte[] bytes = classes.get(name.replace('.', '/'));
      Class<?> known = findLoadedClass(name);
      if (known != null) {
        return known;
      }
      return bytes == null
          ? super.loadClass(name, resolve)
          : defineClass(name, bytes, 0, bytes.length);
    }
  }

  @Test
  void lambdasAndRecordsBehaveAsTheJvmsOwn() throws Exception {
    var loader = new Rewritten();
    for (Class<?> type : EarlyLinkingTest.class.getNestMembers()) {
      try (InputStream bytes =
          type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
        loader.classes.putAll(EarlyLinking.of(bytes.readAllBytes()));
      }
    }
    Class<?> sample = loader.loadClass(Sample.class.getName());
    var constant = sample.getDeclaredMethod("constant");
    constant.setAccessible(true);

    assertThat(constant.invoke(null).getClass().isHidden()).isFalse();
    assertThat(((Supplier<?>) sample.getConstructor().newInstance()).get())
        .isEqualTo(new Sample().get());
  }

  @Test
  void everyClassOfConsortPassesTheJvmsVerifier() throws IOException, ClassNotFoundException {
    var loader = new Rewritten();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (entry.matches(".*(target.classes|consort-[^/]*\\.jar)") && !entry.contains("testing")) {
        MergedJar.read(
            Path.of(entry),
            (name, content) -> {
              if (name.endsWith(".class")) {
                loader.classes.putAll(EarlyLinking.of(content));
              }
            });
      }
    }
    assertThat(loader.classes).containsKey("dev/consort/algebra/Type").hasSizeGreaterThan(5000);
    for (String name : loader.classes.keySet()) {
      // Listing its methods links a class, and so verifies it.
      assertThat(loader.loadClass(name.replace('/', '.')).getDeclaredMethods()).isNotNull();
    }
  }
}
