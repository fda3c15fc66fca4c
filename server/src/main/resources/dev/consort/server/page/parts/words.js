// Counts and times, for people.

const GROUPED = new Intl.NumberFormat("en");
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export const grouped = (number) => GROUPED.format(number);
export const short = (number) => SHORT.format(number);
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
export const moment = (iso) => MOMENT.format(new Date(iso));

export function duration(millis) {
  if (millis < 0) return `−${duration(-millis)}`;
  if (millis < 1000) return `${Math.round(millis)} ms`;
  if (millis < 120_000) return `${(millis / 1000).toFixed(1)} s`;
  if (millis < 7_200_000) return `${(millis / 60_000).toFixed(1)} min`;
  return `${(millis / 3_600_000).toFixed(1)} h`;
}

export const clipped = (text, most) => (text.length > most ? `${text.slice(0, most)}…` : text);
