// The bearer token, kept for this tab alone.

const KEY = "consort.token";

export const token = () => sessionStorage.getItem(KEY);
export const hasToken = () => token() !== null;
export const keepToken = (value) => sessionStorage.setItem(KEY, value);
export const forgetToken = () => sessionStorage.removeItem(KEY);

/** Moves a token out of `#token=…`, so that the address can be shared. Says whether there was one. */
export function takeTokenFromAddress() {
  // A plus sign in a token is itself, and not a space.
  const given = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  if (given) {
    keepToken(given);
    history.replaceState(null, "", "#/lineage");
  }
  return Boolean(given);
}
