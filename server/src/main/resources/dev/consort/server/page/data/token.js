// The bearer token, kept for this tab alone.

const KEY = "consort.token";

export const token = () => sessionStorage.getItem(KEY);
export const hasToken = () => token() !== null;
export const keepToken = (value) => sessionStorage.setItem(KEY, value);
export const forgetToken = () => sessionStorage.removeItem(KEY);

/** The token in an address such as the server prints, or null. A plus sign in it is no space. */
export const tokenIn = (address) =>
  new URLSearchParams(/#(token=.*)/.exec(address)?.[1].replaceAll("+", "%2B")).get("token");

/**
 * Moves a token out of `#token=…`, so that the address can be shared. Says whether there was one.
 *
 * @param former the address that it was typed over, whose view is then shown
 */
export function takeTokenFromAddress(former = "") {
  const given = tokenIn(location.href);
  if (given) {
    keepToken(given);
    history.replaceState(null, "", /#\/.*/.exec(former)?.[0] ?? "#/lineage");
  }
  return Boolean(given);
}
