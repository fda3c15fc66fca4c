package dev.consort.broker.message;

/** The kinds of node in a message. */
public enum NodeKind {
  DOCUMENT,
  ELEMENT,
  ATTRIBUTE,
  TEXT,
  COMMENT,
  INSTRUCTION
}
