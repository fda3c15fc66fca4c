package dev.consort.rules.checking;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Relation;
import java.util.List;

/** A row written in the program: a value or an unknown for each column. */
public record WrittenRow(Relation relation, List<WrittenCell> cells, Place place) {}
