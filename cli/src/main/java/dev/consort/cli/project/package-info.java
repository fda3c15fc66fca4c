/**
 * The commands that work on a project: each is a thin layer over {@link
 * dev.consort.project.Project}.
 */
@NullMarked
package dev.consort.cli.project;

import org.jspecify.annotations.NullMarked;
