package dev.consort.engine.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.groups.Frame;
import dev.consort.algebra.groups.WindowCall;

/**
 * Windows on an engine that has no {@code GROUPS} frames, and reaches other rows only at constant
 * distances. In each method {@code place} numbers a partition's rows, and {@code window} is {@code
 * OVER (…)} after a space.
 */
public interface PlainFrames {
  /** A sort key in a type to which the frame's offsets can be added exactly. */
  String measured(String key, Type type, Frame frame);

  /** The first, last or nth value of a frame. */
  String picked(WindowCall.Positional call, String value, String place, String window);

  /** The texts of a frame that are not null, joined in order, if there are any. */
  String joined(String text, String separator, String place, String window);
}
