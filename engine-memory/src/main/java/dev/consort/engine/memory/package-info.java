/**
 * The engine that holds indexed rows in memory and is durable on disk. It compiles the planner's
 * steps once and runs them many times. It uses the algebra and the engines' interfaces.
 */
@NullMarked
package dev.consort.engine.memory;

import org.jspecify.annotations.NullMarked;
