package dev.consort.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A workbook written as XML, for what other programs write and our own writer does not. */
final class RawWorkbook {
  private static final String LINKS = "http://purl.oclc.org/ooxml/officeDocument/relationships";

  final Map<String, String> parts = new LinkedHashMap<>();

  /** The header has {@code a} and {@code b}. Style 1 is the format given, or its number. */
  RawWorkbook(String settings, String format, String rows, String afterRows) {
    parts.put("_rels/.rels", links(link("officeDocument", "xl/workbook.xml")));
    parts.put(
        "xl/_rels/workbook.xml.rels",
        links(
            link("worksheet", "../xl/Sheet.xml")
                + link("styles", "/xl/styles.xml")
                + link("sharedStrings", "texts.xml")));
    parts.put(
        "xl/workbook.xml",
        "<workbook xmlns:r='%s'>%s<sheets><sheet name='S' r:id='worksheet'/></sheets></workbook>"
            .formatted(LINKS, settings));
    parts.put(
        "xl/styles.xml",
        """
        <styleSheet><numFmts><numFmt numFmtId='164' formatCode='%s'/></numFmts>
        <cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>
        <cellXfs><xf/><xf numFmtId='%s'/></cellXfs></styleSheet>"""
            .formatted(format, format.matches("[1-9]\\d") ? format : "164"));
    parts.put("xl/texts.xml", "<sst><si><t>a</t></si><si><r><t>b</t></r></si></sst>");
    parts.put(
        "xl/sheet.xml",
        """
        <worksheet><sheetData><row><c t='s'><v>0</v></c><c t='s'><v>1</v></c></row>
        %s</sheetData>%s</worksheet>"""
            .formatted(rows, afterRows));
  }

  /** Not compressed, so that a test can find and spoil a value. */
  byte[] bytes() {
    var out = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(out)) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (var part : parts.entrySet()) {
        var entry = new ZipEntry(part.getKey());
        entry.setTime(1L << 40);
        zip.putNextEntry(entry);
        zip.write(part.getValue().getBytes(UTF_8));
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return out.toByteArray();
  }

  Input input() {
    return Samples.input("t.xlsx", bytes());
  }

  private static String links(String links) {
    return "<Relationships>" + links + "</Relationships>";
  }

  private static String link(String type, String target) {
    return "<Relationship Id='%s' Type='%s/%s' Target='%s'/>".formatted(type, LINKS, type, target);
  }
}
