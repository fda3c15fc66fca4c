package dev.consort.broker.message;

/** The name of an element or attribute. An absent prefix or namespace is the empty string. */
public record NodeName(String prefix, String namespace, String local) {
  /** Stands in for the name of a node that has none. */
  public static final NodeName NONE = new NodeName("", "", "");

  /** Whether the two are one name, however each is prefixed. */
  public boolean sameAs(NodeName other) {
    return local.equals(other.local) && namespace.equals(other.namespace);
  }

  @Override
  public String toString() {
    return prefix.isEmpty() ? local : prefix + ":" + local;
  }
}
