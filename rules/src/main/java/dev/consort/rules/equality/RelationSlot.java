package dev.consort.rules.equality;

/** A visible column of a relation, or of a hidden node with the same columns. */
record RelationSlot(String node, int column) {}
