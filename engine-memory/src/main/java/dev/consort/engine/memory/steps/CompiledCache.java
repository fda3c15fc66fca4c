package dev.consort.engine.memory.steps;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * What has been compiled from steps or queries. The planner hands over the same objects again, so
 * most are found without being compared. What has long gone unused is forgotten.
 */
final class CompiledCache<K, V> {
  private static final int MOST = 1 << 14;

  private final java.util.function.Function<K, V> compiler;
  private final IdentityHashMap<K, V> byIdentity = new IdentityHashMap<>();
  private Map<K, V> recent = new HashMap<>();
  private Map<K, V> older = new HashMap<>();

  CompiledCache(java.util.function.Function<K, V> compiler) {
    this.compiler = compiler;
  }

  V get(K key) {
    V compiled = byIdentity.get(key);
    if (compiled == null) {
      if (byIdentity.size() == MOST) {
        byIdentity.clear();
        older = recent;
        recent = new HashMap<>();
      }
      compiled =
          recent.computeIfAbsent(
              key,
              unused -> Objects.requireNonNullElseGet(older.get(key), () -> compiler.apply(key)));
      byIdentity.put(key, compiled);
    }
    return compiled;
  }
}
