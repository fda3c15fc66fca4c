package dev.consort.formats.xlsx;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An xlsx file: its list of sheets, and the texts and styles that their cells refer to.
 *
 * <p>The light libraries for this hide what exact reading needs: merged cells, checksums, and
 * whether a formula's result is empty or was never calculated.
 *
 * <p>Damage shows as an {@link IOException}, or as an {@link IllegalArgumentException} from a
 * number or a name that does not parse.
 */
public final class Workbook {
  /** Limits both the zipped file and its table of texts, since memory holds the two. */
  public static final int MAX_BYTES = 256 << 20;

  /** The most characters in a cell, and in a row. */
  static final int MAX_TEXT_LENGTH = 16 << 20;

  /** One tab of the workbook. */
  public record Sheet(String name, boolean isVisible, String part) {}

  /** The workbook is past {@link #MAX_BYTES}. */
  public static final class TooLarge extends IOException {
    private static final long serialVersionUID = 1;
  }

  private final Archive archive;
  private final List<Sheet> sheets = new ArrayList<>();
  private final List<String> texts = new ArrayList<>();
  private final List<NumberStyle> styles = new ArrayList<>();
  private boolean countsFrom1904;
  private boolean awaitsCalculation;

  public Workbook(byte[] zipped) throws IOException {
    if (zipped.length > MAX_BYTES) {
      throw new TooLarge();
    }
    archive = new Archive(zipped);
    String main =
        archive.links("/").stream()
            .filter(link -> link.is("officeDocument"))
            .findFirst()
            .orElseThrow(() -> new IOException("it holds no document"))
            .part();
    Map<String, String> sheetParts = new HashMap<>();
    for (Archive.Link link : archive.links(main)) {
      if (link.is("worksheet")) {
        sheetParts.put(link.id(), link.part());
      } else if (link.is("sharedStrings") && texts.isEmpty() && archive.has(link.part())) {
        // A workbook without any text may have the link all the same.
        readTexts(archive.openSmall(link.part()));
      } else if (link.is("styles") && styles.isEmpty()) {
        readStyles(archive.openSmall(link.part()));
      }
    }
    readSheets(archive.openSmall(main), sheetParts);
  }

  /** The sheets that hold cells, as opposed to a chart. */
  public List<Sheet> sheets() {
    return List.copyOf(sheets);
  }

  public SheetRows rows(Sheet sheet) throws IOException {
    return new SheetRows(this, archive.open(sheet.part()));
  }

  /** Reads the whole sheet, and so also finds any damage to it. */
  public MergedCells mergedCells(Sheet sheet) throws IOException {
    return new MergedCells(archive.open(sheet.part()));
  }

  boolean countsFrom1904() {
    return countsFrom1904;
  }

  /** Whether its writer asks the spreadsheet that opens it to calculate every formula. */
  boolean awaitsCalculation() {
    return awaitsCalculation;
  }

  NumberStyle style(int index) {
    return index >= 0 && index < styles.size() ? styles.get(index) : NumberStyle.PLAIN;
  }

  @Nullable Cell sharedText(int index) throws IOException {
    if (index < 0 || index >= texts.size()) {
      throw new IOException("a cell refers to a text that is missing");
    }
    return texts.get(index).isEmpty() ? null : Cell.text(texts.get(index));
  }

  private void readSheets(WorkbookPart main, Map<String, String> sheetParts) throws IOException {
    for (String element = main.next(0); element != null; element = main.next(0)) {
      switch (element) {
        case "workbookPr" -> countsFrom1904 |= main.flag("date1904");
        case "calcPr" -> awaitsCalculation = main.flag("fullCalcOnLoad");
        case "sheet" -> {
          String part = sheetParts.get(main.required("id"));
          if (part != null) {
            boolean isVisible = main.attribute("state", "visible").equals("visible");
            sheets.add(new Sheet(main.required("name"), isVisible, part));
          }
        }
        default -> {}
      }
    }
  }

  private void readTexts(WorkbookPart part) throws IOException {
    while (part.find("si", 0)) {
      texts.add(part.richText());
    }
  }

  private void readStyles(WorkbookPart part) throws IOException {
    Map<Integer, NumberStyle> custom = new HashMap<>();
    for (String element = part.next(0); element != null; element = part.next(0)) {
      if (element.equals("numFmts")) {
        for (int within = part.depth(); part.find("numFmt", within); ) {
          custom.put(formatNumber(part), NumberStyle.of(part.required("formatCode")));
        }
      } else if (element.equals("cellXfs")) {
        for (int within = part.depth(); part.find("xf", within); ) {
          styles.add(custom.computeIfAbsent(formatNumber(part), NumberStyle::builtIn));
        }
      }
    }
  }

  private static int formatNumber(WorkbookPart part) {
    return Integer.parseInt(part.attribute("numFmtId", "0"));
  }
}
