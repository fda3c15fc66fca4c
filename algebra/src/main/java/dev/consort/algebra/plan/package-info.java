/**
 * Plans: typed steps over the algebra, which the planner writes and any engine runs. No SQL appears
 * here.
 */
@NullMarked
package dev.consort.algebra.plan;

import org.jspecify.annotations.NullMarked;
