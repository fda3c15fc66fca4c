const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/**
 * Parses JSON and loses no digit: a number that JavaScript would not write back as it came, such as
 * 9007199254740993 or 1.50, arrives as a string. A column's type says which strings are numbers.
 */
export function parseExactly(text) {
  return JSON.parse(
    text.replace(STRING_OR_NUMBER, (token) =>
      token[0] === '"' || String(Number(token)) === token ? token : `"${token}"`,
    ),
  );
}

export const parseLines = (text) => text.split("\n").filter(Boolean).map(parseExactly);
