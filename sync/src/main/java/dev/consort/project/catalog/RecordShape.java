package dev.consort.project.catalog;

import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** What reflection says of a record class, asked once. */
record RecordShape(List<RecordComponent> components, Constructor<?> constructor) {
  private static final Map<Class<?>, RecordShape> SHAPES = new ConcurrentHashMap<>();
  private static final Map<Class<?>, Map<String, Class<?>>> CASES = new ConcurrentHashMap<>();

  static RecordShape of(Class<?> type) {
    return SHAPES.computeIfAbsent(type, RecordShape::inspect);
  }

  /** The record of this simple name among a sealed type's cases. */
  static RecordShape ofCase(Class<?> sealed, String name) {
    Map<String, Class<?>> cases =
        CASES.computeIfAbsent(sealed, type -> addCases(type, new HashMap<>()));
    return of(Objects.requireNonNull(cases.get(name), name));
  }

  int indexOf(String name) {
    for (int index = 0; index < components.size(); index++) {
      if (components.get(index).getName().equals(name)) {
        return index;
      }
    }
    throw new IllegalArgumentException("unknown field " + name);
  }

  private static Map<String, Class<?>> addCases(Class<?> type, Map<String, Class<?>> cases) {
    if (type.isRecord()) {
      cases.put(type.getSimpleName(), type);
    } else {
      Arrays.stream(type.getPermittedSubclasses()).forEach(subclass -> addCases(subclass, cases));
    }
    return cases;
  }

  private static RecordShape inspect(Class<?> type) {
    List<RecordComponent> components = List.of(type.getRecordComponents());
    components.forEach(component -> component.getAccessor().setAccessible(true));
    try {
      Constructor<?> constructor =
          type.getDeclaredConstructor(
              components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      return new RecordShape(components, constructor);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("every record has a canonical constructor", e);
    }
  }
}
