// Light or dark: the system's choice, until the user makes another.

const KEY = "consort.theme";
const root = document.documentElement;

export function restoreTheme() {
  root.dataset.theme = localStorage.getItem(KEY) ?? "system";
}

export function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = system === "dark" ? "light" : "dark";
  localStorage.setItem(KEY, root.dataset.theme === other ? "system" : other);
  restoreTheme();
}
