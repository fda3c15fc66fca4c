package dev.consort.project;

import java.util.List;

/**
 * What an undo did.
 *
 * @param undone the version that it took back
 * @param held the peers that pulls now leave as they are
 * @param restore the files, URLs and tables whose changes in that version it could not take back
 */
public record UndoReport(Report report, long undone, List<String> held, List<String> restore) {}
