/**
 * Imports the views of a PostgreSQL database, or the models of a dbt project. Each becomes a
 * candidate file, and the compiler decides which of those are written.
 */
@NullMarked
package dev.consort.project.adoption;

import org.jspecify.annotations.NullMarked;
