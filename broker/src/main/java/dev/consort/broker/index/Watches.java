package dev.consort.broker.index;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Subscriptions that are woken together. There is usually one, which then takes no set. */
final class Watches {
  private @Nullable Watch first;
  private @Nullable Set<Watch> others;

  boolean isEmpty() {
    return first == null && others == null;
  }

  void add(Watch watch) {
    if (first == watch || (others != null && others.contains(watch))) {
      return;
    } else if (first == null) {
      first = watch;
      return;
    } else if (others == null) {
      others = new LinkedHashSet<>(2);
    }
    others.add(watch);
  }

  void remove(Watch watch) {
    if (first == watch) {
      first = null;
    } else if (others != null && others.remove(watch) && others.isEmpty()) {
      others = null;
    }
  }

  void addTo(List<Watch> woken) {
    if (first != null) {
      woken.add(first);
    }
    if (others != null) {
      for (Watch watch : others) {
        woken.add(watch);
      }
    }
  }
}
