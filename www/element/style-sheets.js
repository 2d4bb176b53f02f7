// Gives styles to a shadow tree or a document. Unlike a `<style>`, a constructed sheet needs nothing from a
// page's Content-Security-Policy.

/**
 * All the trees of a document share one sheet for each text, which no other document may use.
 * @type {WeakMap<Document, Map<string, CSSStyleSheet>>}
 */
const sheetsByDocument = new WeakMap();

/**
 * Sees to it that the tree which holds a node has some styles. A move to another document takes them away.
 * @param {Element | ShadowRoot} node It must be in a shadow tree or a document.
 * @param {string} css
 */
export function adoptCss(node, css) {
  const { ownerDocument } = node;
  // A document with no window, such as a template's, shows nothing.
  if (!ownerDocument.defaultView) return;
  const sheets = sheetsByDocument.get(ownerDocument) ?? new Map();
  sheetsByDocument.set(ownerDocument, sheets);
  let sheet = sheets.get(css);
  if (!sheet) {
    sheet = new ownerDocument.defaultView.CSSStyleSheet();
    sheet.replaceSync(css);
    sheets.set(css, sheet);
  }
  const root = /** @type {Document | ShadowRoot} */ (node.getRootNode());
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}
