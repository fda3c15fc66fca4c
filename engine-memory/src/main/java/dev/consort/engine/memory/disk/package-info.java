/**
 * What makes memory durable: a checkpoint of one version, and a log of the commits since. Both hold
 * rows as they lie in memory, so opening computes nothing.
 */
@NullMarked
package dev.consort.engine.memory.disk;

import org.jspecify.annotations.NullMarked;
