// An element may be moved into an iframe or a pop-up, which has its own sizes, frames and style sheets.

/**
 * The window that a node is in now, which need not be the one that loaded this script.
 * @param {Element} element
 */
export function windowOf(element) {
  return element.ownerDocument.defaultView ?? window;
}
