package dev.consort.rules.trust;

import dev.consort.algebra.Expr;
import dev.consort.algebra.errors.Place;
import dev.consort.rules.checking.Policies.Ground;
import java.util.List;

/**
 * Keeps out the derivations of a node's rows that rest on a ground.
 *
 * @param conditions on the row, as atom 0
 */
record Bar(String node, Ground ground, List<Expr> conditions, Place place) {}
